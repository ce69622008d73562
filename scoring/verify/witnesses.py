"""Hears the sites that may speak of a statement, the most promising first, until the answer is settled."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from veracity.corpus.records import is_reliable
from veracity.scoring.claims.prose.page_text import may_rebut
from veracity.scoring.reader import SURE_ALONE, SURE_ENOUGH, Kind, Read, Reading
from veracity.scoring.text.sentences import sentence_bounds
from veracity.scoring.text.tokens import fold
from veracity.scoring.verify.passages import Passage, best_passages
from veracity.scoring.verify.results import Evidence, Side
from veracity.scoring.verify.terms import Term, in_its_words
from veracity.scoring.verify.weighing import Vote, is_settled

MOST_READINGS = 60
"""This bounds the cost of a statement, whatever the corpus's size."""
MOST_UNRELIABLE = 6
"""Of those readings. Such sites hardly count, and are read so that an answer can show what they say."""
PASSAGES_PER_SITE = 3
ROUND = 6
COPIED_LENGTH = 80
"""Characters. Two sites with the same sentence of this length have one source."""

_PRECEDENCE = (Side.REFUTES, Side.SUPPORTS, Side.NEITHER)


class Page(Protocol):
    @property
    def id(self) -> int: ...
    @property
    def url(self) -> str: ...
    @property
    def site(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def reliability(self) -> float | None: ...
    @property
    def text(self) -> str: ...
    @property
    def opt_outs(self) -> Sequence[str]: ...


@dataclass(frozen=True, slots=True)
class Witness:
    """What one site says."""

    page: Page
    side: Side
    quote: str
    sureness: float = 1.0
    """The chance that the quote takes this side."""
    is_plain: bool = True
    """It is read surely, and one of its sentences names all the things. Most misreadings join two sentences."""

    @property
    def vote(self) -> Vote:
        return Vote(self.side, self.page.reliability)

    @property
    def evidence(self) -> Evidence:
        page, quote = self.page, "" if self.page.opt_outs else self.quote
        return Evidence(self.side, quote, page.url, page.site, page.reliability, page.title)


def hear(statement: str, kind: Kind, terms: Sequence[Term], pages: Iterable[Page], read: Read) -> list[Witness]:
    """One witness for each independent site that speaks. `pages` have no near-duplicates."""
    waiting = reading_order(terms, pages)
    witnesses: list[Witness] = []
    left = MOST_READINGS

    def heard(passages: Sequence[tuple[Page, Passage]]) -> Iterator[Witness]:
        readings = read([(in_its_words(statement, terms, passage.text), passage.text) for _, passage in passages])
        for (page, passage), reading in zip(passages, readings, strict=True):
            if taken := _side_of(reading):
                side, chance = taken
                yield Witness(page, side, passage.text, chance, chance >= SURE_ALONE and passage.is_one_sentence)

    while waiting and left > 0 and not is_settled([witness.vote for witness in witnesses], kind):
        now, waiting = waiting[:ROUND], waiting[ROUND:]
        said = list(heard(now))
        # A page that denies something often states it first.
        stating = {witness.page.id for witness in said if witness.side is Side.SUPPORTS}
        doubts = [(page, passage) for page, passage in waiting if page.id in stating and may_rebut(passage.text)]
        said += (witness for witness in heard(doubts) if witness.side is Side.REFUTES)
        left -= len(now) + len(doubts)
        # A site that has only raised the matter may go on to take a side.
        witnesses = independent(sorted(witnesses + said, key=lambda witness: _PRECEDENCE.index(witness.side)))
        sided = {witness.page.site for witness in witnesses if witness.side is not Side.NEITHER}
        waiting = [(page, passage) for page, passage in waiting if page.site not in sided]
    return witnesses


def _side_of(reading: Reading) -> tuple[Side, float] | None:
    """A denial weighs much, so it must be sure. A less sure one is mostly a caution, which leaves the matter open."""
    chances = (
        (Side.SUPPORTS, reading.supports, SURE_ENOUGH),
        (Side.REFUTES, reading.refutes, SURE_ALONE),
        (Side.NEITHER, reading.open + reading.refutes, SURE_ENOUGH),
    )
    return next(((side, chance) for side, chance, least in chances if chance >= least), None)


def reading_order(terms: Sequence[Term], pages: Iterable[Page]) -> list[tuple[Page, Passage]]:
    """Every site's best passage comes before any site's second."""
    found = [(page, passage) for page in pages for passage in best_passages(page.text, terms)]
    found.sort(key=lambda pair: -pair[1].fit * (1 + (pair[0].reliability or 0)))
    turns: dict[str, int] = {}
    reliable: list[tuple[int, Page, Passage]] = []
    others = []
    for page, passage in found:
        turn = turns[page.site] = turns.get(page.site, -1) + 1
        if is_reliable(page.reliability) and turn < PASSAGES_PER_SITE:
            reliable.append((turn, page, passage))
        elif turn == 0:
            others.append((page, passage))
    ordered = [(page, passage) for _, page, passage in sorted(reliable, key=lambda entry: entry[0])]
    for number, other in enumerate(others[:MOST_UNRELIABLE], 1):
        ordered.insert(number * ROUND - 1, other)
    return ordered


def independent(witnesses: Iterable[Witness]) -> list[Witness]:
    """The first of each site, and of each long sentence."""
    seen: set[str | bytes] = set()
    kept = []
    for witness in witnesses:
        marks: set[str | bytes] = {witness.page.site, *_long_sentences(witness.quote)}
        if seen.isdisjoint(marks):
            kept.append(witness)
            seen |= marks
    return kept


def _long_sentences(text: str) -> Iterator[bytes]:
    """The whole text counts as one too."""
    spans = (0, len(text)), *pairwise(sentence_bounds(text))
    sentences = (b" ".join(fold(text[start:end]).split()) for start, end in spans)
    return (sentence for sentence in sentences if len(sentence) >= COPIED_LENGTH)
