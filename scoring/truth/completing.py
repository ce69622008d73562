"""Counts a vaguer date or firm's name as a vote for its fuller form, where it has only one.

Lists of people are left to the model, which learns how often each source leaves someone out.
"""

from collections import Counter
from dataclasses import replace

import numpy as np

from veracity.scoring.truth.arrays import Ints
from veracity.scoring.truth.forms import Forms
from veracity.scoring.truth.graph import Graph, votes_of
from veracity.scoring.values.fullness import is_date, is_firm
from veracity.scoring.values.kinds import Kind


def with_fullest_forms(graph: Graph) -> Graph:
    own = np.arange(graph.facts)
    target = own.copy()
    for item in _items_with_forms(graph).tolist():
        facts = {graph.value(fact): fact for fact in range(*graph.item_bounds[item : item + 2])}
        counts = Counter({text: round(graph.fact_votes[fact]) for text, fact in facts.items()})
        for text, (form, *others) in Forms(counts, of_people=False).fullest.items():
            target[facts[text]] = facts[text if others else form]
    kept = np.flatnonzero(target == own)
    if len(kept) == graph.facts:
        return graph
    place = np.searchsorted(kept, target)
    fact, source, share = votes_of(place[graph.vote_fact], graph.vote_source, graph.fact_item[kept], len(graph.sources))
    return replace(
        graph,
        **{name: getattr(graph, name)[kept] for name in ("fact_item", "fact_reading", "fact_text", "fact_value")},
        vote_fact=fact,
        vote_source=source,
        vote_share=share,
        claim_fact=np.where(graph.claim_fact < 0, -1, place[graph.claim_fact]),
    )


def _items_with_forms(graph: Graph) -> Ints:
    """Those with rival values of which one is a firm, a part of a date, or a date among other things."""
    facts = graph.of_kind(Kind.TIME, Kind.NUMBER, Kind.CATEGORY, Kind.TEXT)
    facts = facts[np.diff(graph.item_bounds)[graph.fact_item[facts]] > 1]
    _, firsts, reading = np.unique(graph.fact_reading[facts], return_index=True, return_inverse=True)

    def may_have_forms(fact: int) -> bool:
        if graph.reading(fact).parts is not None:
            return graph.reading(fact).axis in ("y", "ym")
        return is_firm(text := graph.value(fact)) or is_date(text)

    marked = np.array(list(map(may_have_forms, facts[firsts].tolist())), bool)
    return np.unique(graph.fact_item[facts[marked[reading]]])
