"""Operations on grouped arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def factorise(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys in order, and each key's place among them. Keys are not negative."""
    bound = int(keys.max(initial=0)) + 1
    if bound > 4 * len(keys):
        return np.unique(keys, return_inverse=True)
    present = np.zeros(bound, bool)
    present[keys] = True
    distinct = np.flatnonzero(present)
    if len(distinct) == bound:
        return distinct, keys
    place = np.empty(bound, np.int64)
    place[distinct] = np.arange(len(distinct))
    return distinct, place[keys]


def factorise_pairs(major: Ints, minor: Ints) -> tuple[Ints, Ints, Ints]:
    """The two halves of the distinct pairs in order, and each pair's place among them."""
    width = int(minor.max(initial=0)) + 1
    keys = major * width
    keys += minor
    distinct, place = factorise(keys)
    return *np.divmod(distinct, width), place


def total(groups: Ints, weights: NDArray[Any] | None, size: int) -> Floats:
    return np.bincount(groups, weights, size).astype(np.float64, copy=False)


def bounds(groups: Ints, size: int) -> Ints:
    """Where each group starts once they are in order, and where the last ends."""
    return np.concatenate(([0], np.cumsum(np.bincount(groups, minlength=size))))


def first_of_runs(values: NDArray[Any]) -> Flags:
    first = np.ones(len(values), bool)
    first[1:] = values[1:] != values[:-1]
    return first


def spans(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Ranges laid end to end: for each element, its range's number and its own value."""
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(lengths) + lengths)[owner]


def rank_within(groups: Ints) -> Ints:
    """Each element's place in its run of equal groups."""
    index = np.arange(len(groups))
    return index - np.maximum.accumulate(np.where(first_of_runs(groups), index, 0))


def best_of(groups: Ints, *criteria: NDArray[Any]) -> Ints:
    """The index of each run's largest element. Later criteria break ties, and then the first wins."""
    left = np.arange(len(groups))
    for criterion in criteria:
        first, values = first_of_runs(groups[left]), criterion[left]
        left = left[values == np.maximum.reduceat(values, np.flatnonzero(first))[np.cumsum(first) - 1]]
    return left[first_of_runs(groups[left])]


def quantile_by(groups: Ints, values: Floats, size: int, share: float = 0.5) -> Floats:
    """A quantile (the lower of two) of each group's values; NaN for an empty group."""
    edges = bounds(groups, size)
    counts = np.diff(edges)
    ordered = np.append(values[np.lexsort((values, groups))], np.nan)
    return ordered[np.where(counts > 0, edges[:-1] + ((counts - 1) * share).astype(np.int64), -1)]


def scramble(keys: Ints) -> Ints:
    """A fixed pseudo-random number for each key, for samples that are the same on every run."""
    mixed = (keys.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray(mixed >> np.uint64(33), np.int64)
