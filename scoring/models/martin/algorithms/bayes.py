"""Naive Bayes over each feature's quartiles, since a bell curve fits no count that is mostly zero."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from veracity.scoring.models.arrays import Floats, Indices, log_softmax
from veracity.scoring.models.martin.algorithms.methods import Evidence, Examples
from veracity.scoring.models.martin.inputs import Inputs
from veracity.scoring.models.martin.tasks import TYPES

_QUANTILES = np.array([0.25, 0.5, 0.75])
_UNKNOWN = len(_QUANTILES) + 1
_SMOOTHING = 4.0
"""How many pages, spread as all pages are, each class is taken to have besides its own."""


@dataclass(frozen=True, slots=True)
class NaiveBayes:
    edges: Floats
    weights: Floats
    """By column, bin and class: the log of how much likelier the bin is in the class than in general."""
    priors: Floats

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        values, one_hot = examples.inputs.values, examples.one_hot
        places = _QUANTILES[:, None] * (~np.isnan(values)).sum(axis=0)
        edges = np.nan_to_num(np.take_along_axis(np.sort(values, axis=0), places.astype(np.intp), axis=0))
        bins = _bins(values, edges)
        counts = np.stack([(bins == number).T @ one_hot for number in range(_UNKNOWN)], axis=1)
        in_bin, in_class = counts.sum(axis=2, keepdims=True), counts.sum(axis=1, keepdims=True)
        overall = np.maximum(in_bin, 1) / np.maximum(in_bin.sum(axis=1, keepdims=True), 1)
        weights = np.log((counts / overall + _SMOOTHING) / (in_class + _SMOOTHING)) * (in_bin > 0)
        # A further bin, of no weight, takes unknown values.
        return cls(edges, np.pad(weights, ((0, 0), (0, 1), (0, 0))), np.log(one_hot.sum(axis=0) + 0.5))

    def evidence(self, inputs: Inputs) -> Floats:
        """The weights that apply, by page, column and class."""
        return self.weights[np.arange(len(self.weights)), _bins(inputs.values, self.edges)]

    def scores(self, inputs: Inputs) -> Floats:
        scores: Floats = self.priors + self.evidence(inputs).sum(axis=1)
        return scores

    def contributions(self, page: Inputs) -> Iterable[tuple[Evidence, float]]:
        return enumerate(np.diff(self.evidence(page)[0]).ravel().tolist())


def _bins(values: Floats, edges: Floats) -> Indices:
    return np.where(np.isnan(values), _UNKNOWN, (values > edges[:, None]).sum(axis=0))


@dataclass(frozen=True, slots=True)
class ByType:
    """A voter that tells a page's type by naive Bayes, and goes by how pages of that type were labelled."""

    edges: Floats
    weights: Floats
    priors: Floats
    leanings: Floats
    """By type and class."""

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        typed = examples.rows(examples.types >= 0)
        bayes = NaiveBayes.fit(replace(typed, classes=typed.types, class_count=len(TYPES)))
        overall = (examples.one_hot.sum(axis=0) + 1) / (len(examples.inputs) + examples.class_count)
        counts = np.eye(len(TYPES))[typed.types].T @ typed.one_hot + _SMOOTHING * overall
        return cls(bayes.edges, bayes.weights, bayes.priors, log_softmax(np.log(counts)) - np.log(overall))

    def scores(self, inputs: Inputs) -> Floats:
        return self.leanings[self._types(inputs)]

    def contributions(self, page: Inputs) -> Iterable[tuple[Evidence, float]]:
        (kind,) = self._types(page)
        return [(f"Its features are like those of {TYPES[kind]} pages", np.diff(self.leanings[kind]).item())]

    def _types(self, inputs: Inputs) -> Indices:
        types: Indices = NaiveBayes(self.edges, self.weights, self.priors).scores(inputs).argmax(axis=1)
        return types
