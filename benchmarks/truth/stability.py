"""How far the default method's accuracy moves when the claims or its own constants do."""

from collections.abc import Iterator
from unittest.mock import patch

import numpy as np

from benchmarks.truth.sets import MarkedSet
from veracity.scoring.truth import Method, auto, nearness
from veracity.scoring.truth.auto import copying, label_model, majority, open_model, spread

Trial = tuple[str, float, float]
"""What was changed, the default method's accuracy, and voting's."""

_DRAWS = 5
_LARGEST_SOURCES = 40


def without_a_tenth(claims: MarkedSet) -> Iterator[Trial]:
    for seed in range(_DRAWS):
        removed = np.random.default_rng(seed).random(len(claims.graph.vote_fact)) < 0.1
        yield _trial(f"seed {seed}", claims.without(removed))


def without_a_source(claims: MarkedSet) -> Iterator[Trial]:
    graph = claims.graph
    for source in np.argsort(-graph.source_votes, kind="stable")[:_LARGEST_SOURCES]:
        yield _trial(graph.sources[source], claims.without(graph.vote_source == source))


def with_a_constant_moved(claims: MarkedSet) -> Iterator[Trial]:
    """Each number that the method's modules name, a third lower and a third higher."""
    for module in (auto, copying, label_model, majority, open_model, spread, nearness):
        for name, value in list(vars(module).items()):
            if name.isupper() and name not in ("RINGS", "_TRUST_RANGE"):  # a shape of arrays, and bounds within 0 to 1
                for factor in (2 / 3, 4 / 3):
                    moved = round(value * factor) if isinstance(value, int) else np.multiply(value, factor)
                    with patch.object(module, name, moved):
                        trial = _trial(f"{name} times {factor:.2f}", claims)
                    yield trial


def _trial(change: str, claims: MarkedSet) -> Trial:
    return change, claims.grade(Method.AUTO).accuracy, claims.grade(Method.VOTING).accuracy


CHECKS = (without_a_tenth, without_a_source, with_a_constant_moved)
