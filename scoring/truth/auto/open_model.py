"""How sources err on items whose value could be anything: a number, a time, a list of people, a text.

A claim is exact, lies in one of the rings around the truth, or is far from it. Each source has its own chances of
these outcomes on each attribute (a "cell"). Arrays of chances and counts have one row for each outcome.
"""

import numpy as np

from veracity.scoring.truth.arrays import Floats, Ints, factorise_pairs, total
from veracity.scoring.truth.auto.traits import Traits
from veracity.scoring.truth.estimate import Given
from veracity.scoring.truth.graph import Graph
from veracity.scoring.truth.nearness import RINGS, Nearness
from veracity.scoring.values.kinds import Kind

_SUBJECT_WEIGHT = 20.0
_SOURCE_WEIGHT = 5.0
_COINCIDENCE_WEIGHT = 10.0
_COINCIDENCE = np.array([[0.3], [0.3], [0.15], [0.03]])
"""The chance that two wrong claims in one ring (or both far off) are the same, until the data says otherwise."""
_LEAST_COINCIDENCE = _COINCIDENCE / 30
_PART_RING = 2
_PART_DOUBT = 1.0
_FEW_LISTS = 100
_TINY = 1e-12


class OpenModel:
    def __init__(self, graph: Graph, given: Given) -> None:
        from scipy.sparse import csr_array

        self._graph, self._given = graph, given
        self._nearness, self._traits = Nearness(graph), Traits(graph)
        self._rings = range(1, RINGS + 1 if self._nearness.exists else 1)
        self._errors = [*(ring - 1 for ring in self._rings), RINGS]
        self._source, self._attribute, self._cell = factorise_pairs(graph.vote_source, graph.vote_attribute)
        self._votes = csr_array((graph.vote_share, self._cell, graph.fact_bounds), (graph.facts, len(self._source)))
        outcomes = len(self._errors) + 1
        self._counts = np.zeros((outcomes, len(self._source)))
        self._skill, self._ease = np.ones((outcomes, len(graph.sources))), np.ones((outcomes, len(graph.attributes)))
        self._coincidence = np.repeat(_COINCIDENCE[self._errors], len(graph.attributes), axis=1)
        self._trait_odds = np.zeros(graph.facts)
        self._weight = np.zeros(0)
        self._lists = graph.of_kind(Kind.PEOPLE)

    def fit(self, trust: Floats, final: bool) -> None:
        counts = self._counts
        overall = _shares(counts.sum(1, keepdims=True) + 1)
        self._usual = _shrunk(self._by_attribute(counts), overall, _SUBJECT_WEIGHT)
        errors = _shrunk(self._by_source(counts)[1:], _shares(overall[1:]), _SOURCE_WEIGHT)
        expected = self._skill_and_ease(overall, np.vstack((trust, (1 - trust) * errors)))

        # Judged by itself, each subject would crown its own majority. So a source's record on a subject counts during
        # the rounds only if skill evidently does not carry over between subjects, and otherwise once, at the end.
        carry_over = self._carry_over()
        own = np.clip((1 - carry_over) / 2 if final else -carry_over, 0, 1)
        chances = own * _shrunk(counts, expected, _SUBJECT_WEIGHT) + (1 - own) * expected
        chances[1:] *= self._coincidence[:, self._attribute]
        for row in reversed(range(len(chances) - 1)):  # a nearer value is never less likely than a farther one
            np.maximum(chances[row], chances[row + 1], out=chances[row])
        self._density = chances

    def _skill_and_ease(self, overall: Floats, of_source: Floats) -> Floats:
        """Each cell's chances as skill times ease, so that no source looks poor for taking on hard attributes."""

        def chances() -> Floats:
            return _shares(overall * self._skill[:, self._source] * self._ease[:, self._attribute])

        claims = self._counts.sum(0)
        predicted = self._by_attribute(chances() * claims)
        self._ease *= self._usual / _shrunk(predicted, _shares(overall * self._ease), _SUBJECT_WEIGHT)
        predicted = self._by_source(chances() * claims)
        self._skill *= of_source / _shrunk(predicted, _shares(overall * self._skill), _SOURCE_WEIGHT)
        return chances()

    def _carry_over(self) -> float:
        """The correlation between a source's accuracy on one attribute and on its others."""
        claims = self._counts.sum(0)
        lead = (self._counts[0] - claims * self._usual[0, self._attribute]) / (claims + _SUBJECT_WEIGHT)
        say = claims / (claims + _SUBJECT_WEIGHT)
        lead_elsewhere, say_elsewhere = (np.bincount(self._source, x)[self._source] - x for x in (lead, say))
        covariance = lead @ lead_elsewhere / (say @ say_elsewhere + _TINY)
        return float(covariance / (lead @ lead / (say @ say + _TINY) + _TINY))

    def infer(self, weight: Floats) -> Floats:
        posterior = self._given.pin(self._posterior(self._score(weight), np.ones(self._graph.items)))
        near = [posterior, *(np.maximum(self._nearness.behind(posterior, ring), 0) for ring in self._rings)]
        self._outcomes = [*near, np.maximum(1 - np.sum(near, axis=0), _TINY)]
        if weight is not self._weight:
            self._weight, self._pairs = weight, self._wrong_pairs(weight)
        return posterior

    def _score(self, weight: Floats) -> Floats:
        """How much likelier each fact makes its item's claims than a value that nobody came near, as a logarithm."""
        self._votes.data = weight
        lift = np.log(self._density[:-1] / self._density[-1])
        score: Floats = self._trait_odds + self._votes @ lift[0]
        for ring in self._rings:
            score += self._nearness.around(self._votes @ lift[ring], ring)
        if len(self._lists) and self._nearness.exists:
            score[self._lists] -= self._doubt_of_parts(weight)
        return score

    def _doubt_of_parts(self, weight: Floats) -> Floats:
        """Sources often drop people from a list, and seldom agree on invented ones.

        A large table teaches this by itself. In a small one a majority of short lists would teach the reverse, so it is
        a prior that fades as the lists grow in number.
        """
        fuller = self._nearness.behind(self._graph.by_fact(weight), _PART_RING)[self._lists]
        return _PART_DOUBT * np.clip(fuller, 0, 3) ** 2 / (1 + (len(self._lists) / _FEW_LISTS) ** 2)

    def _posterior(self, score: Floats, temper: Floats) -> Floats:
        graph = self._graph
        # The truth may be a value that nobody states. The rarer coincidences are, the more such values there are.
        unstated = np.log(np.maximum(1 / self._coincidence[-1] - 1, 0.1))[graph.item_attribute]
        top = np.maximum(np.maximum.reduceat(score, graph.item_bounds[:-1]), unstated)
        odds: Floats = np.exp((score - top[graph.fact_item]) * temper[graph.fact_item])
        odds /= (graph.by_item(odds) + np.exp((unstated - top) * temper))[graph.fact_item]
        return odds

    def observe(self, checked: Floats) -> Floats:
        graph, posterior = self._graph, self._outcomes[0]
        self._votes.data = checked
        self._counts = np.array([self._votes.T @ outcome for outcome in self._outcomes])
        self._trait_odds = self._traits.log_odds(posterior)
        for row, (error, counted) in enumerate(zip(self._errors, self._pairs, strict=True)):
            same, every = (total(graph.fact_attribute, posterior * x, len(graph.attributes)) for x in counted)
            pooled = (same.sum() + _COINCIDENCE_WEIGHT * _COINCIDENCE[error]) / (every.sum() + _COINCIDENCE_WEIGHT)
            found = (same + _COINCIDENCE_WEIGHT * pooled) / (every + _COINCIDENCE_WEIGHT)
            self._coincidence[row] = np.minimum(found + _LEAST_COINCIDENCE[error], 1)
        # A ring holds fewer values than all that lies beyond it, so claims coincide there at least as often.
        np.maximum(self._coincidence, self._coincidence[-1], out=self._coincidence)
        return total(self._source, self._counts[0], len(graph.sources))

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

    def conclude(self, weight: Floats, temper: Floats) -> tuple[Floats, Floats, Floats]:
        graph, score = self._graph, self._score(weight)
        confidence = posterior = self._posterior(score, temper)
        if self._nearness.exists and self._counts.any():
            # Where sources seldom agree to the last digit, a value counts as right if the truth is very near it.
            exact, near = self._usual[:2, graph.fact_attribute]
            confidence = np.minimum(posterior + near / (exact + near) * self._nearness.closest(posterior), 1)
            score += np.log((confidence + 1e-6) / (posterior + 1e-6)) / temper[graph.fact_item]
        confidence = confidence / (1 + self._unstated_nearby(posterior, weight))[graph.fact_item]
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
