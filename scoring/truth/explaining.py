"""Says what tipped the balance between an item's values."""

from dataclasses import dataclass

from veracity.scoring.truth.result import Candidate, Truth

_NAMED = 3
_LEVEL = 1e-6


@dataclass(frozen=True, slots=True)
class Explanation:
    """One of an item's values, and why it won or lost."""

    object: str
    attribute: str
    value: str
    chosen: bool
    confidence: float
    score: float
    sources: tuple[str, ...]
    """Those that count most come first."""
    weights: tuple[float, ...]
    why: str


def explain(truth: Truth, name: str) -> list[Explanation]:
    """Every value stated for any attribute of an object. Empty if there is no such object."""
    rows = []
    for found, attribute in truth.attributes_of(name):
        winner, *rivals = candidates = truth.candidates(found, attribute)
        if truth.is_known(found, attribute):
            reasons = ["a known answer", *["not the known answer"] * len(rivals)]
        elif not winner.sources:
            undecided = "the evidence is too weak or too evenly split to choose a stated value"
            reasons = [f"no source says so, but {undecided}", *["too little evidence in its favour"] * len(rivals)]
        else:
            won = f"beats {rivals[0].value}: {_advantage(winner, rivals[0])}" if rivals else "no source disagrees"
            reasons = [won, *(f"loses to {winner.value}: {_advantage(winner, rival)}" for rival in rivals)]
        for candidate, why in zip(candidates, reasons, strict=True):
            sources, weights = _by_weight(candidate)
            figures = candidate.confidence, round(candidate.score, 4)
            rows.append(
                Explanation(found, attribute, candidate.value, candidate is winner, *figures, sources, weights, why)
            )
    return rows


def _by_weight(candidate: Candidate) -> tuple[tuple[str, ...], tuple[float, ...]]:
    ranked = sorted(zip(candidate.sources, candidate.weights, strict=True), key=lambda pair: -pair[1])
    return tuple(source for source, _ in ranked), tuple(round(weight, 4) for _, weight in ranked)


def _advantage(winner: Candidate, loser: Candidate) -> str:
    ours, theirs = len(winner.sources), len(loser.sources)
    if abs(winner.score - loser.score) < _LEVEL and abs(winner.independent - loser.independent) < _LEVEL:
        return "a tie, settled by a fixed draw"
    if winner.independent > loser.independent + _LEVEL:
        if ours > theirs:
            return f"stated by {ours} against {theirs}"
        return (
            f"stated by {ours} against {theirs}, but {winner.independent:.1f} against {loser.independent:.1f} "
            "once copied and split votes are discounted"
        )
    if sum(winner.weights) > sum(loser.weights) + _LEVEL:
        return f"the winner's sources count for more ({', '.join(_by_weight(winner)[0][:_NAMED])})"
    return "the winner has more support from similar values, or is the likelier before any source is heard"
