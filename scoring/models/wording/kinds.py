"""Kinds of sentence, such as an advertisement or a report of research, and the small model that tells them apart."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from veracity.corpus.records import Reason
from veracity.scoring.models.model_file import ModelFile, read_model_file
from veracity.scoring.models.wording.terms import Floats
from veracity.scoring.text.tokens import fold

SHIPPED_WEIGHTS = Path(__file__).with_name("kinds.npz")
LIKELY, SURE = 0, 3
"""Log odds. A kind that is only likely is named just for a verdict that would have no named reason without it."""

_SIGNS = {"%": b"percent", "$": b"price", "£": b"price", "€": b"price", "®": b"brand", "™": b"brand", "!": b"!"}
"""Signs that folding drops, and the words that stand for them."""
_CAPITALISED = re.compile(" [A-Z]")
_START = b"^"
_STEM = 5
"""Letters."""


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    reason: str
    side: int
    leads: bool
    cues: frozenset[bytes]
    """A sentence of this kind has one of these terms."""
    barred: frozenset[bytes]
    """And none of these."""

    def admits(self, terms: set[bytes]) -> bool:
        return self.barred.isdisjoint(terms) and not self.cues.isdisjoint(terms)


class Recognition(NamedTuple):
    kind: Kind
    odds: float


@cache
def _table() -> Mapping[str, Any]:
    return tomllib.loads(Path(__file__).with_name("kinds.toml").read_text(encoding="utf-8"))


@cache
def kinds() -> tuple[Kind, ...]:
    return tuple(
        Kind(
            name,
            kind["reason"],
            kind["side"],
            kind.get("leads", False),
            frozenset(map(_class_term, kind["cues"].split())),
            frozenset(map(_class_term, kind.get("unless", "").split())),
        )
        for name, kind in _table()["kinds"].items()
    )


def kind_of(reason: Reason) -> str | None:
    """The name in kinds.toml of the kind that a reason is named after."""
    return next((kind.name for kind in kinds() if kind.reason == reason.text), None)


def _class_term(name: str) -> bytes:
    return b"#" + name.encode()


@cache
def _classes() -> Mapping[bytes, list[bytes]]:
    classes = defaultdict(list)
    for name, phrases in _table()["classes"].items():
        for phrase in phrases.split(","):
            classes[b" ".join(phrase.encode().split())].append(_class_term(name))
    return dict(classes)


def terms_of(sentence: str) -> set[bytes]:
    """Its words, their stems and classes, the pairs of neighbours among those, and every pair of classes."""
    words = [_START, *fold(sentence).split(), *[word for sign, word in _SIGNS.items() if sign in sentence]]
    pairs = list(map(b" ".join, pairwise(words)))
    terms = {*words, *pairs, *[word[:_STEM] for word in words]}
    classes = _classes()
    phrases = classes.keys() & [*words, *pairs, *map(b" ".join, zip(pairs, words[2:], strict=False))]
    found = sorted({name for phrase in phrases for name in classes[phrase]})
    terms.update(found, map(b"".join, combinations(found, 2)))
    general = [classes[word][0] if word in classes else word for word in words]
    terms.update(map(b" ".join, pairwise(general)))
    terms.update(map(b">".join, pairwise([classes[word][0] for word in words if word in classes])))
    # Many capitals mark a title or a reference, which claims nothing.
    terms.add(b"#capitals %d" % (10 * len(_CAPITALISED.findall(sentence)) // len(words)))
    return terms


@dataclass(frozen=True, slots=True)
class KindModel:
    rows: Mapping[bytes, int]
    weights: Floats
    """A column for each kind. Row 0 has the offsets, and each term has a later one."""

    def recognise(self, sentence: str, side: int) -> Recognition | None:
        """The first of the side's kinds that the sentence surely is of, or else the likeliest, if that is likely."""
        terms = terms_of(sentence)
        rows = sorted(filter(None, map(self.rows.get, terms)))
        all_odds = self.weights.take(rows, axis=0).sum(axis=0) + self.weights[0]
        likely = [
            Recognition(kind, odds)
            for kind, odds in zip(kinds(), all_odds.tolist(), strict=True)
            if odds >= LIKELY and kind.side == side and kind.admits(terms)
        ]
        return max(likely, key=lambda found: min(found.odds, SURE), default=None)

    def to_file(self) -> ModelFile:
        header = {"kinds": [kind.name for kind in kinds()], "terms": [term.decode("latin-1") for term in self.rows]}
        return ModelFile("kinds", header, {"weights": self.weights.astype(np.float16)})

    @classmethod
    def from_file(cls, content: ModelFile) -> Self:
        rows = {term.encode("latin-1"): row for row, term in enumerate(content.header["terms"], 1)}
        return cls(rows, content.arrays["weights"].astype(np.float32))


@cache
def kind_model() -> KindModel:
    return KindModel.from_file(read_model_file(SHIPPED_WEIGHTS)[1])
