"""Latent semantic analysis: a space in which texts about the same things lie close together."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.errors import VeracityError
from veracity.scoring.text.tokens import Tokens
from veracity.scoring.text.vocabulary import Vocabulary, run_edges
from veracity.scoring.word_lists import read_word_lists

DIMENSIONS = 300
MAX_TERMS = 20_000
SHIPPED_SPACE = Path(__file__).with_name("lsa_space.npz")

_SPARE_DIMENSIONS = 60
_POWER_STEPS = 6


@dataclass(frozen=True, slots=True)
class Measures:
    """Means over the paragraphs that have a known word. NaN where there are too few of those."""

    coherence: float
    """The cosine between a paragraph and the next."""
    focus: float
    """The cosine between a paragraph and the sum of them all, which headings and short lines disturb less."""
    vector_length: float
    vector_length_per_word: float


@dataclass(frozen=True, eq=False)
class Space:
    terms: NDArray[np.uint32]
    """The words' hashes, in rising order."""
    directions: NDArray[np.int8]
    """A row for each term: its left singular vector, scaled to fill eight bits."""
    scales: NDArray[np.float32]
    """What undoes that scaling, times the term's entropy weight."""

    @classmethod
    def build(cls, texts: Iterable[str], dimensions: int = DIMENSIONS, max_terms: int = MAX_TERMS) -> Self:
        """Each line of a text is one context. A small corpus gives fewer dimensions than were asked for."""
        paragraphs = [Tokens(line).hashes for text in texts for line in text.split("\n")]
        terms = _commonest_words(paragraphs, set(map(crc32, read_word_lists()["stop_words"])), max_terms)
        if not len(terms):
            raise VeracityError("too little text for a semantic space: no word occurs in two paragraphs")
        matrix, weights = _log_entropy(paragraphs, terms)
        vectors = _left_singular_vectors(matrix, dimensions)
        return cls.of(terms, vectors, weights)

    @classmethod
    def of(cls, terms: NDArray[np.uint32], vectors: NDArray[Any], weights: NDArray[Any] | float = 1) -> Self:
        steps = np.maximum(np.abs(vectors).max(axis=1, initial=0), 1e-12) / 127
        return cls(
            terms, np.rint(vectors / steps[:, None]).astype(np.int8, order="C"), (steps * weights).astype(np.float32)
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with np.load(path, allow_pickle=False) as arrays:
                space = cls(*(arrays[field.name] for field in fields(cls)))
        except (OSError, ValueError, KeyError, EOFError, TypeError, BadZipFile) as error:
            raise VeracityError(f"{path} is not a readable semantic space") from error
        rows = space.directions.shape[:1]
        if space.directions.ndim != 2 or rows == (0,) or not rows == space.terms.shape == space.scales.shape:
            raise VeracityError(f"{path} is a damaged semantic space")
        return space

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez(file, terms=self.terms, directions=self.directions, scales=self.scales)

    @property
    def dimensions(self) -> int:
        return int(self.directions.shape[1])

    def fold_in(self, tokens: Tokens) -> NDArray[np.float32]:
        """The vector of a whole text. It is zero if none of the words is known."""
        _, terms, counts = _count(self._vocabulary, tokens.hashes, np.zeros(len(tokens), np.intp))
        vector: NDArray[np.float32] = self._weights(terms, counts) @ self.directions[terms].astype(np.float32)
        return vector

    def rows(self, hashes: NDArray[np.uint32]) -> NDArray[np.float32]:
        """A vector for each known word."""
        _, terms = self._vocabulary.find(hashes)
        return self.directions[terms] * self.scales[terms, None]

    def fold_in_parts(self, hashes: NDArray[np.uint32], part_of: NDArray[np.intp], parts: int) -> NDArray[np.float32]:
        """A vector for each part of a text, given the part that each word is in."""
        found, terms, counts = _count(self._vocabulary, hashes, part_of)
        vectors = np.zeros((parts, self.dimensions), np.float32)
        if len(terms):
            edges = run_edges(found)
            vectors[found[edges[:-1]]] = self._sums(edges, terms, self._weights(terms, counts))
        return vectors

    def measure(self, tokens: Tokens) -> Measures:
        """Coherence and vector length, with each line as a paragraph."""
        lines = tokens.offsets_of("\n").searchsorted(tokens.starts)
        paragraphs, terms, counts = _count(self._vocabulary, tokens.hashes, lines)
        if not len(terms):
            return Measures(np.nan, np.nan, np.nan, np.nan)
        edges = run_edges(paragraphs)
        vectors = self._sums(edges, terms, self._weights(terms, counts))
        size = len(vectors)
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)) + np.float32(1e-12)
        whole = vectors.sum(axis=0)
        vectors /= lengths[:, None]
        return Measures(
            coherence=float(np.vdot(vectors[1:], vectors[:-1])) / (size - 1) if size > 1 else np.nan,
            focus=float((vectors @ whole).sum()) / size / (float(whole @ whole) ** 0.5 + 1e-12) if size > 1 else np.nan,
            vector_length=float(lengths.sum()) / size,
            vector_length_per_word=float((lengths / np.bincount(lines)[paragraphs[edges[:-1]]]).sum()) / size,
        )

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.terms)

    def _weights(self, terms: NDArray[np.intp], counts: NDArray[np.intp]) -> NDArray[np.float32]:
        weights: NDArray[np.float32] = np.log1p(counts, dtype=np.float32) * self.scales[terms]
        return weights

    def _sums(
        self, edges: NDArray[np.intp], terms: NDArray[np.intp], weights: NDArray[np.float32]
    ) -> NDArray[np.float32]:
        """The weighted sum of the terms between each pair of edges."""
        sums = np.empty((len(edges) - 1, self.dimensions), np.float32)
        bounds, directions = edges.tolist(), self.directions.take(terms, axis=0)
        for row, start, end in zip(sums, bounds, bounds[1:], strict=False):
            weights[start:end].dot(directions[start:end].astype(np.float32), out=row)
        return sums


@cache
def shipped_space() -> Space:
    return Space.load(SHIPPED_SPACE)


def _count(
    vocabulary: Vocabulary, hashes: NDArray[np.uint32], contexts: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """Context, term and count for each known word in each context, in order of context."""
    known, terms = vocabulary.find(hashes)
    cells = contexts.take(known) << 32 | terms
    cells.sort()
    edges = run_edges(cells)
    cells = cells.take(edges[:-1])
    return cells >> 32, cells & 0xFFFFFFFF, edges[1:] - edges[:-1]


def _commonest_words(
    paragraphs: list[NDArray[np.uint32]], stop_words: Collection[int], size: int
) -> NDArray[np.uint32]:
    spread = Counter(word for paragraph in paragraphs for word in set(paragraph.tolist()) if word not in stop_words)
    shared = sorted((word for word in spread if spread[word] > 1), key=lambda word: (-spread[word], word))
    return np.sort(np.array(shared[:size], np.uint32))


def _log_entropy(
    paragraphs: list[NDArray[np.uint32]], vocabulary: NDArray[np.uint32]
) -> tuple[Any, NDArray[np.float64]]:
    """The sparse term-by-context matrix, and each term's weight: 1 if it has one context, 0 if it is spread evenly."""
    from scipy.sparse import csr_array  # Slow to load, and scoring needs only a finished space.

    numbers = np.repeat(np.arange(len(paragraphs)), list(map(len, paragraphs)))
    numbers, terms, counts = _count(Vocabulary(vocabulary), np.concatenate(paragraphs), numbers)
    used, contexts = np.unique(numbers, return_inverse=True)
    shares = counts / np.bincount(terms, counts)[terms]
    weights = 1 + np.bincount(terms, shares * np.log(shares)) / np.log(len(used))
    cells = (np.log1p(counts) * weights[terms]).astype(np.float32)
    return csr_array((cells, (terms, contexts)), shape=(len(vocabulary), len(used))), weights


def _left_singular_vectors(matrix: Any, dimensions: int) -> NDArray[np.float32]:
    """Subspace iteration from a fixed start, so the same texts give the same space."""
    width = min(dimensions + _SPARE_DIMENSIONS, *matrix.shape)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], width), np.float32)
    for _ in range(_POWER_STEPS):
        basis = np.linalg.qr(matrix @ (matrix.T @ basis))[0]
    projected = matrix.T @ basis
    squares, rotation = np.linalg.eigh((projected.T @ projected).astype(np.float64))
    kept = np.flatnonzero(squares > 1e-6 * squares[-1])[::-1][:dimensions]
    vectors: NDArray[np.float32] = basis @ rotation[:, kept].astype(np.float32)
    return vectors
