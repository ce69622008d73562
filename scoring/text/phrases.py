"""Finding many phrases in one pass over a text."""

import re
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from veracity.scoring.text.tokens import Tokens, fold

_HEAD = 6
"""How many bytes of each word the filter looks at."""
_LANES = 32


def spelling(phrase: str) -> bytes:
    return b" ".join(fold(phrase).split())


class Phrases:
    """Matches at the start of a word, whatever the case and punctuation. The longest phrase at each place wins.

    A filter on all the words' first bytes leaves the pattern only a few places to try. Each phrase has one bit, which
    is set in a table for each pair of bytes that it can begin with; a word passes if some bit is set in all the tables.
    """

    def __init__(self, spellings: Iterable[bytes], *, whole_words: bool) -> None:
        phrases = sorted(set(spellings) - {b""})
        self._pattern = re.compile(_branches(set(phrases)) + (b"(?![^ ])" if whole_words else b""))
        allowed = np.zeros((_HEAD, 256), np.uint32)
        for number, phrase in enumerate(phrases):
            bit = np.uint32(1 << number * _LANES // len(phrases))
            first, space, rest = phrase.partition(b" ")
            # Punctuation widens the gap after the first word, so only its beginning is certain.
            head = (first + b" " if space or whole_words else first)[:_HEAD]
            allowed[range(len(head)), list(head)] |= bit
            if rest and len(head) < _HEAD:
                allowed[len(head), [rest[0], ord(" ")]] |= bit
            allowed[len(head) + bool(rest) :] |= bit
        self._pairs = [(allowed[place + 1, :, None] & allowed[place]).ravel() for place in range(0, _HEAD, 2)]

    def places(self, tokens: Tokens) -> list[tuple[bytes, int, int]]:
        """The spelling, start and end of each phrase found."""
        folded, starts, heads = tokens.folded, tokens.starts, tokens.heads.view("<u2")
        first, second, third = self._pairs
        passed = first.take(heads[0::4]) & second.take(heads[1::4]) & third.take(heads[2::4])
        match = self._pattern.match
        return [
            (b" ".join(found[0].split()), start, found.end())
            for start in starts[passed != 0].tolist()
            if (found := match(folded, start))
        ]


def _branches(phrases: set[bytes]) -> bytes:
    """A pattern shaped as a prefix tree, so that the cost of a word does not grow with the number of phrases."""
    rests = defaultdict(set)
    for phrase in phrases - {b""}:
        rests[phrase[:1]].add(phrase[1:])
    if not rests:
        return b"" if phrases else b"(?!)"
    branches = [(b" ++" if first == b" " else first) + _branches(rests[first]) for first in sorted(rests)]
    if b"" in phrases:
        branches.append(b"")
    return branches[0] if len(branches) == 1 else b"(?:%b)" % b"|".join(branches)
