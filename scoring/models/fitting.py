"""What the training of every kind of model shares: how many labels it needs, folds by site, and calibration."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.errors import VeracityError
from veracity.scoring.models.arrays import Floats, Mask, log_softmax

FEWEST_PAGES, FEWEST_A_CLASS = 20, 5


def shortage_of(labels: Iterable[str]) -> str | None:
    """Why these labels are too few to learn from, if they are."""
    counts = Counter(labels)
    if counts.total() >= FEWEST_PAGES and sum(count >= FEWEST_A_CLASS for count in counts.values()) >= 2:
        return None
    present = ", ".join(f"{count} {name}" for name, count in counts.most_common()) or "none"
    return f"needs {FEWEST_PAGES} labelled pages, with {FEWEST_A_CLASS} in each of two classes, and has {present}"


def learnable(sides: Sequence[str], types: Sequence[str]) -> tuple[bool, bool]:
    """Whether reliability can be learnt, and whether types can. Too few types are passed over, but not verdicts."""
    no_side, no_type = shortage_of(sides), shortage_of(types)
    if no_side and (sides or not types):
        raise VeracityError(f"learning reliability {no_side}")
    if no_side and no_type:
        raise VeracityError(f"learning page types {no_type}")
    return not no_side, not no_type


def site_folds(sites: NDArray[Any], folds: int) -> list[Mask]:
    """For each fold, which pages it holds. There must be two sites or more."""
    from sklearn.model_selection import GroupKFold

    names, site_of = np.unique(sites, return_inverse=True)
    # Of sites of one size, the first by name is dealt out first.
    splits = GroupKFold(min(folds, len(names))).split(sites, groups=-site_of)
    return [np.isin(np.arange(len(sites)), held_out) for _, held_out in splits]


def inner_folds(sites: NDArray[np.str_], folds: int, is_labelled: Mask | slice = np.s_[:]) -> list[Mask]:
    """By site, or by page where too few sites have labels."""
    return site_folds(sites if len(set(sites[is_labelled])) >= folds else np.arange(len(sites)), folds)


def calibrate(
    scores: Floats, offsets: Floats, aims: Floats, least_slope: float, ties: Floats | None = None
) -> tuple[Floats, float]:
    """Platt scaling: the slopes, then the offsets, that bring the classes' odds nearest to `aims`, and the mean loss.

    `scores` and `offsets` say by page, class and term how much the term adds. Each row of `ties` is a sum of terms to
    keep near zero. scikit-learn has no such bound, which keeps poor scores from being turned upside down.
    """
    from scipy.optimize import minimize

    design = np.concatenate([scores, offsets], axis=2).reshape(aims.size, -1)
    penalty = np.zeros((design.shape[1],) * 2) if ties is None else ties.T @ ties

    def loss(terms: Floats) -> tuple[float, Floats]:
        logs, pull = log_softmax((design @ terms).reshape(aims.shape)), penalty @ terms
        cost, gradient = terms @ pull / 2 - np.vdot(aims, logs), (np.exp(logs) - aims).ravel() @ design + pull
        return float(cost) / len(aims), gradient / len(aims)

    slopes = scores.shape[2]
    bounds = [(least_slope, None)] * slopes + [(None, None)] * offsets.shape[2]
    best = minimize(loss, np.arange(len(bounds)) < slopes, jac=True, bounds=bounds, tol=1e-8)
    return best.x, float(best.fun)
