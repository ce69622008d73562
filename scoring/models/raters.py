"""What several raters' labels come to, and how far the raters agree."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from veracity.corpus.records import PageType, Verdict

SCALE = tuple(Verdict)
_MIDDLE = SCALE.index(Verdict.UNDETERMINED)


def side_of(verdict: Verdict) -> int:
    """1 for reliable, -1 for unreliable, and 0 for undetermined."""
    step = SCALE.index(verdict)
    return (step < _MIDDLE) - (step > _MIDDLE)


def agreed_verdict(verdicts: Iterable[Verdict | None]) -> Verdict | None:
    """The median, or the more cautious of two middle ones. Raters split evenly between the sides agree on nothing."""
    steps = sorted(SCALE.index(verdict) for verdict in verdicts if verdict)
    if not steps:
        return None
    low, high = steps[(len(steps) - 1) // 2], steps[len(steps) // 2]
    return None if low < _MIDDLE < high else SCALE[high if high <= _MIDDLE else low]


def agreed_type(types: Iterable[PageType | None]) -> PageType | None:
    """The commonest, unless two tie."""
    ranked = Counter(filter(None, types)).most_common(2)
    return ranked[0][0] if len(ranked) == 1 or (ranked and ranked[0][1] > ranked[1][1]) else None


def alpha(ratings: Iterable[Sequence[int]], classes: int, *, ordinal: bool = False) -> float | None:
    """Krippendorff's alpha, from the classes given to each page. It is undefined if only one class is ever used."""
    coincidences = np.zeros((classes, classes))
    for given in ratings:
        if len(given) > 1:
            counts = np.bincount(given, minlength=classes)
            coincidences += (np.outer(counts, counts) - np.diag(counts)) / (len(given) - 1)
    totals = coincidences.sum(axis=0)
    ranks = totals.cumsum() - totals / 2
    distances = np.subtract.outer(ranks, ranks) ** 2 if ordinal else 1 - np.eye(classes)
    by_chance = totals @ distances @ totals
    return float(1 - (totals.sum() - 1) * (coincidences * distances).sum() / by_chance) if by_chance else None
