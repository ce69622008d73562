"""Whether a name is too general for a claim, or too like another for a claim of its own."""

from functools import lru_cache

from veracity.scoring.claims.names import name_key
from veracity.scoring.claims.prose.lexicon import lexicon
from veracity.scoring.claims.synonyms import usual_name


@lru_cache(maxsize=20_000)
def name_words(name: str) -> frozenset[str]:
    """The same for a name's plural and its listed synonyms."""
    return frozenset(usual_name(name_key(name)).split())


def are_alike(one: str, other: str) -> bool:
    """One name is the other, or a narrower form of it."""
    ours, theirs = name_words(one), name_words(other)
    return bool(ours and theirs) and (ours <= theirs or theirs <= ours)


def is_vague(name: str) -> bool:
    return name_words(name) <= lexicon().vague
