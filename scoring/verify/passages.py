"""The few passages of a page that are worth reading for a statement."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from veracity.scoring.text.sentences import sentence_bounds
from veracity.scoring.text.tokens import Tokens, fold
from veracity.scoring.verify.terms import COVERED, Term, coverage, stems_at

PASSAGES_PER_PAGE = 3
LONGEST_PASSAGE = 500
"""In characters: about what the reader takes in. A longer sentence is a list or a menu."""

_HEADING = 30
_OPENING = 3


class Passage(NamedTuple):
    text: str
    """As the page has it."""
    fit: float
    """Up to 1, for one sentence that has every term."""

    @property
    def is_one_sentence(self) -> bool:
        """Whether one of its sentences has all the required terms."""
        return self.fit > 0.5


def best_passages(text: str, terms: Sequence[Term]) -> list[Passage]:
    """Two sentences each, since the second so often answers or denies the first. They do not overlap."""
    bounds = sentence_bounds(text)
    named = _terms_by_sentence(Tokens(text), bounds, terms)
    windows = []
    for number, own in named.items():
        for first, last in ((number, number + 1), (number - 1, number), (number, number)):
            covered = coverage(terms, {term for at in (first, last) for term in named.get(at, ())})
            is_whole = first >= 0 and last + 1 < len(bounds) and bounds[last + 1] - bounds[first] <= LONGEST_PASSAGE
            if is_whole and covered >= COVERED:
                windows.append(((covered + coverage(terms, own)) / 2, first, last))
    passages: list[Passage] = []
    taken: set[int] = set()
    for fit, first, last in sorted(windows, key=lambda window: -round(window[0], 6)):
        if taken.isdisjoint((first, last)) and len(passages) < PASSAGES_PER_PAGE:
            taken |= {first, last}
            # A heading such as "Myth" turns what follows it round.
            has_heading = first > 0 and first - 1 not in taken and bounds[first] - bounds[first - 1] <= _HEADING
            passages.append(Passage(text[bounds[first - has_heading] : bounds[last + 1]].strip(), fit))
    return passages


def _terms_by_sentence(tokens: Tokens, bounds: Sequence[int], terms: Sequence[Term]) -> dict[int, set[Term]]:
    # Only words that open like a term's are stemmed.
    wanted = {word for term in terms for name in term.names for word in fold(name).split()}
    is_like = np.zeros(len(tokens), bool)
    for opening in {(word + b" ")[:_OPENING] for word in wanted}:
        is_like |= tokens.heads & np.uint64(256 ** len(opening) - 1) == int.from_bytes(opening, "little")
    starts = tokens.starts[is_like]
    stems: defaultdict[int, set[str]] = defaultdict(set)
    for start, number in zip(starts.tolist(), np.searchsorted(bounds, starts, "right").tolist(), strict=True):
        stems[number - 1].update(stems_at(tokens.folded[start : start + 40].decode("latin-1").split()))
    found = ((number, {term for term in terms if term.is_among(some)}) for number, some in stems.items())
    return {number: named for number, named in found if named}
