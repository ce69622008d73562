"""From the sides that sites take to one answer. docs/verify.md gives the reasons and the measurements."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum
from typing import NamedTuple

from veracity.corpus.records import is_reliable
from veracity.scoring.reader import Kind
from veracity.scoring.verify.results import Answer, Side

SURE = 0.65
"""The probability from which an answer takes a side."""
FEWEST_SITES = 2
"""Reliable ones, on the side that wins."""
MOST_OUTNUMBERED = 3
"""No side wins against more than this many times as many reliable sites: its few may all have been misread."""
CROWD_WEIGHT = 0.25
"""On each side, all the sites that are not judged reliable weigh no more than this together."""
SETTLED_SITES, SETTLED = 8, 0.85

OPPOSITE = {Side.SUPPORTS: Side.REFUTES, Side.REFUTES: Side.SUPPORTS, Side.NEITHER: Side.NEITHER}
WINNER = {Answer.SUPPORTED: Side.SUPPORTS, Answer.REFUTED: Side.REFUTES}


class Vote(NamedTuple):
    side: Side
    reliability: float | None

    def opposed(self) -> "Vote":
        return Vote(OPPOSITE[self.side], self.reliability)


@dataclass(frozen=True, slots=True)
class Scale:
    """The parameters that `python -m benchmarks.verify.answers DATA` fits."""

    endorsement: float
    """What a site that claims a benefit weighs beside an equally reliable one that denies it."""
    doubt: float
    """The same for a site that calls a benefit unsettled. It counts against the benefit."""
    prior: float
    """Each side starts with this much, so that little evidence says little."""
    slope: float
    """The ratio of the two sides' weights, to this power, gives the odds."""


FITTED = Scale(endorsement=0.2, doubt=0.2, prior=0.125, slope=1.5)


class Weighing(NamedTuple):
    answer: Answer
    probability: float
    """That the statement is true."""


def weigh(votes: Sequence[Vote], kind: Kind, scale: Scale = FITTED) -> Weighing:
    """Give one vote for each independent site. Their order does not matter."""
    probability = _probability(votes, kind, scale)
    answer = _answer(votes, probability)
    if answer in WINNER:
        # No answer stands that would be the opposite if its best site had been misread.
        best = max((vote for vote in votes if vote.side is WINNER[answer]), key=lambda vote: vote.reliability or 0)
        changed = list(votes)
        changed[changed.index(best)] = best.opposed()
        if _answer(changed, _probability(changed, kind, scale)) in (answer, Answer.UNCLEAR):
            return Weighing(answer, round(probability, 4))
    return Weighing(Answer.UNCLEAR, round(min(max(probability, 1.01 - SURE), SURE - 0.01), 4))


def is_settled(votes: Sequence[Vote], kind: Kind) -> bool:
    """Whether enough sites agree for reading to stop."""
    heard = sum(is_reliable(vote.reliability) for vote in votes)
    return heard >= SETTLED_SITES and not 1 - SETTLED < weigh(votes, kind).probability < SETTLED


def reliable_sites(votes: Sequence[Vote], side: Side) -> int:
    return sum(vote.side is side and is_reliable(vote.reliability) for vote in votes)


def _answer(votes: Sequence[Vote], probability: float) -> Answer:
    answer = Answer.SUPPORTED if probability >= SURE else Answer.REFUTED if probability <= 1 - SURE else Answer.UNCLEAR
    if answer not in WINNER:
        return answer
    own, rivals = (reliable_sites(votes, side) for side in (WINNER[answer], OPPOSITE[WINNER[answer]]))
    return answer if own >= FEWEST_SITES and rivals <= MOST_OUTNUMBERED * own else Answer.UNCLEAR


def _probability(votes: Sequence[Vote], kind: Kind, scale: Scale) -> float:
    if kind is Kind.NO_BENEFIT:
        return 1 - _probability([vote.opposed() for vote in votes], Kind.BENEFIT, scale)
    pro, contra, unsure = (_weight(votes, side) for side in Side)
    if kind is Kind.BENEFIT:
        pro, contra = scale.endorsement * pro, contra + scale.doubt * unsure
    odds: float = ((pro + scale.prior) / (contra + scale.prior)) ** scale.slope
    return odds / (1 + odds)


def _weight(votes: Sequence[Vote], side: Side) -> float:
    own = [0.5 if vote.reliability is None else vote.reliability for vote in votes if vote.side is side]
    trusted = fsum(reliability**2 for reliability in own if is_reliable(reliability))
    crowd = fsum(reliability**2 for reliability in own if not is_reliable(reliability))
    # The crowd may add to a reliable site's word, and has none of its own.
    return trusted + min(crowd, trusted, CROWD_WEIGHT)
