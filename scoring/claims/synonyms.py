"""The shipped names of one thing."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product

from veracity.scoring.claims.names import name_key
from veracity.scoring.claims.word_lists import listed_names, synonym_lists

_VACCINE = ("vaccine", "vaccination", "shot", "jab", "immunization")
_FORMS = {
    "supplement supplementation tablet capsule pill drug medication medicine therapy treatment": "drug treatment",
    "symptom": "condition",
    "level": "measure",
}
"""Last words that add nothing to a name from these lists. A diet pill is no diet, and a cancer drug is no cancer."""


@cache
def _spellings() -> dict[str, list[str]]:
    return {word: group for group in synonym_lists()["spellings"] for word in group}


@lru_cache(maxsize=50_000)
def usual_name(key: str) -> str:
    """The name that a health term's facts go by, such as `influenza` for `flu` or `zinc` for `zinc supplement`."""
    if key not in synonyms():
        key = next(_spelt(key))
        thing, _, form = key.rpartition(" ")
        if key not in synonyms() and thing in _with_forms().get(form, ()):
            key = thing
    return synonyms().get(key, (key,))[0]


@cache
def synonyms() -> dict[str, tuple[str, ...]]:
    """All the names of one thing, by the `name_key` of each. The usual one is first."""
    lists = synonym_lists()
    found = _by_name(
        [group[:1] for group in lists["spellings"]] + lists["treatment"] + lists["condition"] + lists["other"]
    )
    [diseases] = lists["vaccinated"]
    vaccines = [list(map(" ".join, product(found.get(name, (name,))[:2], _VACCINE))) for name in diseases]
    return found | _by_name(vaccines)


@cache
def _with_forms() -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for forms, lists in _FORMS.items():
        names = [name for kind in lists.split() for name in listed_names(kind)]
        found |= dict.fromkeys(forms.split(), frozenset(map(name_key, names)))
    return found


def _by_name(groups: list[list[str]]) -> dict[str, tuple[str, ...]]:
    spelt = (tuple(dict.fromkeys(key for name in group for key in _spelt(name_key(name)))) for group in groups)
    return {key: group for group in spelt for key in group}


def _spelt(key: str) -> Iterator[str]:
    return map(" ".join, product(*(_spellings().get(word, (word,)) for word in key.split())))
