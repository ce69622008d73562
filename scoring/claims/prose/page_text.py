"""A page's sentences, read only where its words show that there may be something to find."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from itertools import pairwise

from veracity.scoring.claims.prose.lexicon import Remembered, guess_tag, lexicon
from veracity.scoring.claims.prose.sentences import LONGEST_SENTENCE, Sentence, read_sentence
from veracity.scoring.text.sentences import sentence_bounds
from veracity.scoring.text.tokens import Tokens, fold

LONGEST_TEXT = 200_000
"""In characters. The rest of a longer page is not read."""
HEALTH_WORD_SHARE = 0.012

_SAMPLE = 500
_ROLES = {
    tag: role
    for role, tags in {"T": "Th", "C": "CMGk", "V": "VA", "N": "N", "D": "DW", "O": "OEu", "e": "e", "n": "n"}.items()
    for tag in tags
}


@cache
def _roles() -> Mapping[bytes, str]:
    """A word's likely role, without its neighbours. The last word of a name stands for the name."""
    roles = {b"t": "N"}  # What is left of "n't".
    for phrase, tag in sorted(lexicon().tags.items(), key=lambda entry: " " not in entry[0]):
        words = fold(phrase).split()
        if tag in "TCMGD" and (whole := [word for word in words if len(word) > 1 and not word.isdigit()]):
            roles[whole[-1]] = _ROLES[tag]
        elif len(words) == 1 and (tag in _ROLES or words[0] not in roles):
            roles[words[0]] = _ROLES.get(tag, " ")
    return Remembered(roles, lambda word: _ROLES.get(guess_tag(word.decode("latin-1")), " "))


def is_about_health(tokens: Tokens) -> bool:
    sample = tokens.words[:: len(tokens) // _SAMPLE + 1]
    return sum(filter(None, map(lexicon().health_words.get, sample))) > HEALTH_WORD_SHARE * len(sample)


class Reading:
    def __init__(self, tokens: Tokens, title: str = "") -> None:
        self.tokens = tokens if len(tokens.text) <= LONGEST_TEXT else Tokens(tokens.text[:LONGEST_TEXT])
        self.title = title[:LONGEST_SENTENCE]
        self.bounds = sentence_bounds(self.tokens.text)
        self._spaced = b" %b " % self.tokens.folded
        self._read: dict[int, Sentence] = {}

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def text(self, number: int) -> str:
        """Empty outside the page, and for a run too long to be a sentence."""
        if not 0 <= number < len(self):
            return ""
        start, end = self.bounds[number : number + 2]
        return self.tokens.text[start:end].strip() if end - start <= LONGEST_SENTENCE else ""

    def sentence(self, number: int) -> Sentence:
        if number not in self._read:
            self._read[number] = read_sentence(self.text(number))
        return self._read[number]

    def has(self, role: str, number: int) -> bool:
        return 0 <= number < len(self) and role in self.roles[number]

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

    def count(self, word: bytes) -> int:
        return self._spaced.count(b" %b " % word)

    @cached_property
    def roles(self) -> list[str]:
        """For each sentence, a letter of `_ROLES` or a space for each word: much cheaper than its tags."""
        roles = "".join(map(_roles().__getitem__, self.tokens.words))
        firsts = self.tokens.starts.searchsorted(self.bounds).tolist()
        return [roles[first:end] for first, end in pairwise(firsts)]
