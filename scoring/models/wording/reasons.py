"""What a page's weightiest sentences add to its verdict, in plain words.

Sentences of one kind are added together under its name. A side on which none is recognised gets one unnamed reason.
"""

from collections import defaultdict
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.records import Reason
from veracity.scoring.models.reasons import LEAST_WEIGHT, MOST_AGAINST_VERDICT, MOST_FOR_VERDICT
from veracity.scoring.models.wording.kinds import SURE, Kind, kind_model
from veracity.scoring.models.wording.quotes import loose_quote_of, weightiest_quotes
from veracity.scoring.models.wording.text_terms import Reading

UNNAMED = {1: "Worded like reliable pages", -1: "Worded like unreliable pages"}
FOR_WANT_OF_EVIDENCE = {1: "Little here speaks against it", -1: "Little here speaks for it"}

_ALWAYS_READ, _MOST_READ = 4, 12
"""Sentences on the verdict's side. More are read only until the kind of one is sure."""


def explain(reading: Reading, offset: float, weights: NDArray[np.float64], side: int) -> tuple[Reason, ...]:
    """`weights` are the sentences' log odds, and `side` is 1 for a reliable verdict and -1 for an unreliable one."""
    reasons = _reasons(reading, weights, side, is_verdict=True)
    main = reasons[:1] + [reason for reason in reasons[1:] if abs(reason.weight) >= LEAST_WEIGHT]
    main = main or [Reason(FOR_WANT_OF_EVIDENCE[side], side * abs(_rounded(offset)))]
    return (*main[:MOST_FOR_VERDICT], *_reasons(reading, weights, -side, is_verdict=False))


def _reasons(reading: Reading, weights: NDArray[np.float64], side: int, is_verdict: bool) -> list[Reason]:
    """One side's reasons: what a reader can check, and then the rest, each by weight."""
    most_read, least = (_MOST_READ, 0) if is_verdict else (MOST_AGAINST_VERDICT, LEAST_WEIGHT)
    read = []
    totals: defaultdict[Kind, float] = defaultdict(float)
    clearest: dict[Kind, tuple[float, str]] = {}
    for weight, quote in islice(weightiest_quotes(reading, weights, side, least), most_read):
        read.append((weight, quote))
        if found := kind_model().recognise(quote, side):
            totals[found.kind] += abs(weight)
            clearest[found.kind] = max(clearest.get(found.kind, (0.0, "")), (found.odds, quote))
        if len(read) >= _ALWAYS_READ and any(odds >= SURE for odds, _ in clearest.values()):
            break
    named = [kind for kind, (odds, _) in clearest.items() if odds >= SURE]
    if is_verdict and clearest and not named:
        named = [max(clearest, key=clearest.__getitem__)]
    named.sort(key=lambda kind: (kind.leads and totals[kind] >= LEAST_WEIGHT, totals[kind]), reverse=True)
    reasons = [Reason(kind.reason, _rounded(side * totals[kind]), clearest[kind][1]) for kind in named]
    if is_verdict and not read:
        read += islice(weightiest_quotes(reading, weights, side, least, loose_quote_of), 1)
    return reasons or _unnamed(read, weights, side, least)


def _unnamed(read: list[tuple[float, str]], weights: NDArray[np.float64], side: int, least: float) -> list[Reason]:
    if read:
        weight, quote = read[0]
        return [Reason(UNNAMED[side], _rounded(weight), quote)]
    heaviest = float((side * weights).max(initial=0))
    return [Reason(UNNAMED[side], _rounded(side * heaviest))] if heaviest > least else []


def _rounded(weight: float) -> float:
    return float(f"{weight:.3g}")
