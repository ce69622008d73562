"""The arithmetic of training: TF-IDF matrices and ridge regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from veracity.scoring.models.arrays import Indices
from veracity.scoring.models.wording.terms import Bag, Floats, Keys, TermWeights, term_values

Matrix = Any
"""A SciPy sparse array, with a row for each page."""

_TOLERANCE = 1e-4
"""At 1e-3, the weights that tell a page's subject are still 4% from the exact ones."""


@dataclass(frozen=True, slots=True)
class Vectors:
    """Pages as TF-IDF vectors of unit length, exactly as `TermWeights.values` finds them."""

    keys: Keys
    rarity: Floats
    matrix: Matrix

    def weighted(self, weights: Floats) -> TermWeights:
        return TermWeights(self.keys, self.rarity, np.ascontiguousarray(weights, np.float32))


@dataclass(frozen=True, slots=True)
class Counts:
    keys: Keys
    matrix: Matrix

    @classmethod
    def of(cls, bags: Sequence[Bag]) -> Self:
        keys, columns = np.unique(np.concatenate([bag.keys for bag in bags]), return_inverse=True)
        offsets = np.cumsum([0, *(len(bag.keys) for bag in bags)])
        counts = np.concatenate([bag.counts for bag in bags], dtype=np.int32)
        layout = (counts, columns.astype(np.int32), offsets.astype(np.int32))
        return cls(keys, sparse.csr_array(layout, (len(bags), len(keys))))

    def vectors(self, rows: Indices, emphasis: Floats | None = None, fixed: Floats | None = None) -> Vectors:
        """The vocabulary, and each term's rarity, come from the given rows alone.

        `emphasis` scales each key's rarity, and `fixed` replaces it where it is not zero.
        """
        counts = self.matrix[rows]
        pages_with = np.bincount(counts.indices, minlength=len(self.keys))
        rarity = (1 + np.log(len(rows) / pages_with.clip(1))).astype(np.float32)
        if emphasis is not None:
            rarity *= emphasis
        if fixed is not None:
            rarity = np.where(fixed > 0, fixed, rarity)
        kept = np.flatnonzero(pages_with >= _fewest_pages(len(rows)))
        counts, rarity = counts[:, kept], rarity[kept]
        values = term_values(counts.data, rarity[counts.indices])
        row_of = np.arange(len(rows)).repeat(np.diff(counts.indptr))
        values /= np.sqrt(np.bincount(row_of, values**2))[row_of]
        return Vectors(self.keys[kept], rarity, sparse.csr_array((values, counts.indices, counts.indptr), counts.shape))


def _fewest_pages(pages: int) -> int:
    """How many pages must have a term for it to be kept."""
    return 2 if pages < 2_000 else 3 if pages < 10_000 else 4


def side_by_side(blocks: Sequence[Matrix]) -> Matrix:
    return sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr", dtype=np.float32)


def ridge(matrix: Matrix, targets: NDArray[Any], importance: NDArray[Any], penalty: float) -> Floats:
    """Weights for each column of `targets`. No intercept is added."""
    from sklearn.linear_model import ridge_regression

    weights: Floats = ridge_regression(
        matrix, targets.astype(np.float32), penalty, sample_weight=importance, solver="sparse_cg", tol=_TOLERANCE
    )
    return weights.T


def ridge_with_offset(
    matrix: Matrix, targets: NDArray[Any], importance: NDArray[Any], penalty: float
) -> tuple[Floats, Floats]:
    weights = ridge(side_by_side([matrix, np.ones((len(targets), 1))]), targets, importance, penalty)
    return weights[:-1], weights[-1]
