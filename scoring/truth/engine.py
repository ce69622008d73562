"""From claims to facts, by any of the methods."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import TypeVar

import numpy as np

from veracity.corpus.errors import VeracityError
from veracity.scoring.truth import auto, paper
from veracity.scoring.truth.answers import match_answers
from veracity.scoring.truth.arrays import Floats
from veracity.scoring.truth.completing import with_fullest_forms
from veracity.scoring.truth.estimate import Estimate, Given
from veracity.scoring.truth.graph import ClaimColumns, Graph, build_graph
from veracity.scoring.truth.result import Truth
from veracity.scoring.values.kinds import Kind

_Choice = TypeVar("_Choice", bound=StrEnum)


class Method(StrEnum):
    AUTO = "auto"
    TRUTHFINDER = "truthfinder"
    VOTING = "voting"


def reconcile(
    claims: Iterable[Sequence[str]] | ClaimColumns,
    method: Method | str = Method.AUTO,
    *,
    prior: Mapping[str, float] | None = None,
    prior_weight: float = 10,
    trust: Mapping[str, float] | None = None,
    known: Mapping[tuple[str, str], str] | None = None,
    kinds: Mapping[str, Kind | str] | None = None,
    implication: paper.Implication | None = None,
    max_rounds: int = 50,
) -> Truth:
    """Decide what is true, given claims as `(source, object, attribute, value)`.

    prior: trust from 0 to 1 in some or all sources, before their claims are seen. In the default method it counts
        as much as `prior_weight` checked claims; the paper's method starts from it; voting ignores it.
    trust: trust from an earlier run (`Truth.trust`), to reconcile a few items without estimating it again. A source
        that it lacks keeps its prior.
    known: the right values of some `(object, attribute)` pairs. They win, and teach which sources to trust.
    kinds: the `Kind` of some attributes. The others are recognised.
    implication: replaces the similarity of values in the paper's method.
    """
    method = _choose(Method, method)
    if implication and method is not Method.TRUTHFINDER:
        raise VeracityError("an implication is used only by the method truthfinder")
    if max_rounds < 1 or not prior_weight > 0:
        raise VeracityError("max_rounds and prior_weight must be positive")
    columns = claims if isinstance(claims, ClaimColumns) else ClaimColumns.of(claims)
    graph = build_graph(columns, {attribute: _choose(Kind, kind) for attribute, kind in (kinds or {}).items()})
    graph = with_fullest_forms(graph) if method is Method.AUTO else graph
    graph, right, settled = match_answers(graph, known or {})
    priors = _trust_array(graph, {**(prior or {}), **(trust or {})})
    given = Given(priors, prior_weight, trust is not None, right, settled, max_rounds)
    return Truth(graph, estimate(graph, given, method, implication), given)


def estimate(graph: Graph, given: Given, method: Method, implication: paper.Implication | None = None) -> Estimate:
    if method is Method.VOTING or not graph.facts:
        return paper.voting(graph, given)
    if method is Method.TRUTHFINDER:
        return paper.truthfinder(graph, given, implication)
    return auto.estimate(graph, given)


def _choose(choices: type[_Choice], name: str) -> _Choice:
    try:
        return choices(name.lower())
    except ValueError:
        raise VeracityError(f"{name!r} is no {choices.__name__.lower()}; choose from {', '.join(choices)}") from None


def _trust_array(graph: Graph, trust: Mapping[str, float]) -> Floats:
    for source, value in trust.items():
        if not 0 <= value <= 1:
            raise VeracityError(f"the trust of {source!r} is {value}, but must be from 0 to 1")
    return np.array([trust.get(source, np.nan) for source in graph.sources], np.float64)
