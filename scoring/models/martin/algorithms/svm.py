"""A linear support vector machine, with one class against the rest."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from veracity.scoring.models.arrays import Floats
from veracity.scoring.models.martin.algorithms.methods import Evidence, Examples
from veracity.scoring.models.martin.inputs import Inputs, centre_and_spread, squash, standardise

COSTS = (0.001, 0.01, 0.1)
_FURTHEST = 4.0
"""Standard deviations. A page cannot buy a verdict by repeating one word."""


@dataclass(frozen=True, slots=True)
class Svm:
    centre: Floats
    spread: Floats
    weights: Floats
    """By column and class."""
    offsets: Floats

    @classmethod
    def fit(cls, examples: Examples, cost: float) -> Self:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import LinearSVC

        centre, spread = centre_and_spread(squash(examples.inputs.values))
        weights, offsets = np.zeros((len(centre), examples.class_count)), np.full(examples.class_count, -1.0)
        present = np.unique(examples.classes)
        if len(present) > 1:
            machine = LinearSVC(C=cost, dual=False, tol=0.01, intercept_scaling=10)
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                machine.fit(_scaled(examples.inputs, centre, spread), examples.classes)
            signs = np.array([-1, 1]) if len(present) == 2 else 1
            weights[:, present], offsets[present] = machine.coef_.T * signs, machine.intercept_ * signs
        return cls(centre, spread, weights, offsets)

    def scores(self, inputs: Inputs) -> Floats:
        return _scaled(inputs, self.centre, self.spread) @ self.weights + self.offsets

    def contributions(self, page: Inputs) -> Iterable[tuple[Evidence, float]]:
        return enumerate((_scaled(page, self.centre, self.spread)[0] * np.diff(self.weights).ravel()).tolist())


def _scaled(inputs: Inputs, centre: Floats, spread: Floats) -> Floats:
    return standardise(squash(inputs.values), centre, spread).clip(-_FURTHEST, _FURTHEST)
