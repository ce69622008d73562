"""Tests whether a majority that was overruled as a ring of copiers behaved like one.

Accurate sources agree with each other as copiers do, and the sources that share mistakes may be the others.
"""

import numpy as np

from veracity.scoring.truth.arrays import Flags, Floats, best_of
from veracity.scoring.truth.estimate import Given
from veracity.scoring.truth.graph import Graph

_SHORTFALL = 2.0
_DOUBT = 0.05
"""A bloc is no ring if, beyond this doubt, it finds the truth that many times less often than a ring would."""


def may_be_right(graph: Graph, given: Given, score: Floats, prior: Floats) -> bool:
    """Whether the bloc of sources that `score` overrules seems to work alone, and nothing else speaks against it."""
    from scipy.special import bdtr

    def backs(*criteria: Floats | Flags) -> Flags:
        """For each vote, whether it is for its item's best fact."""
        return np.asarray(best_of(graph.fact_item, *criteria)[graph.vote_item] == graph.vote_fact)

    def on_items_of(votes: Flags, least: int = 1) -> Flags:
        return np.bincount(graph.vote_item[votes], minlength=graph.items)[graph.vote_item] >= least

    wins = backs(given.right, score)
    in_bloc = graph.by_source(backs(graph.fact_votes, score) - wins.astype(float)) > 0
    bloc = in_bloc[graph.vote_source]
    shared = on_items_of(bloc, 2)
    lost = shared & on_items_of(backs(graph.by_fact(graph.vote_share * bloc), given.right, score) & ~wins)
    won = shared & ~lost
    if not lost.any() or not (won & ~bloc).any() or wins[won & bloc].mean() <= wins[won & ~bloc].mean():
        return False
    if given.settled[graph.vote_fact[lost]].any() or prior[in_bloc].mean() < prior[~in_bloc].mean() - 1e-9:
        return False

    # Left to itself a copier is about as often right as its original. So the mistakes that it makes alone, where all
    # sides agree, foretell how often it finds the truth alone where the ring is wrong. Exact mirrors make none.
    agreed = won & on_items_of(backs(graph.by_fact(graph.vote_share * ~bloc), score) & wins)
    mistakes, finds = np.count_nonzero(agreed & bloc & ~wins), np.count_nonzero(lost & bloc & wins)
    accuracy = wins[shared & bloc].mean()
    to_find = np.count_nonzero(lost & bloc) * accuracy / _SHORTFALL
    to_err = np.count_nonzero(agreed & bloc) * (1 - accuracy)
    return bool(mistakes and bdtr(finds, mistakes + finds, to_find / (to_find + to_err)) < _DOUBT)
