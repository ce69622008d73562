"""How well predictions match labels, with intervals from resampling whole sites."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from veracity.scoring.models.arrays import Floats, Indices, Mask

MEASURES = ("kappa", "precision", "recall", "accuracy", "auc")
_RESAMPLES = 1000
_RESAMPLES_AT_ONCE = 100
_FEWEST_SITES = 5


@dataclass(frozen=True, slots=True)
class Figure:
    """A measure and its 95% interval. None where it is undefined, or there are too few sites for an interval."""

    value: float | None
    low: float | None = None
    high: float | None = None


def confusion(actual: Indices, predicted: Indices, classes: int) -> Indices:
    """A row for each actual class, and a column for each predicted one."""
    return np.bincount(actual * classes + predicted, minlength=classes**2).reshape(classes, classes)


def kappa(matrices: Floats | Indices) -> Floats:
    """Cohen's, for a confusion matrix or a stack of them. NaN if chance alone would agree every time."""
    total = matrices.sum(axis=(-2, -1))
    by_chance = (matrices.sum(axis=-1) * matrices.sum(axis=-2)).sum(axis=-1)
    return _ratio(total * np.trace(matrices, axis1=-2, axis2=-1) - by_chance, total**2 - by_chance)


def measure(
    actual: Indices, predicted: Indices, scores: Floats | None, classes: int, sites: NDArray[np.str_]
) -> dict[str, Figure]:
    """Of two classes, precision, recall and AUC are the second's. Of more, they are means over the actual classes."""
    names, site_of = np.unique(sites, return_inverse=True)
    cells = np.eye(classes**2)[actual * classes + predicted]

    def figures(weights: Floats) -> Floats:
        return _figures(weights, (weights @ cells).reshape(-1, classes, classes), actual, scores)

    (values,) = figures(np.ones((1, len(actual))))
    drawn = np.empty((0, len(MEASURES)))
    if len(names) >= _FEWEST_SITES:
        draws = np.random.default_rng(0).multinomial(len(names), np.full(len(names), 1 / len(names)), _RESAMPLES)
        parts = np.split(draws.astype(np.float64), _RESAMPLES // _RESAMPLES_AT_ONCE)
        drawn = np.vstack([figures(part[:, site_of]) for part in parts])
    return {name: _figure(value, column) for name, value, column in zip(MEASURES, values, drawn.T, strict=True)}


def _figure(value: float, drawn: Floats) -> Figure:
    drawn = drawn[~np.isnan(drawn)]
    if np.isnan(value):
        return Figure(None)
    return Figure(float(value), *(np.percentile(drawn, [2.5, 97.5]).tolist() if len(drawn) else ()))


def _figures(weights: Floats, matrices: Floats, actual: Indices, scores: Floats | None) -> Floats:
    """A row of `MEASURES` for each row of page weights."""
    classes = matrices.shape[-1]
    counted = [1] if classes == 2 else list(range(classes))
    right, had, claimed = np.diagonal(matrices, axis1=1, axis2=2), matrices.sum(axis=2), matrices.sum(axis=1)
    precision = _ratio(right, claimed)
    if classes > 2:
        precision = np.where(had > 0, np.nan_to_num(precision), np.nan)
    areas = np.full_like(had, np.nan)
    if scores is not None:
        for place in counted:
            areas[:, place] = _auc(weights, actual == place, scores[:, place])
    precision, recall, auc = (_mean(values[:, counted]) for values in (precision, _ratio(right, had), areas))
    return np.column_stack([kappa(matrices), precision, recall, right.sum(axis=1) / had.sum(axis=1), auc])


def _auc(weights: Floats, positive: Mask, scores: Floats) -> Floats:
    """The chance that a positive page outscores a negative one, with a tie as half."""
    negatives = np.flatnonzero(~positive)
    negatives = negatives[scores[negatives].argsort()]
    below = np.pad(weights[:, negatives].cumsum(axis=1), ((0, 0), (1, 0)))
    ranked, own = scores[negatives], scores[positive]
    beaten = (below[:, ranked.searchsorted(own, "left")] + below[:, ranked.searchsorted(own, "right")]) / 2
    return _ratio((weights[:, positive] * beaten).sum(axis=1), weights[:, positive].sum(axis=1) * below[:, -1])


def _mean(values: Floats) -> Floats:
    return _ratio(np.nansum(values, axis=1), (~np.isnan(values)).sum(axis=1))


def _ratio(above: Floats, below: Floats) -> Floats:
    ratio: Floats = above / np.where(below == 0, np.nan, below)
    return ratio
