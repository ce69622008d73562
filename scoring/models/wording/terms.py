"""Terms as 32-bit keys, and linear weights on their TF-IDF values."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from veracity.scoring.models.arrays import Indices
from veracity.scoring.models.model_file import Arrays
from veracity.scoring.text.tokens import fold
from veracity.scoring.text.vocabulary import Vocabulary, run_edges

Keys = NDArray[np.uint32]
Floats = NDArray[np.float32]

_JOIN = 0x9E3779B1


def extend(keys: Keys, words: Keys) -> Keys:
    """The keys of phrases with one more word."""
    return keys * np.uint32(_JOIN) + words


def phrase_key(phrase: str) -> int:
    key = 0
    for word in fold(phrase).split():
        key = (key * _JOIN + crc32(word)) & 0xFFFFFFFF
    return key


@dataclass(frozen=True, slots=True)
class Bag:
    """Distinct terms, in order, and how often each occurs."""

    keys: Keys
    counts: Indices

    @classmethod
    def of_sorted(cls, keys: Keys) -> Self:
        edges = run_edges(keys)
        return cls(keys[edges[:-1]], edges[1:] - edges[:-1])

    @classmethod
    def of(cls, keys: Keys) -> Self:
        return cls.of_sorted(np.sort(keys))


def term_values(counts: Indices, rarity: Floats) -> Floats:
    values: Floats = (1 + np.log(counts.astype(np.float32))) * rarity
    return values


@dataclass(frozen=True)
class TermWeights:
    keys: Keys
    rarity: Floats
    weights: Floats
    """A row for each key. It has a column for each class, if there are several."""

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.keys)

    def values(self, bag: Bag) -> tuple[Indices, Indices, Floats]:
        """The bag's known terms, their rows here, and their values as a vector of unit length."""
        found, rows = self._vocabulary.find(bag.keys)
        values = term_values(bag.counts.take(found), self.rarity.take(rows))
        values /= np.sqrt(values @ values) or 1
        return found, rows, values

    def score(self, bag: Bag) -> Floats:
        _, rows, values = self.values(bag)
        return values @ self.weights.take(rows, axis=0)

    def to_arrays(self) -> Arrays:
        return {"keys": self.keys, "rarity": self.rarity, "weights": self.weights}

    @classmethod
    def from_arrays(cls, arrays: Arrays, *columns: int) -> Self:
        keys = checked_keys(arrays["keys"])
        return cls(keys, checked(arrays["rarity"], len(keys)), checked(arrays["weights"], len(keys), *columns))


def checked_keys(keys: Keys) -> Keys:
    if keys.dtype != np.uint32 or keys.ndim != 1 or (keys[1:] <= keys[:-1]).any():
        raise ValueError("keys must be sorted and distinct")
    return keys


def checked(array: NDArray[np.generic], *shape: int) -> Floats:
    """An array from a file, once it is known to be finite numbers of the right shape."""
    numbers = array.astype(np.float32, copy=False)
    if numbers.shape != shape or not np.isfinite(numbers).all():
        raise ValueError(f"expected finite numbers of shape {shape}")
    return numbers
