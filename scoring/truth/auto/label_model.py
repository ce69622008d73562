"""How sources err on items that take one of a few labels.

Each source has a table of which label it gives for each true one, after Dawid and Skene (1979). So a source that
nearly always says "yes" counts for little when it says "yes", and for much when it says "no".

Arrays have one row for each true label. Their columns are items, or "habits": a source giving one label on one
attribute. Only habits that occur are stored.
"""

import numpy as np

from veracity.scoring.truth.arrays import Floats, Ints, factorise, factorise_pairs, rank_within, total
from veracity.scoring.truth.auto.copying import tempering
from veracity.scoring.truth.auto.spread import measure_spread
from veracity.scoring.truth.estimate import UNKNOWN_SOURCE_WEIGHT, Given
from veracity.scoring.truth.graph import Graph

_LEAN_WEIGHT = 2.5
"""For each wrong label, how many claims it takes to show that a source leans."""
_CROWD_WEIGHT = 10.0
"""For each label, how many claims it takes to show that all sources lean."""
_SUBJECT_WEIGHT = 20.0
_BASE_RATE_WEIGHT = 10.0
_ABOVE_CHANCE = 0.02
_UNSEEN_ERRORS = 6.0
"""An error that most of a crowd shares passes for truth, so errors are this much more correlated than they look."""
_CORRELATION_WEIGHT = 100.0


class LabelModel:
    def __init__(self, graph: Graph, given: Given) -> None:
        from scipy.sparse import csr_array

        self._graph, self._given = graph, given
        _, domain = factorise(graph.item_domain)
        label_domain, _, label = factorise_pairs(domain[graph.fact_item], graph.fact_value)
        self._label = rank_within(label_domain)[label]
        self._domain = np.zeros(len(graph.attributes), np.int64)
        self._domain[graph.item_attribute] = domain
        sizes = np.bincount(label_domain)[self._domain]
        truths = np.arange(sizes.max())[:, None]
        self._possible = truths < sizes
        self._base_rate = self._possible / sizes

        cell_source, cell_attribute, cell = factorise_pairs(graph.vote_source, graph.vote_attribute)
        self._cell, said, self._habit = factorise_pairs(cell, self._label[graph.vote_fact])
        self._source, attribute = cell_source[self._cell], cell_attribute[self._cell]
        self._habit_domain = self._domain[attribute]
        self._table = factorise_pairs(self._source, self._habit_domain)[2]
        self._crowd_entry = factorise_pairs(self._habit_domain, said)[2]
        self._entry = factorise_pairs(self._table, said)[2]
        self._has_subjects = bool(self._table.max() < self._cell.max())
        self._labels, self._right = sizes[attribute], truths == said
        self._wrong = self._possible[:, attribute] & ~self._right
        prior_weight = np.where(np.isnan(given.prior), 0, given.prior_weight)[self._source]
        spread = measure_spread(
            graph, self._label, domain[graph.fact_item], self._table[self._habit], np.bincount(label_domain)
        )
        least = np.maximum(_LEAN_WEIGHT * (self._labels - 1), prior_weight / self._labels)
        self._lean_weight = np.maximum(spread.lean_weight[self._habit_domain], least)
        claims = graph.source_votes[self._source]
        needed = np.maximum(spread.skill_weight[self._habit_domain], UNKNOWN_SOURCE_WEIGHT)
        self._luck = np.where(prior_weight > 0, 0, (needed - UNKNOWN_SOURCE_WEIGHT) / (claims + needed))
        """The share of a source's lead in trust that is put down to chance."""
        self._average: Floats | None = None
        self._ease, self._confusion = np.ones(len(said)), 1 / np.maximum(self._labels - 1, 1)
        self._counts = np.zeros(self._right.shape)
        edges = graph.fact_bounds[graph.item_bounds]
        self._votes = csr_array((graph.vote_share, self._habit, edges), (graph.items, len(said)))

    def fit(self, trust: Floats, opening: bool) -> None:
        trusted = trust[self._source]
        if self._average is not None:
            trusted += self._luck * (self._average - trusted)
        # Low trust makes a source's word worthless. Only its record can make it count for the opposite.
        trusted = np.maximum(trusted, 1 / self._labels + _ABOVE_CHANCE)
        odds = self._ease * (trusted / (1 - trusted))
        self._skill = odds / (1 + odds)
        counts = self._counts
        expected = np.where(self._right, self._skill, (1 - self._skill) * self._confusion)
        self._chance = self._blend(expected, _pooled(counts, self._entry) if self._has_subjects else counts, counts)

    def _blend(self, expected: Floats, overall: Floats, on_subject: Floats) -> Floats:
        """An outcome's chance, from how often each source had it with this set of labels, and on this attribute."""
        counts, weight = self._counts, self._lean_weight
        chance: Floats = (overall + weight * expected) / (_pooled(counts, self._table) + weight)
        if self._has_subjects:
            chance = (on_subject + _SUBJECT_WEIGHT * chance) / (_pooled(counts, self._cell) + _SUBJECT_WEIGHT)
        return chance

    def _learn_crowd(self) -> None:
        """Learn which labels are easy and which are taken for which, as the start of every source's table.

        This is done in the first round only. Repeated, it would let one label swallow its neighbours.
        """
        counts, domain, weight = self._counts, self._habit_domain, _CROWD_WEIGHT * self._labels
        seen, right = _pooled(counts, domain), _pooled(counts * self._right, domain)
        self._average = (right.sum(0) + 1) / (seen.sum(0) + 2)
        right, wrong = right + weight * self._average, seen - right + weight * (1 - self._average)
        self._ease = right / wrong * (1 / self._average - 1)
        self._confusion = (_pooled(counts, self._crowd_entry) + weight * (1 - self._average) * self._confusion) / wrong

    def _scores(self, weight: Floats) -> Floats:
        self._votes.data = weight
        base = np.log(self._base_rate, where=self._possible, out=np.full(self._possible.shape, -np.inf))
        rows = zip(np.log(self._chance), base, strict=True)
        return np.array([self._votes @ chance + rate[self._graph.item_attribute] for chance, rate in rows])

    def infer(self, weight: Floats) -> Floats:
        item = self._graph.fact_item
        self._belief = _softmax(self._scores(weight))
        known = np.flatnonzero(self._given.right)
        self._belief[:, item[known]] = 0
        self._belief[self._label[known], item[known]] = 1
        return self._belief[self._label, item]

    def observe(self, checked: Floats) -> Floats:
        graph = self._graph
        self._votes.data = checked
        self._counts = np.array([self._votes.T @ row for row in self._belief])
        if self._average is None:
            self._learn_crowd()
        seen = np.array([total(graph.item_attribute, row, len(graph.attributes)) for row in self._belief])
        usual = _pooled(seen, self._domain) + self._possible
        seen += _BASE_RATE_WEIGHT * usual / usual.sum(0)
        self._base_rate = seen / seen.sum(0)
        return total(self._source, (self._counts * self._right).sum(0), len(graph.sources))

    def expectation(self) -> Floats:
        inverse = np.zeros(len(self._habit))
        for belief, chance in zip(self._belief, self._chance, strict=True):
            inverse += belief[self._graph.vote_item] / chance[self._habit]
        return 1 / inverse

    def conclude(self, weight: Floats, shared_error: float) -> tuple[Floats, Floats, Floats]:
        facts = self._label, self._graph.fact_item
        scores, logs = self._scores(weight), np.log(self._chance)
        lift = (logs * self._right).sum(0) - (logs * self._wrong).sum(0) / np.maximum(self._labels - 1, 1)
        weakest = scores.min(0, where=np.isfinite(scores), initial=0)
        measured = _UNSEEN_ERRORS * self._error_correlation(_softmax(scores), weight)
        temper = tempering(self._graph, weight, min(max(measured, shared_error), 1))
        return (scores - weakest)[facts], _softmax(scores * temper)[facts], weight * lift[self._habit]

    def _error_correlation(self, belief: Floats, weight: Floats) -> float:
        """How far two votes on one item are right or wrong together, beyond what their sources' tables explain."""

        def over_pairs(of_habits: Floats) -> Floats:
            return np.asarray((self._votes @ of_habits) ** 2 - squares @ of_habits**2)

        self._votes.data = weight
        squares = self._votes.copy()
        squares.data = weight**2
        covariance, variance = 0.0, _CORRELATION_WEIGHT
        hits = self._counts * self._right
        accuracy = self._blend(self._skill, _pooled(hits, self._table), _pooled(hits, self._cell))
        for believed, right, chance in zip(belief, self._right, accuracy, strict=True):
            covariance += believed @ over_pairs(right - chance)
            variance += believed @ over_pairs(np.sqrt(chance * (1 - chance)))
        return max(float(covariance / variance), 0)


def _softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(0))
    return np.asarray(odds / odds.sum(0))


def _pooled(counts: Floats, groups: Ints) -> Floats:
    """Each column replaced by the sum of its group's columns."""
    return np.array([np.bincount(groups, row)[groups] for row in counts])
