"""The things that a statement names, and how to recognise them in a sentence."""

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache

from Stemmer import Stemmer

from veracity.scoring.claims.names import name_key
from veracity.scoring.claims.prose.lexicon import lexicon
from veracity.scoring.claims.prose.sentences import Sentence

MOST_NAMES = 12

_OPTIONAL = frozenset({"high", "common", "acute", "chronic", "body", "oral", "topical"})
_SAME = {"d2": "d", "d3": "d", "lose": "loss", "losing": "loss"}
# Each holds the name of something else.
_FALSE_FRIENDS = (
    "cold sore",
    "hay fever",
    "tea tree",
    "milk thistle",
    "lemon balm",
    "heat stroke",
    "low blood pressure",
)
_OPPOSITES = ("deficiency", "withdrawal", "cessation", "quitting", "overdose", "poisoning")


@dataclass(frozen=True)
class Term:
    names: tuple[str, ...]
    """Any one of these names the thing, if all its words are there."""

    def with_aliases(self, aliases_of: Callable[[str], Iterable[str]]) -> "Term":
        """With the lexicon's synonyms, and those that `aliases_of` gives for a normalised name."""
        keys = [name_key(name) for name in self.names]
        others = (other for key in keys for other in (*lexicon().synonyms.get(key, ()), *aliases_of(key)))
        # Short forms such as "as" and "no" are also ordinary words.
        usable = (other for other in others if len(other) > 2 and lexicon().tags.get(other, "T") in "TCMG")
        return Term(tuple(dict.fromkeys([*keys, *usable]))[:MOST_NAMES])

    @cached_property
    def stems(self) -> list[frozenset[str]]:
        return [stems for name in self.names if (stems := stems_of(name))]

    @property
    def spellings(self) -> list[list[str]]:
        """For an index to look up: the words of each name. Indexes split numbers from words in different ways."""
        names = ([_SAME.get(word, word) for word in _essential(name) if word.isalpha()] for name in self.names)
        return [words for words in names if words]

    def is_among(self, stems: Set[str]) -> bool:
        return any(name <= stems for name in self.stems)

    def places(self, sentence: Sentence) -> list[int]:
        """The phrases that name this thing in full or in part: "the bracelet" may be the copper bracelet."""
        return [at for at, phrase in enumerate(sentence.phrases) if self._is_named_by(phrase)]

    def _is_named_by(self, phrase: str) -> bool:
        stems = stems_of(phrase)
        for name in self.stems:
            if name.isdisjoint(stems):
                continue
            if name <= stems:
                return not _is_something_else(name, phrase)
            if stems < name and lexicon().tags.get(phrase) != "q" and len(phrase) > 2:
                return True
        return False


@lru_cache(maxsize=50_000)
def stems_of(phrase: str) -> frozenset[str]:
    # A stemmer may not be shared between threads, and a new one costs a microsecond.
    stemmer = Stemmer("english", 0)
    return frozenset(_SAME.get(word) or stemmer.stemWord(word) for word in _essential(phrase))


def _essential(name: str) -> list[str]:
    words = name_key(name).split()
    return [word for word in words if word not in _OPTIONAL] or words


def _is_something_else(name: frozenset[str], phrase: str) -> bool:
    stems = stems_of(phrase)
    if any(name < stems_of(other) <= stems for other in _FALSE_FRIENDS):
        return True
    return any(stems_of(word) <= stems - name for word in _OPPOSITES)
