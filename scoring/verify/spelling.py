"""The words that a mistyped one may have been meant for."""

from difflib import get_close_matches
from functools import cache

from veracity.scoring.claims.prose.lexicon import lexicon
from veracity.scoring.reader import shipped_reader

_SHORTEST, _ALIKE, _MOST = 4, 0.8, 5


def meant_words(word: str) -> list[str]:
    """The nearest first. A word that is known is taken as it stands: hydralazine is no slip for hydroxyzine."""
    word = word.lower()
    if len(word) < _SHORTEST or word in _known():
        return []
    near = [other for other in _known() if abs(len(other) - len(word)) <= 2 and word[0] in other[:2]]
    return get_close_matches(word, near, _MOST, _ALIKE)


@cache
def _known() -> frozenset[str]:
    names = (word for name in (*lexicon().tags, *lexicon().synonyms) for word in name.split())
    return frozenset(word.lower() for word in (*names, *shipped_reader().words()) if word.isalpha())
