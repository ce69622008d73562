"""How sources err on items whose value could be anything: a number, a time, a list of people, a text.

A claim is exact, lies in one of the rings around the truth, or is far from it. Each source has its own chances of
these outcomes on each attribute (a "cell"). Arrays of chances and counts have one row for each outcome.
"""

import numpy as np

from veracity.scoring.truth.arrays import Flags, Floats, Ints, factorise_pairs, total
from veracity.scoring.truth.auto.copying import tempering
from veracity.scoring.truth.estimate import Given
from veracity.scoring.truth.graph import Graph
from veracity.scoring.truth.nearness import RINGS, Nearness

_SUBJECT_WEIGHT = 20.0
_SOURCE_WEIGHT = 5.0
_TRUST_WEIGHT = 100.0
"""Beside a source's record on other attributes, its overall trust counts as this many claims."""
_OPENING_EMPHASIS = 1.3
"""The opening scales votes by this power of trust, so that a few good sources can outweigh many middling ones."""
_COINCIDENCE_WEIGHT = 10.0
_COINCIDENCE = np.array([[0.3], [0.3], [0.15], [0.03]])
"""The chance that two wrong claims in one ring (or both far off) are the same, until the data says otherwise."""
_LEAST_COINCIDENCE = _COINCIDENCE / 30
_VOTE_PULL = 0.5
_VOTE_SHARE = 0.1
"""The chance that the model misjudges an item's sources altogether, so that one is as good as another."""
_TINY = 1e-12


class OpenModel:
    def __init__(self, graph: Graph, given: Given) -> None:
        from scipy.sparse import csr_array

        self._graph, self._given = graph, given
        self._nearness = Nearness(graph)
        self._rings = range(1, RINGS + 1 if self._nearness.exists else 1)
        self._errors = [*(ring - 1 for ring in self._rings), RINGS]
        self._source, self._attribute, self._cell = factorise_pairs(graph.vote_source, graph.vote_attribute)
        self._votes = csr_array((graph.vote_share, self._cell, graph.fact_bounds), (graph.facts, len(self._source)))
        self._counts = np.zeros((len(self._errors) + 1, len(self._source)))
        self._coincidence = np.repeat(_COINCIDENCE[self._errors], len(graph.attributes), axis=1)
        self._place = np.zeros(graph.facts)
        self._weight = np.zeros(0)

    def fit(self, trust: Floats, opening: bool) -> None:
        counts = self._counts
        overall = _shares(counts.sum(1, keepdims=True) + 1)
        self._usual = _shrunk(self._by_attribute(counts), overall, _SUBJECT_WEIGHT)

        # Judged by itself, each attribute would crown its own majority. So a source is judged by how it does on the
        # other attributes, against what is usual there. The opening also takes all attributes to be equally hard, and
        # heeds a source's record on the attribute itself only if skill evidently does not carry over.
        usual = overall if opening else self._usual[:, self._attribute]
        errors = _shrunk(self._by_source(counts)[1:], _shares(overall[1:]), _SOURCE_WEIGHT)
        trusted = np.vstack((trust, (1 - trust) * errors))[:, self._source]
        found = self._elsewhere(counts) + _TRUST_WEIGHT * trusted
        expected = _shares(usual * found / (self._elsewhere(usual * counts.sum(0)) + _TRUST_WEIGHT * overall))
        carry_over = self._carry_over()
        own = np.clip(-carry_over if opening else (1 - carry_over) / 2, 0, 1)
        chances = own * _shrunk(counts, expected, _SUBJECT_WEIGHT) + (1 - own) * expected
        chances[1:] *= self._coincidence[:, self._attribute]
        for row in reversed(range(len(chances) - 1)):  # a nearer value is never less likely than a farther one
            np.maximum(chances[row], chances[row + 1], out=chances[row])
        self._density = chances
        self._emphasis = (trust[self._source] / trust.max()) ** _OPENING_EMPHASIS if opening else 1.0

    def _carry_over(self) -> float:
        """The correlation between a source's accuracy on one attribute and on its others."""
        claims = self._counts.sum(0)
        lead = (self._counts[0] - claims * self._usual[0, self._attribute]) / (claims + _SUBJECT_WEIGHT)
        say = claims / (claims + _SUBJECT_WEIGHT)
        lead_elsewhere, say_elsewhere = self._elsewhere(np.array([lead, say]))
        covariance = lead @ lead_elsewhere / (say @ say_elsewhere + _TINY)
        return float(covariance / (lead @ lead / (say @ say + _TINY) + _TINY))

    def infer(self, weight: Floats) -> Floats:
        posterior = self._given.pin(self._posterior(self._score(weight), np.ones(self._graph.items))[0])
        near = [posterior, *(np.maximum(self._nearness.behind(posterior, ring), 0) for ring in self._rings)]
        self._outcomes = [*near, np.maximum(1 - np.sum(near, axis=0), _TINY)]
        if weight is not self._weight:
            self._weight, self._pairs = weight, self._wrong_pairs(weight)
        return posterior

    def _score(self, weight: Floats) -> Floats:
        """How much likelier each fact makes its item's claims than a value that nobody came near, as a logarithm."""
        self._votes.data = weight
        lift = self._emphasis * np.log(self._density[:-1] / self._density[-1])
        score: Floats = self._place + self._votes @ lift[0]
        for ring in self._rings:
            score += self._nearness.around(self._votes @ lift[ring], ring)
        return score

    def _posterior(self, score: Floats, temper: Floats) -> tuple[Floats, Floats]:
        """Each fact's probability, and for each item the score that a probability of 1 would stand for."""
        graph = self._graph
        # The truth may be a value that nobody states. The rarer coincidences are, the more such values there are.
        unstated = np.log(np.maximum(1 / self._coincidence[-1] - 1, 0.1))[graph.item_attribute]
        top = np.maximum(np.maximum.reduceat(score, graph.item_bounds[:-1]), unstated)
        odds = np.exp((score - top[graph.fact_item]) * temper[graph.fact_item])
        every = graph.by_item(odds) + np.exp((unstated - top) * temper)
        return odds / every[graph.fact_item], top + np.log(every) / temper

    def observe(self, checked: Floats) -> Floats:
        graph, posterior = self._graph, self._outcomes[0]
        self._votes.data = checked
        self._counts = np.array([self._votes.T @ outcome for outcome in self._outcomes])
        if self._nearness.end.any():
            self._place = self._place_odds(posterior)
        for row, (error, counted) in enumerate(zip(self._errors, self._pairs, strict=True)):
            same, every = (total(graph.fact_attribute, posterior * x, len(graph.attributes)) for x in counted)
            pooled = (same.sum() + _COINCIDENCE_WEIGHT * _COINCIDENCE[error]) / (every.sum() + _COINCIDENCE_WEIGHT)
            found = (same + _COINCIDENCE_WEIGHT * pooled) / (every + _COINCIDENCE_WEIGHT)
            self._coincidence[row] = np.minimum(found + _LEAST_COINCIDENCE[error], 1)
        # A ring holds fewer values than all that lies beyond it, so claims coincide there at least as often.
        np.maximum(self._coincidence, self._coincidence[-1], out=self._coincidence)
        return total(self._source, self._counts[0], len(graph.sources))

    def _place_odds(self, posterior: Floats) -> Floats:
        """Each number's log odds from its place among its rivals: errors may lie mostly to one side, or to both."""
        graph, end, item = self._graph, self._nearness.end, self._graph.fact_item
        middle = (end == 0) & (graph.by_item(np.abs(end)) > 0)[item]
        by_lot = (graph.by_item(posterior) / np.diff(graph.item_bounds))[item]

        def count(chances: Floats, place: Flags) -> Floats:
            return total(graph.fact_attribute, chances * place, len(graph.attributes)) + _SUBJECT_WEIGHT

        skew = np.log(count(posterior, end > 0) / count(posterior, end < 0)) / 2
        inner, outer = (np.log(count(posterior, place) / count(by_lot, place)) for place in (middle, end != 0))
        central = (inner - outer)[graph.fact_attribute] * middle
        central -= np.maximum.reduceat(central, graph.item_bounds[:-1])[item]
        return np.asarray(skew[graph.fact_attribute] * end + central)

    def _wrong_pairs(self, weight: Floats) -> list[tuple[Floats, Floats]]:
        """For each kind of error and each fact as the truth: the pairs of wrong votes that agree, and all pairs."""
        graph = self._graph
        votes, squares = graph.by_fact(weight), graph.by_fact(weight**2)
        columns = (votes, squares, votes**2 - squares)
        rings = [[self._nearness.around(column, ring) for column in columns] for ring in self._rings]
        far = [graph.by_item(c)[graph.fact_item] - c - sum(ring[i] for ring in rings) for i, c in enumerate(columns)]
        return [(np.maximum(same, 0), np.maximum(count**2 - own, 0)) for count, own, same in (*rings, far)]

    def expectation(self) -> Floats:
        inverse = np.zeros(len(self._cell))
        for outcome, density in zip(self._outcomes, self._density, strict=True):
            inverse += outcome[self._graph.vote_fact] / density[self._cell]
        return 1 / inverse

    def conclude(self, weight: Floats, shared_error: float) -> tuple[Floats, Floats, Floats]:
        graph, item = self._graph, self._graph.fact_item
        temper = tempering(graph, weight, shared_error)
        posterior, certain = self._posterior(self._score(weight), temper)

        def rescaled(odds: Floats) -> Floats:
            return odds * (graph.by_item(posterior) / (graph.by_item(odds) + _TINY))[item]

        # The discounts may be mistaken, so a close call goes to the value that more sources state.
        leaning = rescaled(posterior * graph.fact_votes**_VOTE_PULL)
        confidence = (1 - _VOTE_SHARE) * leaning + _VOTE_SHARE * rescaled(graph.by_fact(weight))
        if self._nearness.exists and self._counts.any():
            # Where sources seldom agree to the last digit, a value counts as right if the truth is very near it.
            exact, near = self._usual[:2, graph.fact_attribute]
            confidence = np.minimum(confidence + near / (exact + near) * self._nearness.closest(confidence), 1)
        score = certain[item] + np.log(confidence + _TINY) / temper[item]
        confidence /= (1 + self._unstated_nearby(posterior, weight))[item]
        return score, confidence, weight * np.log(self._density[0] / self._density[-1])[self._cell]

    def _unstated_nearby(self, posterior: Floats, weight: Floats) -> Floats:
        """For each item, the odds that the truth is unstated, but near a stated value that has no neighbours."""
        graph, odds = self._graph, np.zeros(self._graph.facts)
        self._votes.data = weight
        for ring in self._rings:
            room = -np.log(self._coincidence[ring - 1])[graph.fact_attribute]
            all_just_off = self._votes @ np.log(self._density[ring] / self._density[0]) + room
            odds += np.exp(all_just_off)
        alone = self._nearness.similar(np.ones(graph.facts)) == 0
        return graph.by_item(posterior * odds * alone)

    def _elsewhere(self, rows: Floats) -> Floats:
        """For each cell, the sum over its source's other cells."""
        return self._by_source(rows)[:, self._source] - rows

    def _by_source(self, rows: Floats) -> Floats:
        return _totals(self._source, rows, len(self._graph.sources))

    def _by_attribute(self, rows: Floats) -> Floats:
        return _totals(self._attribute, rows, len(self._graph.attributes))


def _totals(groups: Ints, rows: Floats, size: int) -> Floats:
    return np.array([total(groups, row, size) for row in rows])


def _shares(counts: Floats) -> Floats:
    return np.asarray(counts / counts.sum(0))


def _shrunk(counts: Floats, toward: Floats, weight: float) -> Floats:
    return _shares(counts + weight * toward)
