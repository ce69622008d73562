"""A number or a range with its unit, as health prose writes it."""

import re
from dataclasses import dataclass
from typing import Self

from veracity.scoring.values.digits import NUMBER, meanings, multiple_of

# A unit's spellings, what it measures, and its size in that measure.
_UNITS = {
    "mg/dL": (r"mg ?/ ?dl|milligrams per deciliter", "mg/dL", 1),
    "g/dL": (r"g ?/ ?dl|grams per deciliter", "mg/dL", 1000),
    "ng/mL": (r"ng ?/ ?ml|nanograms per milliliter", "mg/dL", 0.0001),
    "mmol/L": (r"mmol ?/ ?l|millimoles per lit(?:er|re)", "mmol/L", 1),
    "mEq/L": (r"meq ?/ ?l", "mEq/L", 1),
    "mIU/L": (r"mi?u ?/ ?l", "mIU/L", 1),
    "mmHg": (r"mm ?hg", "mmHg", 1),
    "bpm": (r"bpm|beats (?:per|a) minute", "bpm", 1),
    "°F": (r"[°º] ?f|degrees f(?:ahrenheit)?", "°F", 1),
    "°C": (r"[°º] ?c|degrees c(?:elsius)?", "°C", 1),
    "mg": (r"mgs?|milligram(?:me)?s?", "mass", 1),
    "mcg": (r"mcg|[µμu]g|microgram(?:me)?s?", "mass", 0.001),
    "g": (r"gm?|gram(?:me)?s?", "mass", 1000),
    "IU": (r"ius?|international units", "IU", 1),
    "hours": (r"hours?|hrs?", "time", 1),
    "days": (r"days?", "time", 24),
    "weeks": (r"weeks?", "time", 168),
    "months": (r"months?", "time", 730),
}
_SPELT = dict(enumerate("one two three four five six seven eight nine ten eleven twelve".split(), 1)) | {14: "fourteen"}
_SPELT_VALUES = {word: value for value, word in _SPELT.items()}
_NUMBER = rf"(?:{NUMBER}|{'|'.join(_SPELT_VALUES)})"
_ANY_UNIT = "|".join(spellings for spellings, _, _ in _UNITS.values())
AMOUNT = re.compile(
    rf"(?<![\w.,/–-])(?<!\d )(?:(?:(?<=between )(?P<start>{_NUMBER}) ?(?P<start_unit>{_ANY_UNIT})? and "
    rf"|(?P<low>{_NUMBER}) ?(?P<low_unit>{_ANY_UNIT})?(?: ?[-–—] ?| to | or )))?"
    rf"(?P<high>{_NUMBER})(?: (?P<multiple>million|thousand))? ?(?P<unit>{_ANY_UNIT})\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Amount:
    low: float
    high: float
    unit: str

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        """From a match of `AMOUNT`. A range in two units is given in the first."""
        unit = _unit(found["start_unit"] or found["low_unit"] or found["unit"])
        size, high = multiple_of(found["multiple"] or "") or 1, _number(found["high"])
        low = _number(found["start"] or found["low"] or found["high"])
        top = high * size * (_UNITS[_unit(found["unit"])][2] / _UNITS[unit][2])
        # "1 to 2 million" names the multiple once.
        return cls(low * size if low <= high and not (found["start_unit"] or found["low_unit"]) else low, top, unit)

    @property
    def measure(self) -> str:
        """Amounts can be compared if this is the same."""
        return _UNITS[self.unit][1]

    @property
    def ends(self) -> tuple[float, float]:
        size = _UNITS[self.unit][2]
        return self.low * size, self.high * size

    def __str__(self) -> str:
        return (
            f"{self.high:.10g} {self.unit}"
            if self.low == self.high
            else f"{self.low:.10g}-{self.high:.10g} {self.unit}"
        )


def _unit(written: str) -> str:
    return next(name for name, (spellings, _, _) in _UNITS.items() if re.fullmatch(spellings, written, re.IGNORECASE))


def _number(written: str) -> float:
    return _SPELT_VALUES.get(written.casefold()) or meanings(written)[0]
