"""What a page's weightiest sentences add to its verdict, in plain words.

Sentences of one kind are added together under its name. A side on which none is recognised gets one unnamed reason.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.records import Reason
from veracity.scoring.models.reasons import LEAST_WEIGHT, MOST_AGAINST_VERDICT, MOST_FOR_VERDICT
from veracity.scoring.models.wording.kinds import kind_model
from veracity.scoring.models.wording.quotes import quote_of
from veracity.scoring.models.wording.text_terms import Reading

UNNAMED = {1: "Worded like reliable pages", -1: "Worded like unreliable pages"}
FOR_WANT_OF_EVIDENCE = {1: "Little here speaks against it", -1: "Little here speaks for it"}

_ALWAYS_READ, _MOST_READ = 4, 12
"""Sentences on the verdict's side. More are read only until one is recognised."""
_MOST_TRIED = 40
"""Sentences of one side, with those that cannot be quoted."""


def explain(reading: Reading, offset: float, weights: NDArray[np.float64], side: int) -> tuple[Reason, ...]:
    """`weights` are the sentences' log odds, and `side` is 1 for a reliable verdict and -1 for an unreliable one."""
    reasons = _reasons(reading, weights, side, _MOST_READ, 0)
    main = reasons[:1] + [reason for reason in reasons[1:] if abs(reason.weight) >= LEAST_WEIGHT]
    main = main or [Reason(FOR_WANT_OF_EVIDENCE[side], side * abs(_rounded(offset)))]
    return (*main[:MOST_FOR_VERDICT], *_reasons(reading, weights, -side, MOST_AGAINST_VERDICT, LEAST_WEIGHT))


def _reasons(reading: Reading, weights: NDArray[np.float64], side: int, most_read: int, least: float) -> list[Reason]:
    """One side's reasons: what a reader can check, and then the rest, each by weight."""
    read, groups = [], defaultdict(list)
    for weight, quote in islice(_quotable(reading, weights, side, least), most_read):
        read.append((weight, quote))
        if found := kind_model().recognise(quote, side):
            groups[found.kind].append((found.margin, weight, quote))
        if groups and len(read) >= _ALWAYS_READ:
            break
    if not groups:
        return _unnamed(read, weights, side, least)
    totals = {kind: sum(side * weight for _, weight, _ in group) for kind, group in groups.items()}
    ranked = sorted(totals, key=lambda kind: (kind.leads and totals[kind] >= LEAST_WEIGHT, totals[kind]), reverse=True)
    return [Reason(kind.reason, _rounded(side * totals[kind]), max(groups[kind])[2]) for kind in ranked]


def _quotable(reading: Reading, weights: NDArray[np.float64], side: int, least: float) -> Iterator[tuple[float, str]]:
    for number in (-side * weights).argsort(kind="stable")[:_MOST_TRIED].tolist():
        weight = weights.item(number)
        if side * weight <= least:
            return
        if quote := quote_of(reading.text[reading.bounds[number] : reading.bounds[number + 1]]):
            yield weight, quote


def _unnamed(read: list[tuple[float, str]], weights: NDArray[np.float64], side: int, least: float) -> list[Reason]:
    if read:
        weight, quote = read[0]
        return [Reason(UNNAMED[side], _rounded(weight), quote)]
    heaviest = float((side * weights).max(initial=0))
    return [Reason(UNNAMED[side], _rounded(side * heaviest))] if heaviest > least else []


def _rounded(weight: float) -> float:
    return float(f"{weight:.3g}")
