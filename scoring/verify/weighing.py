"""From the stances of sites to one answer. docs/verify.md gives the reasons and the measurements."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import exp, fsum, log

Vote = tuple[str, float | None]
"""A site's stance (`helps`, `no` or `unclear`), and its page's reliability, or None if that is undetermined."""

SURE = 0.65
"""The probability from which an answer takes a side."""
POWER = 4
UNKNOWN_RELIABILITY = 0.5
CROWD_WEIGHT = 0.3
"""All the sites that are not known to be reliable weigh no more than this together. One reliable site weighs more."""
PRIOR_WEIGHT = 0.25
"""Each side starts with this much, so that little evidence says little."""


@dataclass(frozen=True, slots=True)
class Scale:
    """The parameters that are fitted, by `python -m benchmarks.answers DATA --fit`."""

    endorsement: float
    """What "it helps" weighs beside a denial from an equally reliable site."""
    slope: float


FITTED = Scale(endorsement=0.4, slope=1.5)
_EVEN = Scale(endorsement=1.0, slope=1.0)


@dataclass(frozen=True, slots=True)
class Weighing:
    value: str
    """`helps`, `no` or `unclear`."""
    probability: float
    """That the treatment helps, whatever the value."""

    @property
    def confidence(self) -> float:
        """That the value is right. For `unclear` it is at most 0.5."""
        chances = {"helps": self.probability, "no": 1 - self.probability}
        return chances.get(self.value, min(chances.values()))


def weigh_treatment(votes: Iterable[Vote], scale: Scale = FITTED) -> Weighing:
    """Settle whether one treatment helps one condition.

    Give one vote a site, with near-duplicates already dropped. Order does not matter. Most of the web says that
    everything helps, so an endorsement is weak evidence and a reliable denial is strong. Sites that are not known to
    be reliable never decide alone, however many they are.
    """
    listed = list(votes)
    weights = _weights(listed)
    helps, no, doubt = (
        fsum(weight for (stance, _), weight in zip(listed, weights, strict=True) if stance == side)
        for side in ("helps", "no", "unclear")
    )
    odds = (scale.endorsement * helps + PRIOR_WEIGHT) / (no + doubt * DOUBT + PRIOR_WEIGHT)
    probability = 1 / (1 + exp(-scale.slope * log(odds)))
    backed = {stance for stance, reliability in listed if _is_reliable(reliability)}
    if probability >= SURE and "helps" in backed:
        return Weighing("helps", probability)
    return Weighing("no" if probability <= 1 - SURE and "no" in backed else "unclear", probability)


DOUBT = 0.25


def weigh_evenly(votes: Iterable[Vote]) -> Weighing:
    """For a figure such as a dose, where the web leans to neither side. `helps` stands for agreement."""
    return weigh_treatment(votes, _EVEN)


def _is_reliable(reliability: float | None) -> bool:
    return reliability is not None and reliability > 0.5


def _weights(votes: Sequence[Vote]) -> list[float]:
    weights = [(UNKNOWN_RELIABILITY if reliability is None else reliability) ** POWER for _, reliability in votes]
    in_crowd = [not _is_reliable(reliability) for _, reliability in votes]
    crowd = fsum(weight for weight, is_in in zip(weights, in_crowd, strict=True) if is_in)
    shrink = CROWD_WEIGHT / max(crowd, CROWD_WEIGHT)
    return [weight * shrink if is_in else weight for weight, is_in in zip(weights, in_crowd, strict=True)]
