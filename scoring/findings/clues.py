"""What the reader and the rest of a page say of each passage that was matched, as numbers to weigh."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from math import log

from veracity.scoring.findings.findings import Finding, Harm
from veracity.scoring.findings.matching import Sentences, Touch
from veracity.scoring.findings.meaning import coverage, stems_of, unit, vectors_of
from veracity.scoring.findings.terms import TermIndex
from veracity.scoring.models.wording.quotes import quote_of
from veracity.scoring.reader import Read, Reading

MAY_SUPPORT, MAY_DISOWN = 0.1, 0.5
"""A passage is read again only from these chances up."""
MOST_DISOWNING = 2
SUBJECT_CLUES = ("title likeness", "page likeness")

_LONGEST_WITH_PREVIOUS = 350
_LONGEST_TITLE = 150
_REPORTING, _REJECTING = 0, 1


@dataclass(frozen=True, slots=True)
class Lead:
    touch: Touch
    quote: str
    """The sentence that shows most clearly what the passage says, or else all its statements."""
    clues: dict[str, float]


def leads(title: str, sentences: Sentences, touches: Sequence[Touch], read: Read) -> Iterator[Lead]:
    """The touches on which the page may take a side. One that has no statement to quote is only a witness."""
    passages = [_passage(title, sentences, touch) for touch in touches]
    readings = read([(touch.finding.belief, passage) for touch, passage in zip(touches, passages, strict=True)])
    disowning = 0
    whole = unit(vectors_of([stems_of(title[:_LONGEST_TITLE]), tuple(chain(*sentences.stems))]))
    for touch, passage, reading in zip(touches, passages, readings, strict=True):
        quotes = [quote for n in range(touch.first, touch.end) if (quote := quote_of(sentences.text(n, n + 1)))]
        may_assert = reading.supports >= MAY_SUPPORT
        may_disown = reading.refutes + reading.open >= MAY_DISOWN and disowning < MOST_DISOWNING
        if not quotes or not (may_assert or may_disown):
            continue
        disowning += not may_assert
        belief, vector = touch.finding.belief, unit(vectors_of([stems_of(touch.finding.belief)]))[0]
        nearest = quotes[int((unit(vectors_of(list(map(stems_of, quotes)))) @ vector).argmax())]
        later = sentences.text(touch.end - 1, touch.end + 2)
        (correction,) = read([(_gist(touch.finding), passage)])
        alone = reading if nearest == passage else read([(belief, nearest)])[0]
        onwards = read([(belief, later)])[0] if may_assert and later not in passage else reading
        others = [(other, one) for other, one in zip(touches, readings, strict=True) if other is not touch]
        clues = {
            **_odds("belief", reading),
            **_odds("correction", correction),
            **_odds("alone", alone),
            **_odds("onwards", onwards),
            **_elsewhere(touch, others),
            **_fit(title, sentences, touch),
            **_voice(title, sentences, touch),
            **dict(zip(SUBJECT_CLUES, (4 * whole @ vector).tolist(), strict=True)),
        }
        shows_it = alone.supports > 0.5 if may_assert else alone.refutes + alone.open > 0.5
        yield Lead(touch, nearest if shows_it else " ".join(quotes), clues)


def _passage(title: str, sentences: Sentences, touch: Touch) -> str:
    text, with_previous = sentences.text(touch.first, touch.end), sentences.text(touch.first - 1, touch.end)
    if touch.end - touch.first == 1 and len(with_previous) < _LONGEST_WITH_PREVIOUS:
        text = with_previous
    return f"{title[:_LONGEST_TITLE]}. {text}" if touch.needs_title else text


def _gist(finding: Finding) -> str:
    return finding.correction.split(". ")[0]


def _odds(name: str, reading: Reading) -> dict[str, float]:
    chances = {"supports": reading.supports, "refutes": reading.refutes, "open": reading.open}
    return {f"{name} {stance}": log((chance + 0.01) / (1.01 - chance)) / 2 for stance, chance in chances.items()}


def _elsewhere(touch: Touch, others: Sequence[tuple[Touch, Reading]]) -> dict[str, float]:
    apart = [one for other, one in others if other.end <= touch.first or touch.end <= other.first]
    same = [one for other, one in others if other.finding.id == touch.finding.id]
    return {
        f"{place} {stance}": max((getattr(reading, stance) for reading in readings), default=0)
        for place, readings in (("elsewhere", apart), ("again", same))
        for stance in ("supports", "refutes")
    }


def _fit(title: str, sentences: Sentences, touch: Touch) -> dict[str, float]:
    belief, heading = stems_of(touch.finding.belief), stems_of(title[:_LONGEST_TITLE])
    covered, least = coverage(belief, heading + sentences.stems_in(touch.first, touch.end))
    return {
        "likeness": 4 * touch.likeness,
        "coverage": 4 * covered,
        "least coverage": 2 * least,
        "terms": touch.has_terms,
        "subject": touch.has_subject,
        "words": log(1 + sum(map(len, sentences.stems))) / 2,
        "sentences": touch.end - touch.first,
        "correction coverage": 2 * coverage(stems_of(_gist(touch.finding)), belief)[0],
    }


def _voice(title: str, sentences: Sentences, touch: Touch) -> dict[str, float]:
    zones = {
        "title": stems_of(title[:_LONGEST_TITLE]) + sentences.stems_in(0, 1),
        "before": sentences.stems_in(touch.first - 3, touch.first),
        "passage": sentences.stems_in(touch.first, touch.end),
        "after": sentences.stems_in(touch.end, touch.end + 3),
    }
    clues = {}
    for zone, stems in zones.items():
        groups = _cues().groups_in(stems)
        clues[f"reporting {zone}"] = float(bool(groups & _cues().bit(_REPORTING, 0)))
        clues[f"rejecting {zone}"] = float(bool(groups & _cues().bit(_REJECTING, 0)))
    text = sentences.text(touch.first, touch.end)
    return clues | {"question": "?" in text, "quotation": any(mark in text for mark in '"“”')}


@cache
def _cues() -> TermIndex:
    return TermIndex([Finding("", "", Harm.LOW, "", "", terms) for terms in ("@reporting", "@rejecting")])
