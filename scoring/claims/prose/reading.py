"""A page's sentences, read only where its words show that there may be something to find."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import compress, pairwise

from scoring.claims.prose.lexicon import guess_tag, lexicon
from scoring.claims.prose.sentences import LONGEST_SENTENCE, Sentence, read_sentence, sentence_bounds
from scoring.tokens import Tokens, fold

LONGEST_TEXT = 200_000
"""In characters. The rest of a longer page is not read."""
HEALTH_WORD_SHARE = 0.012

_MOST_REMEMBERED = 200_000
_ROLES = {"T": "T", "h": "T", "C": "C", "M": "C", "k": "C", "V": "V", "A": "V", "N": "N", "D": "N"}
_NEGATIVE_ENDING = b"t"


class _Roles(dict[bytes, str]):
    """A word's likely role, without its neighbours. The last word of a name stands for the name."""

    def __missing__(self, word: bytes) -> str:
        role = _ROLES.get(guess_tag(word.decode("latin-1")), " ")
        if len(self) < _MOST_REMEMBERED:
            self[word] = role
        return role


@cache
def _roles() -> _Roles:
    roles = _Roles({_NEGATIVE_ENDING: "N"})
    for phrase, tag in sorted(lexicon().tags.items(), key=lambda entry: " " not in entry[0]):
        words = [word for word in fold(phrase).split() if len(word) > 1 and not word.isdigit()]
        if tag in "wv":
            roles.setdefault(phrase.encode(), " ")
        elif tag in _ROLES and words and (tag in "TCM" or len(fold(phrase).split()) == 1):
            roles[words[-1]] = _ROLES[tag]
    return roles


def is_about_health(tokens: Tokens) -> bool:
    return sum(map(lexicon().health_words.__contains__, tokens.words)) > HEALTH_WORD_SHARE * len(tokens)


class Reading:
    def __init__(self, tokens: Tokens, title: str = "") -> None:
        self.tokens = tokens if len(tokens.text) <= LONGEST_TEXT else Tokens(tokens.text[:LONGEST_TEXT])
        self.title = title[:LONGEST_SENTENCE]
        self._bounds = sentence_bounds(self.tokens.text)
        self._read: dict[int, Sentence] = {}

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def text(self, number: int) -> str:
        """Empty outside the page, and for a run too long to be a sentence."""
        if not 0 <= number < len(self):
            return ""
        start, end = self._bounds[number : number + 2]
        return self.tokens.text[start:end].strip() if end - start <= LONGEST_SENTENCE else ""

    def sentence(self, number: int) -> Sentence:
        if number not in self._read:
            self._read[number] = read_sentence(self.text(number))
        return self._read[number]

    def has(self, role: str, number: int) -> bool:
        return 0 <= number < len(self) and role in self.roles[number]

    def number_at(self, offset: int) -> int:
        return bisect_right(self._bounds, offset) - 1

    def holding(self, words: frozenset[bytes]) -> Iterable[int]:
        """The sentences that have any of these words."""
        offsets = compress(self._starts, map(words.__contains__, self.tokens.words))
        return dict.fromkeys(map(self.number_at, offsets))

    @cached_property
    def _starts(self) -> list[int]:
        starts: list[int] = self.tokens.starts.tolist()
        return starts

    @cached_property
    def roles(self) -> list[str]:
        """For each sentence, a letter a word: `T` treatment, `C` condition, `V` benefit, `N` negation, or a space."""
        roles = "".join(map(_roles().__getitem__, self.tokens.words))
        firsts = self.tokens.starts.searchsorted(self._bounds).tolist()
        return [roles[first:end] for first, end in pairwise(firsts)]
