"""From the stances of sites to one answer. docs/verify.md gives the reasons and the measurements."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import fsum

from veracity.corpus.records import is_reliable

Vote = tuple[str, float | None]
"""A site's stance (`helps`, `no` or `unclear`), and its page's reliability, or None if that is undetermined."""

SURE = 0.65
"""The probability from which an answer takes a side."""
POWER = 4
"""A site weighs its reliability to this power."""
UNKNOWN_RELIABILITY = 0.5
CROWD_WEIGHT = 0.25
"""On each side, all the sites that are not judged reliable weigh no more than this together."""
PRIOR_WEIGHT = 0.25
"""Each side starts with this much, so that little evidence says little."""
DOUBT_WEIGHT = 0.1
"""A site that calls the matter open adds this share of its weight to both sides."""


@dataclass(frozen=True, slots=True)
class Scale:
    """The parameters that `python -m benchmarks.answers DATA` fits."""

    endorsement: float
    """What "it helps" weighs beside a denial from an equally reliable site."""
    slope: float
    """The ratio of the two sides' weights, to this power, gives the odds."""


FITTED = Scale(endorsement=0.3, slope=1.75)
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
    everything helps, so an endorsement is weak evidence and a reliable denial is strong. Sites that are not judged
    reliable never decide alone, however many they are.
    """
    listed = list(votes)
    (helps, helps_crowd), (no, no_crowd), (doubt, _) = (_weights(listed, side) for side in ("helps", "no", "unclear"))
    both = PRIOR_WEIGHT + DOUBT_WEIGHT * doubt
    # The crowd may add to a reliable site's word, but no more than that site weighs itself.
    ratio = (scale.endorsement * (helps + min(helps_crowd, helps)) + both) / (no + min(no_crowd, no) + both)
    probability = 1 / (1 + ratio**-scale.slope)
    return Weighing("helps" if probability >= SURE else "no" if probability <= 1 - SURE else "unclear", probability)


def weigh_evenly(votes: Iterable[Vote]) -> Weighing:
    """For a figure such as a dose, on which the web leans to neither side. `helps` stands for agreement."""
    return weigh_treatment(votes, _EVEN)


def credit(reliability: float | None) -> float:
    return UNKNOWN_RELIABILITY if reliability is None else reliability


def _weights(votes: list[Vote], side: str) -> tuple[float, float]:
    """Of the side's reliable sites, and of its others."""
    known = [credit(reliability) for stance, reliability in votes if stance == side]
    crowd = fsum(reliability**POWER for reliability in known if not is_reliable(reliability))
    return fsum(reliability**POWER for reliability in known if is_reliable(reliability)), min(crowd, CROWD_WEIGHT)
