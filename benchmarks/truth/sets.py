"""The public sets of claims, and how a result is marked on them."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from veracity.io.rows.tables import read_table
from veracity.scoring.truth import ClaimColumns, Kind, Method, Truth, read_value, reconcile
from veracity.scoring.truth.arrays import Flags, Floats, factorise
from veracity.scoring.truth.engine import estimate
from veracity.scoring.truth.estimate import Given
from veracity.scoring.truth.grading import Grade, Mark, credit, summarise
from veracity.scoring.truth.graph import Graph
from veracity.scoring.values.kinds import Reading

HELD_OUT = ("flights_20111203", "flights_20111212", "flights_20111217", "flights_20111226", "flights_20120101")
"""The days that are run only to report. Tune on the other sets."""

_DAY_SECONDS = 86_400
_FLIGHT_SECONDS = 600
_WEATHER_UNITS = {"Humidity": 2, "Pressure": 0.02, "RealFeel": 1, "Temperature": 1, "Visibility": 1}


def read_claims(folder: Path) -> ClaimColumns:
    table = read_table(folder / "claims.csv.gz", ("source", "object", "attribute", "value"))
    return ClaimColumns(*table.arrays.values())


def read_gold(folder: Path) -> dict[tuple[str, str], str]:
    columns = read_table(folder / "gold.csv.gz", ("object", "attribute", "value")).columns.values()
    return {(name, attribute): value for name, attribute, value in zip(*columns, strict=True)}


@dataclass(frozen=True)
class MarkedSet:
    """Claims that are parsed once, to be reconciled many times."""

    graph: Graph
    given: Given
    credits: Floats
    """What each fact would earn if it were chosen; NaN where its item has no answer."""

    @classmethod
    def read(cls, folder: Path) -> "MarkedSet":
        counted = reconcile(read_claims(folder), Method.VOTING)
        graph, credits = counted.graph, np.full(counted.graph.facts, np.nan)
        for (name, attribute), text in read_gold(folder).items():
            if (item := graph.find_item(name, attribute)) is None:
                continue
            kind = graph.kinds[graph.item_attribute[item]]
            answer = read_value(text, kind)
            if answer and (kind is not Kind.TIME or answer.axis.endswith("t")):  # some answers give only a date
                for fact in range(*graph.item_bounds[item : item + 2]):
                    credits[fact] = _credit(answer, graph.reading(fact), kind, attribute)
        return cls(graph, counted.given, credits)

    def grade(self, method: Method) -> Grade:
        truth = Truth(self.graph, estimate(self.graph, self.given, method), self.given)
        chosen = truth.chosen[~np.isnan(self.credits[truth.chosen])]
        return summarise(
            None, list(map(Mark, self.credits[chosen].tolist(), truth.estimate.confidence[chosen].tolist()))
        )

    def without(self, removed: Flags) -> "MarkedSet":
        """The set less some of its votes."""
        votes = np.flatnonzero(~removed)
        facts = np.unique(self.graph.vote_fact[votes])
        graph = self.graph.only(np.unique(self.graph.fact_item[facts]), facts, votes)
        left, vote_source = factorise(graph.vote_source)
        graph = replace(graph, sources=[graph.sources[source] for source in left], vote_source=vote_source)
        return MarkedSet(graph, replace(self.given.only(facts), prior=self.given.prior[left]), self.credits[facts])


def _credit(answer: Reading, found: Reading, kind: Kind, attribute: str) -> float:
    if kind is Kind.TIME:
        gap = (answer.position - found.position) % _DAY_SECONDS
        if found.parts is not None:  # by the local clock, since the answers name no zone
            gap = (gap + (answer.parts.offset or 0) - (found.parts.offset or 0)) % _DAY_SECONDS
        return float(min(gap, _DAY_SECONDS - gap) <= _FLIGHT_SECONDS)
    if attribute in _WEATHER_UNITS:
        return float(abs(answer.position - found.position) <= _WEATHER_UNITS[attribute] + 1e-6)
    return credit(answer, found, kind)
