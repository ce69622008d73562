"""Hears the sites that may speak of a statement, the most promising first, until the answer is settled."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from veracity.corpus.records import is_reliable
from veracity.scoring.reader import Kind, Read, Stance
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

SIDES = {Stance.SUPPORTS: Side.SUPPORTS, Stance.REFUTES: Side.REFUTES, Stance.OPEN: Side.NEITHER}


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


@dataclass(frozen=True, slots=True)
class Witness:
    """What one site says."""

    page: Page
    side: Side
    quote: str
    sureness: float = 1.0
    """The chance that the quote takes this side."""

    @property
    def vote(self) -> Vote:
        return Vote(self.side, self.page.reliability)

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.side, self.quote, self.page.url, self.page.site, self.page.reliability, self.page.title)


def hear(statement: str, kind: Kind, terms: Sequence[Term], pages: Iterable[Page], read: Read) -> list[Witness]:
    """One witness for each independent site that speaks. `pages` have no near-duplicates."""
    waiting = reading_order(terms, pages)
    witnesses: list[Witness] = []
    left = MOST_READINGS
    while waiting and left > 0 and not is_settled([witness.vote for witness in witnesses], kind):
        now, waiting = waiting[:ROUND], waiting[ROUND:]
        left -= len(now)
        readings = read([(in_its_words(statement, terms, passage.text), passage.text) for _, passage in now])
        for (page, passage), reading in zip(now, readings, strict=True):
            if reading.stance in SIDES and reading.probability >= 0.5:
                witnesses.append(Witness(page, SIDES[reading.stance], passage.text, reading.probability))
        # A site that has only raised the matter may go on to take a side.
        witnesses = independent(sorted(witnesses, key=lambda witness: witness.side is Side.NEITHER))
        sided = {witness.page.site for witness in witnesses if witness.side is not Side.NEITHER}
        waiting = [(page, passage) for page, passage in waiting if page.site not in sided]
    return witnesses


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
    sentences = (b" ".join(fold(text[start:end]).split()) for start, end in pairwise(sentence_bounds(text)))
    return (sentence for sentence in sentences if len(sentence) >= COPIED_LENGTH)
