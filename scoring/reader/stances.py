"""What the reader answers."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

SURE_ENOUGH = 0.7
"""The chance from which a reading takes a side."""
SURE_ALONE = 0.85
"""And from which one reading may decide much: a page's claim, or a site's denial."""


class Stance(StrEnum):
    SUPPORTS = "supports"
    REFUTES = "refutes"
    OPEN = "open"
    """The passage speaks of the matter and takes no side."""
    UNRELATED = "unrelated"


class Reading(NamedTuple):
    """The calibrated chance of each stance that a passage may take on a statement."""

    supports: float
    refutes: float
    open: float
    unrelated: float

    @property
    def stance(self) -> Stance:
        if max(self.supports, self.refutes) >= SURE_ENOUGH:
            return Stance.SUPPORTS if self.supports > self.refutes else Stance.REFUTES
        return Stance.OPEN if self.open > self.unrelated else Stance.UNRELATED

    @property
    def probability(self) -> float:
        """The chance of `stance`."""
        return self[list(Stance).index(self.stance)]


class Kind(StrEnum):
    """What a statement does."""

    BENEFIT = "benefit"
    """It says that something helps, prevents or cures."""
    NO_BENEFIT = "no_benefit"
    OTHER = "other"


class Outline(NamedTuple):
    """What the reader makes of a statement alone."""

    kind: Kind
    needs: Sequence[float]
    """For each character, the chance that a passage on the statement has the word that it is part of."""


Read = Callable[[Sequence[tuple[str, str]]], list[Reading]]
"""From pairs of statement and passage to their readings."""
