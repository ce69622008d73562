"""What the reader and the rest of a page say of each passage that was matched, as numbers to weigh."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from math import log
from typing import NamedTuple

from veracity.scoring.findings.findings import Finding, Harm
from veracity.scoring.findings.matching import LONGEST_TITLE, Sentences, Touch
from veracity.scoring.findings.meaning import coverage, stems_of, unit, vectors_of
from veracity.scoring.findings.terms import TermIndex
from veracity.scoring.findings.voice import Voice
from veracity.scoring.models.wording.quotes import bare_claim_of, quote_of
from veracity.scoring.reader import Read, Reading

MAY_SUPPORT, MAY_DISOWN = 0.1, 0.5
"""A passage is read again only from these chances up."""
MOST_DISOWNING = 2

_LEANS = 0.6
_LONGEST_WITH_PREVIOUS = 350
_WORDING = (0.05, 0.7)
"""Loose words make a false claim likelier. Past this range sober ones make it no less likely, or they would hide it."""
_REPORTING, _REJECTING = 0, 1


class Manner(NamedTuple):
    """How a page is written."""

    wording: float
    """Its reliability by that alone."""
    voice: Voice


@dataclass(frozen=True, slots=True)
class Lead:
    touch: Touch
    likeness: float
    """How like the belief the title is, or the whole page."""
    may_assert: bool
    """The reader leans that way. Nothing else on a page is enough."""
    clues: dict[str, float]


def leads(title: str, sentences: Sentences, touches: Sequence[Touch], manner: Manner, read: Read) -> Iterator[Lead]:
    """The touches on which the page may take a side. One that has nothing to quote is only a witness."""
    if not touches:
        return
    title = title[:LONGEST_TITLE]
    passages = [_passage(title, sentences, touch) for touch in touches]
    readings = read([(touch.finding.belief, passage) for touch, passage in zip(touches, passages, strict=True)])
    disowning = 0
    wording = min(max(manner.wording, _WORDING[0]), _WORDING[1])
    whole = unit(vectors_of([stems_of(title), tuple(chain(*sentences.stems))]))
    for touch, passage, reading in zip(touches, passages, readings, strict=True):
        may_assert = reading.supports >= MAY_SUPPORT
        may_disown = reading.refutes + reading.open >= MAY_DISOWN and disowning < MOST_DISOWNING
        if not (may_assert or may_disown) or not quotes_in(sentences, touch):
            continue
        disowning += not may_assert
        belief = touch.finding.belief
        of_title, of_page = (whole @ unit(vectors_of([stems_of(belief)]))[0]).tolist()
        later = sentences.text(touch.end - 1, touch.end + 2)
        (correction,) = read([(_gist(touch.finding), passage)])
        onwards = read([(belief, later)])[0] if may_assert and later not in passage else reading
        others = [(other, one) for other, one in zip(touches, readings, strict=True) if other is not touch]
        clues = {
            **_odds("belief", reading),
            **_odds("correction", correction),
            **_odds("onwards", onwards),
            **_elsewhere(touch, others),
            **_fit(title, sentences, touch),
            **_voice(title, sentences, touch),
            "wording": log(wording / (1 - wording)),
            "critical voice": 4 * manner.voice.critical,
            "title likeness": 4 * of_title,
            "page likeness": 4 * of_page,
        }
        clues |= _together(clues, reading, correction, is_sober=manner.wording > _WORDING[1])
        yield Lead(touch, max(of_title, of_page), may_assert and reading.supports + correction.refutes >= _LEANS, clues)


def _together(clues: dict[str, float], belief: Reading, correction: Reading, *, is_sober: bool) -> dict[str, float]:
    """Combinations that there are too few labels to learn."""
    literal = 2 * belief.supports * max(0, clues["coverage"] - 3) * clues["least coverage"]
    agreed = 2 * min(belief.supports, correction.refutes)
    is_framed = any(value for name, value in clues.items() if name.startswith("rejecting"))
    return {
        "literal": literal * (not is_framed),
        "agreed": agreed,
        "agreed on its subject": agreed * max(0, clues["title likeness"] - 1, clues["page likeness"] - 2),
        "sober and loose": 2 * is_sober * min(1, 4 - clues["coverage"]),
    }


def quotes_in(sentences: Sentences, touch: Touch) -> list[str]:
    """Its statements, or failing those, whatever else in it may claim something."""
    texts = [sentences.text(number, number + 1) for number in range(touch.first, touch.end)]
    return list(filter(None, map(quote_of, texts))) or list(filter(None, map(bare_claim_of, texts)))


def _passage(title: str, sentences: Sentences, touch: Touch) -> str:
    text, with_previous = sentences.text(touch.first, touch.end), sentences.text(touch.first - 1, touch.end)
    if touch.end - touch.first == 1 and len(with_previous) < _LONGEST_WITH_PREVIOUS:
        text = with_previous
    return f"{title}. {text}" if touch.needs_title else text


def _gist(finding: Finding) -> str:
    return finding.correction.split(". ")[0]


def _odds(name: str, reading: Reading) -> dict[str, float]:
    chances = {"supports": reading.supports, "refutes": reading.refutes, "open": reading.open}
    return {f"{name} {stance}": log((chance + 0.01) / (1.01 - chance)) / 2 for stance, chance in chances.items()}


def _elsewhere(touch: Touch, others: Sequence[tuple[Touch, Reading]]) -> dict[str, float]:
    apart = [one for other, one in others if not other.overlaps(touch)]
    same = [one for other, one in others if other.finding.id == touch.finding.id]
    return {
        f"{place} {stance}": max((getattr(reading, stance) for reading in readings), default=0)
        for place, readings in (("elsewhere", apart), ("again", same))
        for stance in ("supports", "refutes")
    }


def _fit(title: str, sentences: Sentences, touch: Touch) -> dict[str, float]:
    belief, heading = stems_of(touch.finding.belief), stems_of(title)
    covered, least = coverage(belief, heading + sentences.stems_in(touch.first, touch.end))
    return {
        "likeness": 4 * touch.likeness,
        "coverage": 4 * covered,
        "least coverage": 2 * least,
        "terms": touch.has_terms,
        "subject": touch.has_subject,
        "sentences": touch.end - touch.first,
        "correction coverage": 2 * coverage(stems_of(_gist(touch.finding)), belief)[0],
    }


def _voice(title: str, sentences: Sentences, touch: Touch) -> dict[str, float]:
    zones = {
        "title": stems_of(title) + sentences.stems_in(0, 1),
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
    clues["statement"] = any(quote_of(sentences.text(n, n + 1)) for n in range(touch.first, touch.end))
    return clues | {"question": "?" in text, "quotation": any(mark in text for mark in '"“”')}


@cache
def _cues() -> TermIndex:
    return TermIndex([Finding("", "", Harm.LOW, "", "", terms) for terms in ("@reporting", "@rejecting")])
