"""A page's sentences, read only where its words show that there may be something to find."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from veracity.scoring.claims.prose.lexicon import lexicon
from veracity.scoring.claims.prose.sentences import LONGEST_SENTENCE
from veracity.scoring.text.sentences import sentence_bounds
from veracity.scoring.text.tokens import Tokens

LONGEST_TEXT = 200_000
"""In characters. The rest of a longer page is not read."""
HEALTH_WORD_SHARE = 0.012

_SAMPLE = 500
_REBUTTING = re.compile(
    r"(?i)\b(?:no|not|never|myth|false|fact|wrong|untrue|unproven|unfortunately|however|but|evidence|proof)\b|n['’]t\b"
)


def may_rebut(text: str) -> bool:
    return _REBUTTING.search(text) is not None


def is_about_health(tokens: Tokens) -> bool:
    sample = tokens.words[:: len(tokens) // _SAMPLE + 1]
    return sum(filter(None, map(lexicon().health_words.get, sample))) > HEALTH_WORD_SHARE * len(sample)


class Reading:
    def __init__(self, tokens: Tokens, title: str = "") -> None:
        self.tokens = tokens if len(tokens.text) <= LONGEST_TEXT else Tokens(tokens.text[:LONGEST_TEXT])
        self.title = title[:LONGEST_SENTENCE]
        self.bounds = sentence_bounds(self.tokens)
        self._spaced = b" %b " % self.tokens.folded

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def text(self, number: int) -> str:
        """Empty outside the page, and for a run too long to be a sentence."""
        if not 0 <= number < len(self):
            return ""
        start, end = self.bounds[number : number + 2]
        return self.tokens.text[start:end].strip() if end - start <= LONGEST_SENTENCE else ""

    def number_at(self, offset: int) -> int:
        return min(bisect_right(self.bounds, offset), len(self)) - 1

    def holding(self, beginnings: Iterable[bytes]) -> list[int]:
        """The sentences with a word that begins in one of these ways. Add a space to ask for a whole word."""
        numbers = set()
        for beginning in beginnings:
            at = 0
            while (at := self._spaced.find(b" " + beginning, at)) >= 0:
                numbers.add(number := self.number_at(at))
                at = max(self.bounds[number + 1], at + 1)
        return sorted(numbers)
