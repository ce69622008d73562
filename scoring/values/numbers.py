"""Numbers, with their units and currencies."""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from veracity.scoring.values.digits import SPACED_NUMBER, meanings, multiple_of
from veracity.scoring.values.kinds import Reading, commonest
from veracity.scoring.values.money import CURRENCIES, SIGN

# Pint would read these as farads, coulombs, nothing at all, and so on.
_UNIT_SPELLINGS = {"F": "degF", "C": "degC", "°": "degree", '"': "inch", "'": "foot", "mcg": "microgram"}
_SYMBOLS = "".join(sorted({sign[-1] for sign in CURRENCIES if not sign[-1].isalpha()}))
_QUANTITY = re.compile(
    rf"(?P<sign>[-+]?)(?P<before>{SIGN}|[A-Za-z]{{1,2}}\$|[A-Z]{{3}}(?= ))? ?(?P<inner_sign>-?)"
    rf"(?P<digits>{SPACED_NUMBER})(?P<exponent>[eE][-+]?\d{{1,3}})?(?: (?P<over>\d)/(?P<under>[1-9]\d?))?\.? ?"
    rf"(?P<after>(?!\.)(?:[^\W\d]|[%°\"'{_SYMBOLS}])(?:[^\W\d]|[ /°{_SYMBOLS}]){{0,24}}[23]?)?"
)
_FEET_AND_INCHES = re.compile(r"(\d{1,3}) ?(?:'|ft\.?|feet) ?(\d{1,2}(?:\.\d+)?) ?(?:\"|''|in\.?|inches)?")
_PLAIN = re.compile(r"-?\d{1,15}(?:\.(?:\d{1,2}|\d{4,20}))?")
_TOO_LONG = re.compile(r"(?:[ ']?\d){16,}")
"""For a float to tell from its neighbours."""
_LONGEST = 80


class Quantity(NamedTuple):
    amount: float
    unit: str = ""
    """As written, or a currency's code."""
    otherwise: float | None = None
    """The other amount that "1,234" or "1.234" may mean."""


def read_quantity(text: str) -> Quantity | None:
    """Read "1,299.50", "1.299,50 €", "$1.2M" or "5 ft 11 in". None if the text is not one quantity."""
    if _PLAIN.fullmatch(text):
        return Quantity(float(text))
    if len(text := " ".join(text.replace("−", "-").replace("’", "'").split())) > _LONGEST:
        return None
    if height := _FEET_AND_INCHES.fullmatch(text):
        return Quantity(int(height[1]) * 12 + float(height[2]), "inch")
    match = _QUANTITY.fullmatch(text)
    if not match or _TOO_LONG.fullmatch(match["digits"].strip("0")):
        return None
    multiple, unit = _multiple_and_unit(match["before"] or "", (match["after"] or "").rstrip(". "))
    factor = float(f"1{match['exponent'] or ''}") * multiple * (-1 if "-" in match.group("sign", "inner_sign") else 1)
    fraction = int(match["over"]) / int(match["under"]) if match["over"] else 0
    amount, *other = ((amount + fraction) * factor for amount in meanings(match["digits"]))
    return Quantity(amount, unit, *other) if math.isfinite(amount) else None


def _multiple_and_unit(before: str, after: str) -> tuple[float, str]:
    first, _, rest = after.partition(" ")
    multiple = multiple_of(first, CURRENCIES.get(before.lower() or rest.lower(), before or None))
    unit = (rest if multiple else after) or before
    return multiple or 1, CURRENCIES.get(unit.lower(), unit)


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


@lru_cache(maxsize=4096)
def _base_unit(unit: str) -> tuple[str, float, float]:
    """The axis that a unit measures on, with the factor and offset that lead there."""
    if not unit or unit in CURRENCIES.values():
        return unit, 1, 0
    spelling = _UNIT_SPELLINGS.get(unit.replace("° ", "").lstrip("°") or unit, unit)
    spelling = re.sub(r"(?<=[a-z])([23])$", r"**\1", spelling)
    for attempt in (spelling, spelling.lower()):
        try:
            zero, one = (_registry().Quantity(x, attempt).to_base_units() for x in (0.0, 1.0))
        except Exception:  # Pint evaluates units as expressions, and passes on whatever that raises.
            continue
        if one.dimensionless and unit in ("%", "percent"):
            return "%", 1, 0
        return str(one.units), one.magnitude - zero.magnitude, zero.magnitude
    return unit.casefold().removesuffix("s"), 1, 0


def _reading(quantity: Quantity) -> Reading:
    axis, factor, offset = _base_unit(quantity.unit)
    # Conversion leaves noise in the last digits.
    position = (
        quantity.amount + 0.0 if factor == 1 and not offset else float(f"{quantity.amount * factor + offset:.11g}")
    )
    form = quantity.unit if quantity.otherwise is None else f"{quantity.unit}?{quantity.amount}"
    return Reading(f"{position:.15g} {axis}".rstrip(), axis, position, form, quantity)


def _key(amount: float, unit: str) -> str:
    return _reading(Quantity(amount, unit)).key


def read(text: str) -> Reading | None:
    quantity = read_quantity(text)
    return None if quantity is None else _reading(quantity)


def harmonise(readings: Sequence[Reading], counts: Sequence[int]) -> list[Reading]:
    """A bare number takes the item's usual unit, and "1.234" means what another source says plainly."""
    quantities: list[Quantity] = [reading.parts for reading in readings]
    usual = commonest((q.unit or None, count) for q, count in zip(quantities, counts, strict=True)) or ""
    quantities = [q._replace(unit=q.unit or usual) for q in quantities]
    is_open = any(q.otherwise is not None for q in quantities)
    plain = {_key(q.amount, q.unit) for q in quantities if q.otherwise is None} if is_open else set()
    stated = {_key(q.amount, q.unit) for q in quantities} if is_open else set()

    def settled(q: Quantity) -> Quantity:
        if q.otherwise is None or _key(q.amount, q.unit) in plain:
            return Quantity(q.amount, q.unit)
        # Between "1,234" and "1.234", both are taken to group thousands.
        confirmed = _key(q.otherwise, q.unit) in (stated if q.otherwise > q.amount else plain)
        return Quantity(q.otherwise if confirmed else q.amount, q.unit)

    return [_reading(settled(quantity)) for quantity in quantities]
