"""Finding many phrases in one pass over a text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from scoring.tokens import Tokens, fold


def spelling(phrase: str) -> bytes:
    return b" ".join(fold(phrase).split())


class Phrases:
    """Matches at the start of a word, whatever the case and punctuation. The longest phrase at each place wins."""

    def __init__(self, phrases: Iterable[str], *, whole_words: bool) -> None:
        tree = _branches({spelling(phrase) for phrase in phrases} - {b""})
        self._pattern = re.compile(b" (?=(%b)%b)" % (tree, b" " if whole_words else b""))

    def spellings(self, tokens: Tokens) -> list[bytes]:
        """The spelling of each phrase found."""
        return [b" ".join(found.split()) for found in self._pattern.findall(b" %b " % tokens.folded)]

    def places(self, tokens: Tokens) -> Iterator[tuple[bytes, int, int]]:
        """The spelling, start and end of each phrase found."""
        for match in self._pattern.finditer(b" %b " % tokens.folded):
            yield b" ".join(match[1].split()), match.start(), match.end(1) - 1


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
