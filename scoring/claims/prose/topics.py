"""What a page dwells on. A claim about its main treatment or condition is likelier than one made in passing."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from veracity.scoring.claims.names import name_key
from veracity.scoring.claims.prose.lexicon import lexicon
from veracity.scoring.claims.prose.page_text import Reading
from veracity.scoring.claims.prose.sentences import tag_phrases
from veracity.scoring.claims.synonyms import usual_name
from veracity.scoring.text.tokens import fold

_CONTENDERS = 5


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


@lru_cache(maxsize=20_000)
def _form(name: str) -> str:
    return tag_phrases(name).tags[-2:]


class Topics:
    def __init__(self, reading: Reading, numbers: Iterable[int]) -> None:
        self._reading = reading
        self._features: dict[tuple[str, str], tuple[str, ...]] = {}
        sentences = [reading.sentence(number) for number in numbers]
        self.main: dict[str, str] = {}
        """The commonest treatment and condition, by tag, or an empty name."""
        for tag in "TC":
            names = Counter(sentence.written(at) for sentence in sentences for at in sentence.places(tag))
            counts = {
                name: count + self.count(name) for name, count in names.most_common(_CONTENDERS) if not is_vague(name)
            }
            self.main[tag] = max(counts, key=counts.__getitem__, default="")

    def features(self, tag: str, name: str) -> tuple[str, ...]:
        if (tag, name) not in self._features:
            self._features[tag, name] = (
                f"{tag} count {min(self.count(name), 3)}",
                f"{tag} main {are_alike(name, self.main[tag])}",
                f"{tag} words {min(len(name.split()), 2)}",
                f"{tag} form {_form(name)}",
                f"{tag} symptom {name.lower() in lexicon().symptoms}",
            )
        return self._features[tag, name]

    def count(self, name: str) -> int:
        return min(map(self._reading.count, fold(name).split()), default=0)
