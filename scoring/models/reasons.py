"""Which of the contributions to a verdict are given as its reasons."""

from collections.abc import Iterable
from typing import TypeVar

MOST_FOR_VERDICT, MOST_AGAINST_VERDICT = 3, 2
LEAST_WEIGHT = 0.15
"""Log odds. Only the main reason may be smaller."""

_Cause = TypeVar("_Cause")


def largest(
    parts: Iterable[tuple[_Cause, float]], side: int, least_main: float = 0
) -> tuple[list[tuple[_Cause, float]], list[tuple[_Cause, float]]]:
    """Those for the verdict and those against it. `side` is 1 for a reliable verdict and -1 for an unreliable one."""
    ranked = sorted(parts, key=lambda part: -side * part[1])
    supporting = [part for part in ranked[:1] if side * part[1] > least_main]
    supporting += [part for part in ranked[1:MOST_FOR_VERDICT] if side * part[1] >= LEAST_WEIGHT]
    return supporting, [part for part in ranked[::-1][:MOST_AGAINST_VERDICT] if -side * part[1] >= LEAST_WEIGHT]
