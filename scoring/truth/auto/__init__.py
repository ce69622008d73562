"""The default method. Like TruthFinder it takes turns at judging values and sources, but each turn is a step of
expectation maximisation in a model of how sources err, so its confidence is a probability.

Where sources fall into camps, whichever camp is believed first makes the other look like a ring of copiers that share
mistakes, and so stays believed. The rounds then begin with an opening, in which copying is not searched for again and
the camps are weighed by their records on other attributes. If that overrules a majority against which nothing else
speaks, the rounds are run again from the plain vote.
"""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from veracity.scoring.truth.arrays import Floats, Ints, best_of
from veracity.scoring.truth.auto.copying import CopyFinder
from veracity.scoring.truth.auto.label_model import LabelModel
from veracity.scoring.truth.auto.majority import may_be_right
from veracity.scoring.truth.auto.open_model import OpenModel
from veracity.scoring.truth.estimate import UNKNOWN_SOURCE_WEIGHT, Copying, Estimate, Given, change
from veracity.scoring.truth.graph import Graph

INITIAL_TRUST = 0.7
SHARED_ERROR = 0.1
"""Hard items mislead unrelated sources alike. This correlation keeps a large crowd from seeming certain."""

_FEW_ITEMS = 5.0
_BLIND_SEARCHES = 2
_WARINESS = 3.0
_STAGES = 3
"""Copying is searched for between stages. The second search withdraws what the first took from the opening's bias."""
_STAGE_ROUNDS = 12
_LOWEST_COPY_RATE = 0.4
"""Weaker likeness is common among independent sources that find the same items hard."""
_SETTLED = 5e-4
_TRUST_RANGE = (0.01, 0.9999)


class Model(Protocol):
    """How sources err on one sort of item. `weight` and `checked` have an entry for each vote."""

    def fit(self, trust: Floats, opening: bool) -> None:
        """Set each source's chances from its overall trust and what was last observed."""

    def infer(self, weight: Floats) -> Floats:
        """Judge the values: each fact's probability."""

    def observe(self, checked: Floats) -> Floats:
        """Count how sources fared against the last judgement, and return each one's right claims."""

    def expectation(self) -> Floats:
        """The chance of each vote, had its source been independent."""

    def conclude(self, weight: Floats, shared_error: float) -> tuple[Floats, Floats, Floats]:
        """Each fact's score and confidence, and what each vote adds."""


@dataclass(frozen=True)
class _Part:
    model: Model
    facts: Ints | slice
    votes: Ints | slice


def estimate(graph: Graph, given: Given) -> Estimate:
    trust = np.clip(np.nan_to_num(given.prior, nan=INITIAL_TRUST), *_TRUST_RANGE)
    if given.fixed:
        return _from_start(graph, given, trust, graph.vote_share, None)
    finder = CopyFinder(graph)
    weight = _blind_weights(graph, finder)
    wary = _from_start(graph, given, trust, weight, finder)
    if not ((weight < graph.vote_share).any() and may_be_right(graph, given, wary.score, trust)):
        return wary
    # The claims fit both explanations. The majority's is chosen, and the confidence is that of the two together.
    plain = _from_start(graph, given, trust, graph.vote_share, finder)
    confidence = (wary.confidence + plain.confidence) / 2
    highest = confidence[best_of(graph.fact_item, given.right, plain.score)]
    return replace(plain, confidence=np.minimum(confidence, highest[graph.fact_item]))


def _from_start(graph: Graph, given: Given, trust: Floats, weight: Floats, finder: CopyFinder | None) -> Estimate:
    """Go on from each source's trust and each vote's weight. Without a finder both are final."""
    parts = _parts(graph, given)
    # A claim that nobody else speaks to says nothing about its source.
    checked = graph.vote_share * ((graph.item_votes > 1.5)[graph.vote_item] | given.settled[graph.vote_fact])
    evidence = graph.by_source(checked)
    copying, changes = Copying(), list[float]()
    shared_error = SHARED_ERROR
    if finder:
        belief = np.zeros(graph.facts)
        has_camps = bool((weight < graph.vote_share).any())
        for stage in range(_STAGES):
            if stage == 1 or len(copying.rate):
                copying = finder.find(_expectation(graph, parts), _LOWEST_COPY_RATE)
                weight = finder.independence(copying)
            for _ in range(min(_STAGE_ROUNDS, given.max_rounds - len(changes))):
                heard = weight if changes else _wary(graph, weight)
                earlier, right = belief.copy(), np.zeros(len(trust))
                for part in parts:
                    part.model.fit(trust, opening=has_camps and stage == 0)
                    belief[part.facts] = part.model.infer(heard[part.votes])
                    right += part.model.observe(checked[part.votes])
                before, trust = trust, _shrunk_trust(right, evidence, given)
                changes.append(change(before, trust))
                if np.abs(belief - earlier).sum() < _SETTLED * graph.items:
                    break
        # A few items cannot show that their sources are independent.
        shared_error += (1 - shared_error) * _FEW_ITEMS / (_FEW_ITEMS + np.count_nonzero(graph.item_votes > 1.5))

    score, confidence, added = np.zeros(graph.facts), np.zeros(graph.facts), np.zeros(len(weight))
    for part in parts:
        part.model.fit(trust, opening=False)
        concluded = part.model.conclude(weight[part.votes], shared_error)
        score[part.facts], confidence[part.facts], added[part.votes] = concluded
    return Estimate(
        score,
        given.pin(confidence),
        trust,
        evidence,
        added,
        tuple(changes),
        shrunk=True,
        independence=weight,
        copying=copying,
    )


def _parts(graph: Graph, given: Given) -> list[_Part]:
    labelled = graph.item_domain >= 0
    parts = []
    for model, wanted in ((LabelModel, labelled), (OpenModel, ~labelled)):
        if wanted.all():
            parts.append(_Part(model(graph, given), slice(None), slice(None)))
        elif wanted.any():
            items, facts, votes = map(np.flatnonzero, (wanted, wanted[graph.fact_item], wanted[graph.vote_item]))
            parts.append(_Part(model(graph.only(items, facts, votes), given.only(facts)), facts, votes))
    return parts


def _expectation(graph: Graph, parts: list[_Part]) -> Floats:
    expectation = np.zeros(len(graph.vote_fact))
    for part in parts:
        expectation[part.votes] = part.model.expectation()
    return expectation


def _blind_weights(graph: Graph, finder: CopyFinder) -> Floats:
    """Discount sources that agree more than the crowd does, before any value is believed.

    A ring of copiers would otherwise win the first round, and its mistakes would never show as mistakes.
    """
    weight = graph.vote_share
    for _ in range(_BLIND_SEARCHES):
        votes = graph.by_fact(_wary(graph, weight))
        share = (votes + 0.5) / (graph.by_item(votes)[graph.fact_item] + 1)
        copying = finder.find(share[graph.vote_fact])
        weight = finder.independence(copying)
        if not len(copying.rate):
            break
    return weight


def _wary(graph: Graph, weight: Floats) -> Floats:
    """While no source has a record, only numbers count, and the remains of a large ring's votes would add up."""
    return graph.vote_share * (weight / graph.vote_share) ** _WARINESS


def _shrunk_trust(right: Floats, evidence: Floats, given: Given) -> Floats:
    """The share of right claims, drawn toward the source's prior or else toward the average source."""
    say = 1 / (evidence + UNKNOWN_SOURCE_WEIGHT)
    average = float((right @ say + INITIAL_TRUST) / (evidence @ say + 1))
    strength = np.where(np.isnan(given.prior), UNKNOWN_SOURCE_WEIGHT, given.prior_weight)
    trust: Floats = (right + strength * np.nan_to_num(given.prior, nan=average)) / (evidence + strength)
    return trust.clip(*_TRUST_RANGE)
