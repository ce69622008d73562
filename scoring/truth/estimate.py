"""What a method is given beside the claims, and what it gives back."""

from dataclasses import dataclass, field, replace

import numpy as np

from veracity.scoring.truth.arrays import Flags, Floats, Ints

SUREST = 1 - 1e-9
"""Trust stays below 1, where its logarithm would be infinite."""
UNKNOWN_SOURCE_WEIGHT = 5.0
"""A source with no prior starts as this many claims of an average source."""


@dataclass(frozen=True)
class Given:
    prior: Floats
    """Each source's trust before any claim is seen; NaN where there is none."""
    prior_weight: float
    fixed: bool
    """The prior is final: no trust is estimated."""
    right: Flags
    """The facts that are known answers."""
    settled: Flags
    """The facts whose items have a known answer."""
    max_rounds: int

    def only(self, facts: Ints) -> "Given":
        return replace(self, right=self.right[facts], settled=self.settled[facts])

    def pin(self, confidence: Floats) -> Floats:
        return np.where(self.settled, self.right, confidence) if self.settled.any() else confidence


@dataclass(frozen=True)
class Copying:
    """Pairs of sources that share too many mistakes to be independent."""

    copier: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    original: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    rate: Floats = field(default_factory=lambda: np.zeros(0))


@dataclass(frozen=True)
class Estimate:
    score: Floats
    """Ranks the facts of an item, even where their confidences are all but 1."""
    confidence: Floats
    trust: Floats
    evidence: Floats
    """How many claims each source's trust rests on."""
    weight: Floats
    """What each vote adds to its own fact's score."""
    changes: tuple[float, ...] = ()
    """For each round, one minus the cosine between the trust of all sources before and after it."""
    shrunk: bool = False
    """Whether trust on little evidence is already drawn toward the average."""
    independence: Floats | None = None
    """The part of each vote that is not put down to copying."""
    copying: Copying = field(default_factory=Copying)


def change(before: Floats, after: Floats) -> float:
    norms = float(np.linalg.norm(before) * np.linalg.norm(after))
    return max(0.0, 1 - float(before @ after) / norms) if norms else 0.0
