"""What the learners share: how they are taught, and how they answer."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from veracity.scoring.models.arrays import Floats, Indices, Mask
from veracity.scoring.models.martin.inputs import Inputs

Evidence = int | str
"""A column's place among the chosen ones, or a statement."""


@dataclass(frozen=True, slots=True)
class Examples:
    inputs: Inputs
    classes: Indices
    class_count: int
    """Some of the classes may have no page."""
    sites: NDArray[np.str_]
    types: Indices
    """Each page's labelled type, or a negative number."""

    def rows(self, chosen: Mask) -> Self:
        parts = self.classes[chosen], self.class_count, self.sites[chosen], self.types[chosen]
        return type(self)(self.inputs.rows(chosen), *parts)

    def columns(self, chosen: Indices) -> Self:
        return replace(self, inputs=self.inputs.columns(chosen))

    @property
    def one_hot(self) -> Floats:
        return np.eye(self.class_count)[self.classes]


class Method(Protocol):
    """A fitted learner. It is a dataclass of arrays, and those are what its file holds."""

    def scores(self, inputs: Inputs) -> Floats:
        """A score for each page and class. Higher means likelier."""

    def contributions(self, page: Inputs) -> Iterable[tuple[Evidence, float]]:
        """For one page and two classes: what makes up the second class's lead, but for a constant."""
