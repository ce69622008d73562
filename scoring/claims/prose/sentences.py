"""A sentence, read as a row of tagged phrases."""

import re
from dataclasses import dataclass
from itertools import compress, count, pairwise

from veracity.scoring.claims.prose.lexicon import WORD, lexicon

LONGEST_SENTENCE = 600
"""In characters. Longer runs are lists or menus, and are not read."""

_BRINGS_ABOUT = re.compile(r"X(?=[dgO]{0,2}[GA])")
_NAME = re.compile(
    r"(?=[qTCMGwnhk])(?:(?P<C>q{0,3}(?:(?:Tk)?C{1,2}k?|[MG]k?|[qT]k)(?!h)|[wn]k)"
    r"|(?P<T>(?:q?T(?:C(?=h))?|[wnqC]h)h{0,2}(?:Th?)?)|(?P<w>[hkq]))"
)


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    tags: str
    """A letter of `lexicon.TAGS` for each phrase."""
    phrases: list[str]
    """In lower case."""
    pieces: list[str]
    """The text, as gaps and words in turn."""
    starts: list[int]
    """The piece that each phrase starts with, then the number of pieces."""

    def places(self, wanted: str) -> list[int]:
        return [at for at, tag in enumerate(self.tags) if tag == wanted] if wanted in self.tags else []

    def written(self, first: int, last: int | None = None) -> str:
        """Phrases as the page wrote them. "CBT-I" and "low-fat diet" are not cut to "CBT" and "fat diet"."""
        last = first if last is None else last
        while first and self.is_hyphenated(first - 1) and self.phrases[first - 1] != "anti":
            first -= 1
        while self.is_hyphenated(last) and (self.tags[last + 1] in "n9" or len(self.phrases[last + 1]) == 1):
            last += 1
        return "".join(self.pieces[self.starts[first] : self.starts[last + 1] - 1])

    def is_hyphenated(self, at: int) -> bool:
        """Whether a hyphen joins this phrase to the next."""
        return self.pieces[self.starts[at + 1] - 1] == "-" and at + 1 < len(self.tags)


def tag_phrases(text: str) -> Sentence:
    """Cut a sentence into the longest phrases that the lexicon knows."""
    known = lexicon()
    pieces = WORD.split(text)
    phrases = " ".join(pieces[1::2]).lower().replace("’", "'").split()
    starts = list(range(1, len(pieces) + 1, 2))
    runs: list[tuple[int, int]] = []
    for first in compress(count(), map(known.openings.__contains__, pairwise(phrases))):
        if not runs or runs[-1][1] <= first:
            ends = range(min(first + known.longest, len(phrases)), first + 1, -1)
            if end := next((end for end in ends if " ".join(phrases[first:end]) in known.tags), 0):
                runs.append((first, end))
    for first, end in reversed(runs):
        _join(phrases, starts, first, end)
    return Sentence(text, "".join(map(known.guesses.__getitem__, phrases)), phrases, pieces, starts)


def read_sentence(text: str) -> Sentence:
    """Tag a sentence, and join the words of each name into one `T` or `C`."""
    sentence = tag_phrases(text)
    tags = _BRINGS_ABOUT.sub("V", sentence.tags)
    for name in reversed(list(_NAME.finditer(tags))):
        first, end = name.span()
        tags = f"{tags[:first]}{name.lastgroup}{tags[end:]}"
        if end - first > 1:
            _join(sentence.phrases, sentence.starts, first, end)
    return Sentence(text, tags, sentence.phrases, sentence.pieces, sentence.starts)


def _join(phrases: list[str], starts: list[int], first: int, end: int) -> None:
    phrases[first:end] = [" ".join(phrases[first:end])]
    del starts[first + 1 : end]
