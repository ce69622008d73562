"""What `verify` answers."""

from dataclasses import dataclass, replace
from enum import StrEnum


class Answer(StrEnum):
    SUPPORTED = "supported"
    REFUTED = "refuted"
    UNCLEAR = "unclear"


class Side(StrEnum):
    SUPPORTS = "supports"
    REFUTES = "refutes"
    NEITHER = "neither"


_OPPOSITE_ANSWER = {Answer.SUPPORTED: Answer.REFUTED, Answer.REFUTED: Answer.SUPPORTED}
_OPPOSITE_SIDE = {Side.SUPPORTS: Side.REFUTES, Side.REFUTES: Side.SUPPORTS}


@dataclass(frozen=True, slots=True)
class Evidence:
    side: Side
    quote: str
    """Text from the web, to be shown as text."""
    url: str
    site: str
    reliability: float | None
    title: str = ""


@dataclass(frozen=True, slots=True)
class Verification:
    statement: str
    answer: Answer
    probability: float | None
    """That the statement is true. None if there is no evidence, or the statement was not understood."""
    reason: str
    """One sentence: how the statement was read, or why there is no answer."""
    supporting: int = 0
    """Independent sites. A site counts once, and so do copies of one page."""
    refuting: int = 0
    undecided: int = 0
    evidence: tuple[Evidence, ...] = ()
    """The best few quotes on each side, the most reliable first."""

    def negated(self) -> "Verification":
        """The same evidence, for the opposite statement."""
        return replace(
            self,
            answer=_OPPOSITE_ANSWER.get(self.answer, self.answer),
            probability=None if self.probability is None else round(1 - self.probability, 4),
            supporting=self.refuting,
            refuting=self.supporting,
            evidence=tuple(replace(one, side=_OPPOSITE_SIDE.get(one.side, one.side)) for one in self.evidence),
        )
