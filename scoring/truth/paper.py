"""TruthFinder and its baseline, as in Yin, Han and Yu, "Truth Discovery with Multiple Conflicting Information
Providers on the Web" (KDD 2007). Numbers in brackets are the paper's equations.
"""

from collections.abc import Callable

import numpy as np

from veracity.corpus.errors import VeracityError
from veracity.scoring.truth.arrays import Floats, total
from veracity.scoring.truth.estimate import SUREST, Estimate, Given, change
from veracity.scoring.truth.graph import Graph
from veracity.scoring.truth.nearness import Nearness, rival_pairs

Implication = Callable[[str, str], float]
"""How far the first value, if true, speaks for (up to 1) or against (down to -1) the second."""

INITIAL_TRUST = 0.9
RHO = 0.5
GAMMA = 0.3
BASE_SIMILARITY = 0.5
DELTA = 1e-5


def voting(graph: Graph, given: Given) -> Estimate:
    confidence = given.pin(graph.fact_votes / graph.item_votes[graph.fact_item])
    trust = np.nan_to_num(given.prior, nan=0.5) if given.fixed else _mean_confidence(graph, confidence)
    return Estimate(graph.fact_votes, confidence, trust, graph.source_votes, graph.vote_share)


def truthfinder(graph: Graph, given: Given, implication: Implication | None = None) -> Estimate:
    implied = _custom_implication(graph, implication) if implication else _default_implication(graph)
    trust = np.nan_to_num(given.prior, nan=INITIAL_TRUST)
    changes: list[float] = []
    for _ in range(given.max_rounds):
        weight = -np.log1p(-np.minimum(trust, SUREST))[graph.vote_source] * graph.vote_share  # (3)
        score = graph.by_fact(weight)  # (5)
        adjusted = score + RHO * implied(score)  # (6)
        confidence = given.pin(0.5 + 0.5 * np.tanh(GAMMA * adjusted / 2))  # (8), in a form that cannot overflow
        if given.fixed:
            break
        before, trust = trust, _mean_confidence(graph, confidence)
        changes.append(change(before, trust))
        if changes[-1] < DELTA:
            break
    return Estimate(adjusted, confidence, trust, graph.source_votes, weight, tuple(changes))


def _mean_confidence(graph: Graph, confidence: Floats) -> Floats:
    return graph.by_source(confidence[graph.vote_fact] * graph.vote_share) / graph.source_votes  # (1)


def _default_implication(graph: Graph) -> Callable[[Floats], Floats]:
    """Similarity less the base. Most rivals have none, so the base is taken from their sum, not pair by pair."""
    nearness = Nearness(graph)

    def implied(score: Floats) -> Floats:
        against = BASE_SIMILARITY * (graph.by_item(score)[graph.fact_item] - score)
        return nearness.similar(score) - against if nearness.exists else -against

    return implied


def _custom_implication(graph: Graph, implication: Implication) -> Callable[[Floats], Floats]:
    pairs = list(rival_pairs(graph, np.arange(graph.facts)))
    values = [graph.value(fact) for fact in range(graph.facts)]
    strength = np.array([implication(values[one], values[other]) for one, other in pairs], np.float64)
    if not (np.abs(strength) <= 1).all():
        raise VeracityError("an implication must be between -1 and 1")
    origin, target = np.array(pairs, np.int64).reshape(-1, 2).T
    return lambda score: total(target, score[origin] * strength, graph.facts)
