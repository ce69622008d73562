"""A decision tree in the manner of C4.5: split by information gain, pruned by pessimistic error."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from veracity.scoring.models.arrays import Floats, Indices
from veracity.scoring.models.martin.algorithms.methods import Evidence, Examples
from veracity.scoring.models.martin.inputs import Inputs, centre_and_spread

# J48's defaults.
_CONFIDENCE = 0.25
_SMALLEST_LEAF = 2


@dataclass(frozen=True, slots=True)
class Tree:
    forks: Indices
    """A row for each split, parents first: its node, its column, and its low and high child."""
    thresholds: Floats
    low_shares: Floats
    """The share of the training pages that went low. A page whose value is unknown goes both ways in that ratio."""
    shares: Floats
    """By node and class."""

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        from sklearn.tree import DecisionTreeClassifier

        values = examples.inputs.values
        grower = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=_SMALLEST_LEAF, random_state=0)
        grown = grower.fit(np.where(np.isnan(values), centre_and_spread(values)[0], values), examples.classes).tree_
        sizes, low, high = grown.n_node_samples, grown.children_left, grown.children_right
        counts = np.zeros((grown.node_count, examples.class_count))
        counts[:, grower.classes_] = (grown.value[:, 0] * sizes[:, None]).round()
        nodes = _pruned(counts, low, high)
        low_shares = sizes[low[nodes]] / sizes[nodes]
        shares = (counts + counts[0] / sizes[0]) / (sizes[:, None] + 1)
        for node, share in zip(nodes[::-1], low_shares[::-1], strict=True):
            shares[node] = share * shares[low[node]] + (1 - share) * shares[high[node]]
        forks = np.column_stack([nodes, grown.feature[nodes], low[nodes], high[nodes]])
        return cls(forks, grown.threshold[nodes], low_shares, shares)

    def scores(self, inputs: Inputs) -> Floats:
        scores: Floats = self.shares[0] + self._steps(inputs).T @ self._gaps()
        return scores

    def contributions(self, page: Inputs) -> Iterable[tuple[Evidence, float]]:
        leads = self._steps(page)[:, 0] * np.diff(self._gaps()).ravel()
        return zip(self.forks[:, 1].tolist(), leads.tolist(), strict=True)

    def _gaps(self) -> Floats:
        return self.shares[self.forks[:, 2]] - self.shares[self.forks[:, 3]]

    def _steps(self, inputs: Inputs) -> Floats:
        """By split and page: how much more of the page goes low there than a training page would on average."""
        values = inputs.values.T[self.forks[:, 1]]
        goes_low = np.where(np.isnan(values), self.low_shares[:, None], values <= self.thresholds[:, None])
        reach = np.ones((len(self.shares), len(inputs)))
        for (node, _, low, high), share in zip(self.forks.tolist(), goes_low, strict=True):
            reach[low], reach[high] = reach[node] * share, reach[node] * (1 - share)
        steps: Floats = reach[self.forks[:, 0]] * (goes_low - self.low_shares[:, None])
        return steps


def _pruned(counts: Floats, low: Indices, high: Indices) -> Indices:
    """The nodes that still split, once every subtree that promises no fewer errors than a leaf has become one."""
    from scipy.special import betaincinv

    sizes, right = counts.sum(axis=1), counts.max(axis=1)
    errors = sizes * betaincinv(sizes - right + 1, right, 1 - _CONFIDENCE)
    splits = low >= 0
    for node in np.flatnonzero(splits)[::-1]:
        below = errors[low[node]] + errors[high[node]]
        splits[node], errors[node] = below < errors[node], min(below, errors[node])
    for node in np.flatnonzero(low >= 0):
        splits[[low[node], high[node]]] &= splits[node]
    return np.flatnonzero(splits)
