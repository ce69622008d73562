"""Learns what wrong values of an attribute tend to look like: unreadable, suspiciously round, too high or too low."""

import numpy as np

from veracity.scoring.truth.arrays import Floats, factorise_pairs
from veracity.scoring.truth.graph import Graph
from veracity.scoring.values.numbers import Quantity

_WEIGHT = 10.0


class Traits:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._contested = np.flatnonzero((np.diff(graph.item_bounds) > 1)[graph.fact_item])
        facts, item = self._contested, graph.fact_item[self._contested]
        reading = graph.fact_reading[facts]
        unreadable = np.array([r.parts is None for r in graph.readings], np.int64)[reading]
        amount = np.array([r.parts.amount if isinstance(r.parts, Quantity) else np.nan for r in graph.readings])
        roundness = np.sum([amount % 10**zeros == 0 for zeros in range(4)], axis=0)[reading]
        end = (facts == graph.item_bounds[item]) + 2 * (facts + 1 == graph.item_bounds[item + 1])
        traits = (unreadable, roundness, np.where(np.isnan(amount[reading]), 0, end))
        self._classes = [
            factorise_pairs(graph.fact_attribute[facts], trait)[2] for trait in traits if (trait != trait[:1]).any()
        ]
        self._effects = [np.zeros(len(facts)) for _ in self._classes]

    def log_odds(self, posterior: Floats) -> Floats:
        """Each fact's odds before any source is heard, relative to the likeliest of its item."""
        graph, result = self._graph, np.zeros(self._graph.facts)
        if not self._classes:
            return result
        item = graph.fact_item[self._contested]

        def within_item(odds: Floats) -> Floats:
            return np.asarray(odds / (np.bincount(item, odds)[item] + 1e-300))

        won, combined = within_item(posterior[self._contested]), np.sum(self._effects, axis=0)
        for index, classes in enumerate(self._classes):
            combined -= self._effects[index]
            expected = np.bincount(classes, within_item(np.exp(combined)))
            self._effects[index] = np.log((np.bincount(classes, won) + _WEIGHT) / (expected + _WEIGHT))[classes]
            combined += self._effects[index]
        result[self._contested] = combined
        return result - np.maximum.reduceat(result, graph.item_bounds[:-1])[graph.fact_item]
