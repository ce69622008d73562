"""How much the sources of labels differ from each other, judged before any label is believed.

A few claims make equal sources look unequal, and weighing them by such luck does worse than counting them. So each
source is compared with the others who spoke on the same items, and only differences that recur are taken as real.
"""

from dataclasses import dataclass

import numpy as np

from veracity.scoring.truth.arrays import Floats, Ints, total
from veracity.scoring.truth.graph import Graph

_MOST_WEIGHT = 100.0
"""Even among sources that look alike, a long record counts."""
_TINY = 1e-9


@dataclass(frozen=True)
class Spread:
    """For each set of labels, how many claims it takes to show that a source differs from the rest."""

    skill_weight: Floats
    lean_weight: Floats


def measure_spread(graph: Graph, label: Ints, domain: Ints, table: Ints, sizes: Ints) -> Spread:
    """`label` and `domain` are each fact's. `table` is each vote's: one for each source and set of labels."""
    from scipy.sparse import csr_array

    others = graph.item_votes[graph.fact_item] - 1
    heard = others > 0.5
    others = np.where(heard, others, np.inf)
    by_table = csr_array((graph.vote_share, table, graph.fact_bounds)).T
    table_domain = np.zeros(by_table.shape[0], np.int64)
    table_domain[table] = domain[graph.vote_fact]
    claims = by_table @ heard

    def by_domain(of_tables: Floats) -> Floats:
        return total(table_domain, of_tables, len(sizes))

    def variance(surprise: Floats) -> Floats:
        """Between sources: the mean product of two of one source's surprises. No large source outweighs the rest."""
        products = (by_table @ surprise) ** 2 - by_table @ surprise**2
        return by_domain(products / (claims + 1)) / (by_domain(claims * (claims - 1) / (claims + 1)) + _TINY)

    def weight(noise: Floats, between: Floats) -> Floats:
        return np.minimum(noise / np.maximum(between, _TINY) - 1, _MOST_WEIGHT)

    def leaning(given: int) -> Floats:
        stated = label == given
        return variance(heard * stated - (graph.by_item(graph.fact_votes * stated)[graph.fact_item] - stated) / others)

    agreeing = np.maximum(graph.fact_votes - 1, 0) / others
    agreement = by_domain(by_table @ agreeing) / (by_domain(claims) + _TINY)
    # A source that knows the answer with this chance, and else guesses, agrees with its like as often as these do.
    knowing = np.sqrt(np.maximum((agreement * sizes - 1) / np.maximum(sizes - 1, 1), 0))
    accuracy = knowing + (1 - knowing) / sizes
    return Spread(
        weight(accuracy * (1 - accuracy) * knowing**2, variance(agreeing - heard * agreement[domain])),
        weight((1 - agreement) / sizes, np.sum([leaning(given) for given in range(sizes.max())], axis=0)),
    )
