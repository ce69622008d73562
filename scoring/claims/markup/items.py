"""Reading the values of a schema.org item, in whichever shape they are given."""

import re
from collections.abc import Iterator, Mapping
from html import unescape
from itertools import islice
from typing import Any

from veracity.scoring.claims.markup.fields import MAX_VALUE, squeeze

Item = Mapping[str, Any]

MAX_ITEMS = 50
_UNIT_CODES = {"KGM": "kg", "GRM": "g", "MGM": "mg", "LBR": "lb", "ONZ": "oz", "CMT": "cm", "MMT": "mm", "MTR": "m"}


def types_of(item: Item) -> set[str]:
    names = (name for given in listed(item.get("@type")) if isinstance(given, str) for name in given.split())
    return {re.split("[/:#]", name.rstrip("/"))[-1].lower() for name in names}


def name_of(item: Any) -> str:
    """A plain value, or the text that stands for a nested item."""
    item = next(iter(listed(item)), None)
    if not isinstance(item, dict):
        return plain_text(item)
    unit = plain_text(item.get("unitText") or item.get("unitCode"))
    if unit and (amount := plain_text(item.get("value"))):
        return f"{amount} {_UNIT_CODES.get(unit, unit)}"
    name = next(iter(listed(item.get("name") or item.get("@value"))), None)
    return plain_text(name.get("@value") if isinstance(name, dict) else name)


def values_at(item: Item, path: str, by_id: Mapping[str, Item]) -> Iterator[tuple[Any, Item]]:
    """The first values at a dotted path, with the items that hold them. References would multiply at every step."""
    above, _, key = path.rpartition(".")
    holders = (value for value, _ in values_at(item, above, by_id) if isinstance(value, dict)) if above else (item,)
    found = ((value, holder) for holder in holders for value in listed(holder.get(key)))
    for value, holder in islice(found, MAX_ITEMS):
        if isinstance(value, dict) and isinstance(value.get("@id"), str):
            value = {**by_id.get(value["@id"], {}), **value}
        yield value, holder


def plain_text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    text = squeeze(unescape(str(value)[: 10 * MAX_VALUE]))
    return text if len(text) <= MAX_VALUE else ""


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
