"""The outcome of reconciling claims."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from veracity.scoring.truth.arrays import Ints, best_of, scramble
from veracity.scoring.truth.estimate import UNKNOWN_SOURCE_WEIGHT, Estimate, Given
from veracity.scoring.truth.graph import Graph, object_key
from veracity.scoring.values.kinds import Kind


@dataclass(frozen=True, slots=True)
class Candidate:
    """One of the values stated for an item."""

    value: str
    confidence: float
    score: float
    """What the candidates of an item are ranked by."""
    sources: tuple[str, ...]
    weights: tuple[float, ...]
    """What each of these sources adds to the score. The rest comes from rival values and the plain vote."""
    independent: float
    """The number of sources, less what they are thought to have copied."""


@dataclass(frozen=True, slots=True)
class Fact:
    object: str
    attribute: str
    value: str
    confidence: float
    sources: tuple[str, ...]
    """Those that state this value."""


@dataclass(frozen=True, slots=True)
class Source:
    source: str
    trust: float
    claims: int
    """The items on which it states a value."""
    evidence: int
    """How many of them its trust rests on. The default method counts only those that could be checked."""
    agreement: float
    """The share of its claims that are the chosen facts."""
    copies: tuple[str, ...]
    """Sources that it seems to copy. Of two that share their mistakes, the larger is taken for the original."""
    copiers: tuple[str, ...]


class Truth:
    """Facts and sources. Each view is built when first asked for."""

    def __init__(self, graph: Graph, estimate: Estimate, given: Given) -> None:
        self.graph = graph
        self.estimate = estimate
        self.given = given

    @cached_property
    def chosen(self) -> Ints:
        """The winning fact of each item. A tie goes to more votes, and then to a fixed draw."""
        graph = self.graph
        draw = scramble(graph.fact_value * graph.items + graph.fact_item)
        return best_of(graph.fact_item, self.given.right, self.estimate.score.round(7), graph.fact_votes, draw)

    @property
    def changes(self) -> tuple[float, ...]:
        """How far the sources' trust moved in each round."""
        return self.estimate.changes

    @property
    def kinds(self) -> dict[str, Kind]:
        return dict(zip(self.graph.attributes, self.graph.kinds, strict=True))

    @cached_property
    def facts(self) -> list[Fact]:
        """One for each object and attribute, in their order."""
        return list(self.each_fact())

    def each_fact(self) -> Iterator[Fact]:
        """The same, without holding them all."""
        graph, chosen = self.graph, self.chosen
        voters = np.array(graph.sources, object)[graph.vote_source]
        columns = (graph.item_object, graph.item_attribute, chosen, self.estimate.confidence[chosen].round(6))
        edges = (graph.fact_bounds[chosen], graph.fact_bounds[chosen + 1])
        for name, attribute, fact, confidence, low, high in zip(*(c.tolist() for c in (*columns, *edges)), strict=True):
            sources = tuple(voters[low:high].tolist())
            yield Fact(graph.objects[name], graph.attributes[attribute], graph.value(fact), confidence, sources)

    def candidates(self, name: str, attribute: str) -> list[Candidate]:
        """Every value stated for an object's attribute: the chosen one, then its rivals from the strongest down."""
        graph, estimate = self.graph, self.estimate
        if (item := graph.find_item(name, attribute)) is None:
            return []
        independence = graph.vote_share if estimate.independence is None else estimate.independence

        def candidate(fact: int) -> Candidate:
            votes = slice(*graph.fact_bounds[fact : fact + 2])
            sources = tuple(graph.sources[source] for source in graph.vote_source[votes].tolist())
            confidence, score = round(float(estimate.confidence[fact]), 6), float(estimate.score[fact])
            weights = tuple(estimate.weight[votes].tolist())
            return Candidate(graph.value(fact), confidence, score, sources, weights, float(independence[votes].sum()))

        facts = range(*graph.item_bounds[item : item + 2])
        return list(map(candidate, sorted(facts, key=lambda fact: (fact != self.chosen[item], -estimate.score[fact]))))

    def is_known(self, name: str, attribute: str) -> bool:
        """Whether the item's answer was given rather than found."""
        item = self.graph.find_item(name, attribute)
        return item is not None and bool(self.given.right[self.chosen[item]])

    def attributes_of(self, name: str) -> list[tuple[str, str]]:
        """The items of an object, whose name may be in another letter case."""
        graph, key = self.graph, object_key(name)
        exact = [number for number, other in enumerate(graph.objects) if object_key(other) == key]
        numbers = exact or [number for number, other in enumerate(graph.objects) if other.casefold() == name.casefold()]
        items = np.flatnonzero(np.isin(graph.item_object, numbers)).tolist()
        return [
            (graph.objects[graph.item_object[item]], graph.attributes[graph.item_attribute[item]]) for item in items
        ]

    @cached_property
    def agrees(self) -> list[bool | None]:
        """For each input claim, in order, whether it states the chosen fact. None if it claims nothing."""
        outcomes = np.append(np.zeros(self.graph.facts, bool).astype(object), [None])
        outcomes[self.chosen] = True
        return list(outcomes[self.graph.claim_fact])

    @cached_property
    def trust(self) -> dict[str, float]:
        """The trust that the method worked with, to pass to a later run."""
        return dict(zip(self.graph.sources, self.estimate.trust.tolist(), strict=True))

    @cached_property
    def sources(self) -> list[Source]:
        """The most trusted first. Trust that rests on little evidence is drawn toward the average."""
        graph, estimate = self.graph, self.estimate
        if not graph.sources:
            return []
        copies, copiers = defaultdict[int, list[str]](list), defaultdict[int, list[str]](list)
        for copier, original in zip(estimate.copying.copier.tolist(), estimate.copying.original.tolist(), strict=True):
            copies[copier].append(graph.sources[original])
            copiers[original].append(graph.sources[copier])
        agreed = graph.by_source(graph.vote_share * (self.chosen[graph.vote_item] == graph.vote_fact))
        trust, evidence = estimate.trust, estimate.evidence
        if not (estimate.shrunk or self.given.fixed):
            trust = (trust * evidence + trust.mean() * UNKNOWN_SOURCE_WEIGHT) / (evidence + UNKNOWN_SOURCE_WEIGHT)
        return [
            Source(
                graph.sources[s],
                round(float(trust[s]), 6),
                round(graph.source_votes[s]),
                round(evidence[s]),
                round(float(agreed[s] / graph.source_votes[s]), 6),
                tuple(copies.get(s, ())),
                tuple(copiers.get(s, ())),
            )
            for s in np.lexsort((-evidence, -trust.round(6))).tolist()
        ]
