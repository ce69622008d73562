"""Finds sources that copy each other, and how much of each vote is its source's own.

After Dong, Berti-Equille and Srivastava (2009): sharing a true value proves little, but sharing values that an
independent source was unlikely to state does. Each source is compared with a few suspects only, on a bounded sample
of its claims, so the work grows linearly.
"""

import numpy as np

from veracity.scoring.truth.arrays import Flags, Floats, Ints, bounds, rank_within, scramble, spans, total
from veracity.scoring.truth.estimate import Copying
from veracity.scoring.truth.graph import Graph

_ALL_PAIRS_UP_TO = 50
_SUSPECTS = 6
_ORIGINALS = 4
_SAMPLE = 500
_FEWEST_SHARED = 3
_PROOF = 3.0
"""The log-likelihood ratio that copying must reach, beyond an allowance for the number of sources."""
_BISECTIONS = 8


class CopyFinder:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._rank = np.argsort(np.argsort(-graph.source_votes, kind="stable"))
        self._edges = bounds(graph.vote_source, len(graph.sources))
        count = len(graph.vote_source)
        source, self._votes = np.divmod(np.sort(graph.vote_source * count + np.arange(count)), count)
        self._item_keys = source * graph.items + graph.vote_item[self._votes]
        self._fact_keys = source * graph.facts + graph.vote_fact[self._votes]

    def find(self, expectation: Floats, lowest_rate: float = 0) -> Copying:
        """`expectation` is the chance of each vote if its source were independent."""
        graph = self._graph
        copier, original = self._suspects(expectation)
        sizes = np.diff(self._edges)[copier]
        taken = np.minimum(sizes, _SAMPLE)
        pair, step = spans(np.zeros_like(taken), taken)
        vote = self._votes[self._edges[copier][pair] + step * sizes[pair] // taken[pair]]
        both = _among(original[pair] * graph.items + graph.vote_item[vote], self._item_keys)
        pair, vote = pair[both], vote[both]
        same = self._also_states(original[pair], vote)
        rate, proof = _fit_rates(pair[same], expectation[vote[same]], total(pair[~same], None, len(copier)))
        found = np.flatnonzero((proof > _PROOF + np.log(len(graph.sources))) & (rate > lowest_rate))
        found = _strongest(found, copier, rate, _ORIGINALS)
        return Copying(copier[found], original[found], rate[found])

    def independence(self, copying: Copying) -> Floats:
        """The weight of each vote: its share, less the copy rate of the likeliest original that states the same.

        A source's originals resemble each other, so their rates are one piece of evidence. Multiplied, they would
        reduce any number of accurate sources to one.
        """
        if not len(copying.rate):
            return self._graph.vote_share
        pair, place = spans(self._edges[copying.copier], np.diff(self._edges)[copying.copier])
        vote = self._votes[place]
        same = self._also_states(copying.original[pair], vote)
        copied = np.zeros(len(self._votes))
        np.maximum.at(copied, vote[same], copying.rate[pair[same]])
        return self._graph.vote_share * (1 - copied)

    def _also_states(self, source: Ints, vote: Ints) -> Flags:
        return _among(source * self._graph.facts + self._graph.vote_fact[vote], self._fact_keys)

    def _suspects(self, expectation: Floats) -> tuple[Ints, Ints]:
        """Pairs worth testing, the smaller source first: those that most often meet on a surprising value."""
        graph, sources = self._graph, len(self._graph.sources)
        if sources <= _ALL_PAIRS_UP_TO:
            smaller, larger = np.nonzero(self._rank[:, None] > self._rank)
            return smaller, larger
        voters = np.diff(graph.fact_bounds)
        telling = (voters > 1) & (graph.fact_votes < graph.item_votes[graph.fact_item])
        # A majority may be a ring of copiers, so its votes are looked at too, though only a sample of each source's.
        vote = np.flatnonzero(telling[graph.vote_fact])
        lottery = scramble(vote) % np.diff(self._edges)[graph.vote_source[vote]]
        vote = vote[lottery < np.where(expectation[vote] < 0.5, _SAMPLE, _SAMPLE // 10)]
        keys = []
        for draw in range(1, _SUSPECTS + 1):
            vote = vote[voters[graph.vote_fact[vote]] > draw]
            start, crowd = graph.fact_bounds[graph.vote_fact[vote]], voters[graph.vote_fact[vote]]
            other = start + (vote - start + 1 + (scramble(vote) + draw) % (crowd - 1)) % crowd
            one, two = graph.vote_source[vote], graph.vote_source[other]
            keys.append(np.where(self._rank[one] > self._rank[two], one * sources + two, two * sources + one))
        pairs, meetings = np.unique(np.concatenate(keys), return_counts=True)
        copier, original = np.divmod(pairs, sources)
        chosen = _strongest(np.flatnonzero(meetings >= _FEWEST_SHARED), copier, meetings, _SUSPECTS)
        return copier[chosen], original[chosen]


def tempering(graph: Graph, weight: Floats, correlation: float) -> Floats:
    """What each item's evidence is worth, as a share, if the errors of its votes are this strongly correlated."""
    return 1 / (1 + correlation * np.maximum(graph.by_item(graph.by_fact(weight)) - 1, 0))


def _fit_rates(pair: Ints, chance: Floats, differing: Floats) -> tuple[Floats, Floats]:
    """Each pair's likeliest copy rate and its log-likelihood ratio, from the chances of the claims that it shares."""
    excess = 1 / chance - 1
    rate, step = np.full(len(differing), 0.5), 0.25
    for _ in range(_BISECTIONS - 1):
        rising = total(pair, excess / (1 + rate[pair] * excess), len(rate)) > (differing + 1) / (1 - rate)
        rate += np.where(rising, step, -step)
        step /= 2
    return rate, total(pair, np.log1p(rate[pair] * excess), len(rate)) + differing * np.log1p(-rate)


def _strongest(pairs: Ints, copier: Ints, strength: Floats | Ints, count: int) -> Ints:
    pairs = pairs[np.lexsort((-strength[pairs], copier[pairs]))]
    return pairs[rank_within(copier[pairs]) < count]


def _among(keys: Ints, ordered: Ints) -> Flags:
    return np.asarray(ordered[np.minimum(np.searchsorted(ordered, keys), len(ordered) - 1)] == keys)
