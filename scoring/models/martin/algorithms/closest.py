"""N-closest: the labelled pages nearest in the semantic space vote, each with its cosine."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from veracity.scoring.models.arrays import Floats, Indices
from veracity.scoring.models.martin.algorithms.methods import Evidence, Examples
from veracity.scoring.models.martin.inputs import Inputs

RADII = (1, 3, 5, 10, 20)
CLOSE_TO = "Close in meaning to a page labelled"


@dataclass(frozen=True, slots=True)
class Closest:
    vectors: Floats
    one_hot: Floats
    urls: NDArray[np.str_]
    radius: Indices

    @classmethod
    def fit(cls, examples: Examples, radius: int) -> Self:
        inputs = examples.inputs
        return cls(inputs.vectors, examples.one_hot, inputs.urls, np.array(min(radius, len(inputs))))

    def scores(self, inputs: Inputs) -> Floats:
        nearest, votes = self._votes(inputs)
        scores: Floats = np.einsum("pn,pnc->pc", votes, self.one_hot[nearest])
        return scores

    def contributions(self, page: Inputs) -> Iterable[tuple[Evidence, float]]:
        (nearest,), (votes,) = self._votes(page)
        for neighbour, vote in zip(nearest.tolist(), votes.tolist(), strict=True):
            side, sign = ("reliable", 1) if self.one_hot[neighbour, 1] else ("unreliable", -1)
            yield f"{CLOSE_TO} {side}: {self.urls[neighbour]}", sign * vote

    def _votes(self, inputs: Inputs) -> tuple[Indices, Floats]:
        """Each page's neighbours, and their shares of its vote."""
        cosines, radius = inputs.vectors @ self.vectors.T, self.radius.item()
        nearest = np.argpartition(-cosines, radius - 1, axis=1)[:, :radius]
        votes = np.take_along_axis(cosines, nearest, axis=1).clip(0).astype(np.float64)
        return nearest, votes / np.maximum(votes.sum(axis=1, keepdims=True), 1e-12)
