"""Which of an item's values are near each other, in time that grows linearly with their number.

Around a supposed truth lie `RINGS` rings of ever less similar values. For numbers and times they are distances. For
people and text they are: the same with less detail, a part of it, and something that overlaps it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from veracity.scoring.truth.arrays import Floats, Ints, bounds, first_of_runs, quantile_by, rank_within, spans, total
from veracity.scoring.truth.graph import Graph
from veracity.scoring.values import people
from veracity.scoring.values.kinds import Kind

RINGS = 3
LEADERS = 40
"""In an item with more values than this, only the most often stated are compared with each other."""

_RADII = (0.5, 1.0, 4.0)
"""The rings' outer edges, in units of the attribute's typical disagreement."""
_SPAN_FOR_RATIOS = 10
_WIDEST_RATIO = 0.1
_FEW_GAPS = 20


@dataclass(frozen=True)
class _Line:
    """The facts that have a position, with the range of them that each radius reaches."""

    facts: Ints
    reach: list[tuple[Ints, Ints]]
    end: Ints

    def ring_sums(self, values: Floats, ring: int) -> Floats:
        running: Floats = np.concatenate(([0], np.cumsum(values[self.facts])))
        low, high = self.reach[ring]
        inner_low, inner_high = self.reach[ring - 1]
        return (running[high] - running[inner_high]) + (running[inner_low] - running[low])


@dataclass(frozen=True)
class _Pairs:
    stated: Ints
    truth: Ints
    ring: Ints
    similarity: Floats


class Nearness:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._line = _line(graph)
        self._pairs = _pairs(graph)
        self.exists = bool(len(self._line.facts) or len(self._pairs.ring))
        self.end = np.zeros(graph.facts)
        """1 for the highest of an item's rival numbers, and -1 for the lowest."""
        self.end[self._line.facts] = self._line.end

    @cached_property
    def _rings(self) -> dict[int, tuple[Ints, Ints]]:
        pairs = self._pairs
        return {r: (pairs.stated[pairs.ring == r], pairs.truth[pairs.ring == r]) for r in range(1, RINGS + 1)}

    def around(self, values: Floats, ring: int) -> Floats:
        """For each fact as the truth, the sum of `values` over the facts in one of its rings (from 1)."""
        stated, truth = self._rings[ring]
        return self._sums(values, ring, stated, truth)

    def behind(self, values: Floats, ring: int) -> Floats:
        """For each fact as stated, the sum of `values` over the truths in whose ring it lies."""
        stated, truth = self._rings[ring]
        return self._sums(values, ring, truth, stated)

    def _sums(self, values: Floats, ring: int, origin: Ints, target: Ints) -> Floats:
        sums = total(target, values[origin], len(values))
        sums[self._line.facts] = self._line.ring_sums(values, ring)
        return sums

    def closest(self, values: Floats) -> Floats:
        """For each number or time, the sum of `values` over its innermost ring."""
        sums = np.zeros(len(values))
        sums[self._line.facts] = np.maximum(self._line.ring_sums(values, 1), 0)
        return sums

    def similar(self, values: Floats) -> Floats:
        """For each fact, the sum over its rivals of `values` times their similarity (0 to 1) to it."""
        pairs = self._pairs
        sums = total(pairs.truth, values[pairs.stated] * pairs.similarity, len(values))
        for ring in range(1, RINGS + 1):
            sums[self._line.facts] += self._line.ring_sums(values, ring) * (1 - ring / (RINGS + 1))
        return sums


def rival_pairs(graph: Graph, facts: Ints) -> Iterator[tuple[int, int]]:
    """Ordered pairs of rivals among these facts, limited to each item's leaders."""
    ranked = facts[np.lexsort((-graph.fact_votes[facts], graph.fact_item[facts]))]
    leaders = ranked[rank_within(graph.fact_item[ranked]) < LEADERS]
    item = graph.fact_item[leaders]
    edges = bounds(item, graph.items)
    one, other = spans(edges[item], np.diff(edges)[item])
    return zip(leaders[one[one != other]].tolist(), leaders[other[one != other]].tolist(), strict=True)


def _line(graph: Graph) -> _Line:
    position = np.array([reading.position for reading in graph.readings])[graph.fact_reading]
    ordered = graph.of_kind(Kind.NUMBER, Kind.TIME)
    facts = ordered[~np.isnan(position[ordered]) & (graph.item_domain[graph.fact_item[ordered]] < 0)]
    if not len(facts):
        return _Line(facts, [(facts, facts)] * (RINGS + 1), facts)
    axes: dict[str, int] = {}
    axis = np.array([axes.setdefault(r.axis, len(axes)) for r in graph.readings], np.int64)[graph.fact_reading[facts]]
    run = np.cumsum(first_of_runs(graph.fact_item[facts]) | first_of_runs(axis)) - 1
    measure = np.unique(graph.fact_attribute[facts] * len(axes) + axis, return_inverse=True)[1]
    is_number = np.array([kind is Kind.NUMBER for kind in graph.kinds])[graph.fact_attribute[facts]]
    position = position[facts]
    unit = _typical_gap(position, graph.fact_votes[facts], run, measure, is_number)

    # Runs are laid end to end on one line, with every gap too wide for any ring cut down to just that.
    apart = 2 * _RADII[-1]
    steps = np.minimum(np.abs(np.diff(position, prepend=0)) / unit, apart)
    place = np.cumsum(np.where(first_of_runs(run), apart, steps))
    index = np.arange(len(facts))
    edges = [radius * (1 + 1e-4) for radius in _RADII]
    reach = [(np.searchsorted(place, place - edge), np.searchsorted(place, place + edge, "right")) for edge in edges]
    end = first_of_runs(run[::-1])[::-1].astype(np.int64) - first_of_runs(run)
    return _Line(facts, [(index, index + 1), *reach], end * is_number)


def _typical_gap(position: Floats, votes: Floats, run: Ints, measure: Ints, is_number: Ints) -> Floats:
    """For each fact, how far a dissenting value usually lies from its item's median.

    The gap is relative for a measure, such as a price, whose items differ by orders of magnitude.
    """
    measures, starts = int(measure.max()) + 1, np.flatnonzero(first_of_runs(run))
    running = np.cumsum(votes)
    halfway = (running - votes)[starts] + total(run, votes, len(starts)) / 2
    centre = position[np.searchsorted(running, halfway - 1e-6)]
    low, high = (quantile_by(measure[starts], centre, measures, share)[measure] for share in (0.1, 0.9))
    few = np.bincount(measure, position != centre[run])[measure] < _FEW_GAPS
    relative = is_number & (low > 0) & ((high > _SPAN_FOR_RATIOS * low) | few) & (centre[run] > 0)
    size = np.where(relative, centre[run], 1.0)
    gap = np.abs(position - centre[run]) / size
    of, gap = measure[gap > 0], gap[gap > 0]
    geometric_mean = np.exp(total(of, np.log(gap), measures) / np.maximum(total(of, None, measures), 1))
    # The median of a few gaps would split the one cluster that they come from.
    typical = np.where(few, geometric_mean[measure], quantile_by(of, gap, measures)[measure])
    return np.where(relative, np.minimum(typical, _WIDEST_RATIO), typical) * size


def _pairs(graph: Graph) -> _Pairs:
    found: list[tuple[int, int, int, float]] = []
    listed = graph.of_kind(Kind.PEOPLE)
    lists = {fact: people.plain(graph.reading(fact).parts or ()) for fact in listed.tolist()}
    for stated, truth in rival_pairs(graph, listed):
        short, full = lists[stated], lists[truth]
        if common := people.shared(short, full):
            ring = 1 + (len(short) < len(full)) if people.abridges(short, full) else 3
            found.append((stated, truth, ring, common / len(short)))
    written = graph.of_kind(Kind.TEXT)
    written = written[graph.item_domain[graph.fact_item[written]] < 0]
    words = {fact: frozenset(graph.reading(fact).key.split()) for fact in written.tolist()}
    for stated, truth in rival_pairs(graph, written):
        some, others = words[stated], words[truth]
        overlap = len(some & others) / len(some | others)
        if some <= others or overlap >= 0.5:
            found.append((stated, truth, 1 if overlap >= 0.8 else 2 if some <= others else 3, overlap))
    table = np.array(found, np.float64).reshape(-1, 4)
    stated_facts, truths, rings = table[:, :3].T.astype(np.int64)
    return _Pairs(stated_facts, truths, rings, table[:, 3])
