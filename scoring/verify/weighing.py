"""From the stances of sites to one answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import exp


@dataclass(frozen=True, slots=True)
class Weighing:
    value: str
    """`helps`, `no` or `unclear`."""
    probability: float
    """That the treatment helps, whatever the value."""

    @property
    def confidence(self) -> float:
        """That the value is right. For `unclear` it is at most 0.5."""
        return {"helps": self.probability, "no": 1 - self.probability}.get(
            self.value, min(self.probability, 1 - self.probability)
        )


def weigh_treatment(votes: Iterable[tuple[str, float | None]]) -> Weighing:
    """Settle whether one treatment helps one condition.

    Give one vote a site, with near-duplicates already dropped: its stance (`helps`, `no` or `unclear`) and the
    reliability of its page, or None if that is undetermined. Order does not matter.
    """
    mass = {"helps": 0.0, "no": 0.0, "unclear": 0.0}
    for stance, reliability in votes:
        if reliability is not None and reliability > 0.5:
            mass[stance] += reliability**4
    lean = (mass["helps"] - 4 * mass["no"] - mass["unclear"]) / (sum(mass.values()) + 2)
    probability = 1 / (1 + exp(-1.5 * lean))
    return Weighing("helps" if probability >= 0.65 else "no" if probability <= 0.3 else "unclear", probability)
