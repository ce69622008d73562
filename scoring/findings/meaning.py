"""What a text is about, as the sum of a vector for each stem. It is a thousand times cheaper than reading."""

from collections.abc import Sequence
from functools import cache, lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from Stemmer import Stemmer

from veracity.scoring.features.lsa import Space
from veracity.scoring.findings.findings import DATA
from veracity.scoring.text.tokens import fold

VECTORS = DATA / "vectors.npz"

Stems = tuple[bytes, ...]
Vectors = NDArray[np.float32]


@lru_cache(maxsize=100_000)
def stem(word: bytes) -> bytes:
    # A stemmer may not be shared between threads, and a new one costs a microsecond.
    return str(Stemmer("english", 0).stemWord(word.decode("latin-1"))).encode("latin-1")


def stems_of(text: str) -> Stems:
    return tuple(map(stem, fold(text).split()))


def vectors_of(texts: Sequence[Stems]) -> Vectors:
    return _space().fold_in_parts(_hashes(texts), np.arange(len(texts)).repeat(list(map(len, texts))), len(texts))


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / (np.sqrt((vectors * vectors).sum(-1, keepdims=True)) + np.float32(1e-9))
    return scaled


def coverage(statement: Stems, passage: Stems) -> tuple[float, float]:
    """How nearly the passage has the statement's words: on average, and at worst among the weighty ones."""
    wanted, present = (_space().rows(_hashes([tuple(dict.fromkeys(stems))])) for stems in (statement, passage))
    weights = (wanted * wanted).sum(1)
    if not weights.any() or not len(present):
        return 0.0, 0.0
    nearest = (unit(wanted) @ unit(present).T).max(1)
    return float(nearest @ weights / weights.sum()), float(nearest[weights >= weights.max() / 4].min())


def _hashes(texts: Sequence[Stems]) -> NDArray[np.uint32]:
    return np.array([crc32(one) for stems in texts for one in stems], np.uint32)


@cache
def _space() -> Space:
    return Space.load(VECTORS)
