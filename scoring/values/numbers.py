"""Numbers, with their units and currencies."""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from veracity.scoring.values.kinds import Reading, commonest

_CURRENCIES = {
    **dict.fromkeys(("$", "us$", "dollar", "dollars"), "USD"),
    **dict.fromkeys(("€", "euro", "euros"), "EUR"),
    "£": "GBP",
    "¥": "JPY",
    "₹": "INR",
    "₩": "KRW",
    "₽": "RUB",
    "zł": "PLN",
    "c$": "CAD",
    "ca$": "CAD",
    "a$": "AUD",
    "au$": "AUD",
    "nz$": "NZD",
    "r$": "BRL",
    **{code.lower(): code for code in ("USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "CNY", "INR")},
}
_MULTIPLES = {"thousand": 1e3, "million": 1e6, "mil": 1e6, "mn": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}
_LETTER_MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "T": 1e12}
_MONEY_MULTIPLES = {"m": 1e6, "b": 1e9}
# Pint would read these as farads, coulombs, nothing at all, and so on.
_UNIT_SPELLINGS = {"F": "degF", "C": "degC", "°": "degree", '"': "inch", "'": "foot", "mcg": "microgram"}
_QUANTITY = re.compile(
    r"(?P<sign>[-+]?)(?P<before>[A-Za-z]{0,2}[$€£¥₹₩₽]|[A-Z]{3}(?= )|USD|EUR|GBP)? ?(?P<inner_sign>-?)"
    r"(?P<digits>\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+)(?P<exponent>[eE][-+]?\d{1,3})?"
    r"(?: (?P<over>\d)/(?P<under>[1-9]\d?))?\.? ?(?P<after>(?:[^\W\d]|[%°$€£¥₹₩₽\"'])(?:[^\W\d]|[ /°$€.]){0,24}[23]?)?"
)
_FEET_AND_INCHES = re.compile(r"(\d{1,3}) ?(?:'|ft\.?|feet) ?(\d{1,2}(?:\.\d+)?) ?(?:\"|''|in\.?|inches)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|[1-9]\d{0,2}(?:\.\d{3})+")
_PLAIN = re.compile(r"-?\d{1,15}(?:\.(?:\d{1,2}|\d{4,20}))?")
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
    if not (match := _QUANTITY.fullmatch(text)) or not (amounts := _amounts(match["digits"])):
        return None
    multiple, unit = _multiple_and_unit(match["before"] or "", (match["after"] or "").rstrip(". "))
    factor = float(f"1{match['exponent'] or ''}") * multiple * (-1 if "-" in match.group("sign", "inner_sign") else 1)
    fraction = int(match["over"]) / int(match["under"]) if match["over"] else 0
    amount, *other = ((amount + fraction) * factor for amount in amounts)
    return Quantity(amount, unit, *other) if math.isfinite(amount) else None


def _amounts(digits: str) -> list[float]:
    """What the digits may mean, the likeliest first."""
    digits = digits.replace(" ", "").replace("'", "")
    marks = re.sub(r"\d", "", digits)
    whole = re.sub(r"\D", "", digits)
    if len(whole.strip("0")) > 15 and not marks:  # too long for a float to keep apart
        return []
    if len(marks) <= 1:
        decimal = float(digits.replace(",", "."))
        if not _GROUPED.fullmatch(digits):
            return [decimal]
        return [float(whole), decimal] if marks == "," else [decimal, float(whole)]
    if _GROUPED.fullmatch(digits):
        return [float(whole)]
    head, _, tail = digits.rpartition(marks[-1])
    return [float(f"{head.replace(marks[0], '')}.{tail}")] if marks[-1] not in head and _GROUPED.fullmatch(head) else []


def _multiple_and_unit(before: str, after: str) -> tuple[float, str]:
    first, _, rest = after.partition(" ")
    money = bool(before) or rest.lower() in _CURRENCIES
    multiple = _MULTIPLES.get(first.lower()) or _LETTER_MULTIPLES.get(first) or (money and _MONEY_MULTIPLES.get(first))
    unit = (rest if multiple else after) or before
    return multiple or 1, _CURRENCIES.get(unit.lower(), unit)


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


@lru_cache(maxsize=4096)
def _base_unit(unit: str) -> tuple[str, float, float]:
    """The axis that a unit measures on, with the factor and offset that lead there."""
    if not unit or unit in _CURRENCIES.values():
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
