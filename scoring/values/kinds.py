"""What all kinds of value share."""

import html
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

LONGEST_PARSED = 2000
"""A longer value is compared as plain text."""

_T = TypeVar("_T", bound=Hashable)
_ACCENTS = re.compile("[\u0300-\u036f]")
_NO_CLAIM = re.compile(
    r"[-–—?*.\s]*|n/a|n\.a\.?|#n/a|na|nan|null|tb[adc]|unknown( authors?)?|unspecified|no (data|information|author)"
    r"|(.{0,30}[-:] ?)?(n/a|not (available|applicable|provided|specified|stated|known|listed|given)\b.{0,30})"
)


class Kind(StrEnum):
    PEOPLE = "people"
    NUMBER = "number"
    TIME = "time"
    IDENTIFIER = "identifier"
    CATEGORY = "category"
    TEXT = "text"


class Reading(NamedTuple):
    """A value as it is compared."""

    key: str
    """Equal for equal values, however they were written."""
    axis: str = ""
    """What `position` measures, such as a currency. Only values on one axis can be near each other."""
    position: float = math.nan
    form: str = ""
    """Where the forms of an item's values differ, the values are read again in each other's light."""
    parts: Any = None
    """The parsed value, or None for plain text."""


def composed(text: str) -> str:
    """Unicode can write "é" as one character or as two. This is the form with one."""
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """The text without differences of case, accents, spacing or HTML escaping."""
    if "&" in text:
        text = html.unescape(text)
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return " ".join(text.casefold().split())


def is_claim(text: str) -> bool:
    """False for a blank, and for a placeholder such as "Not Available"."""
    return not _NO_CLAIM.fullmatch(fold(text))


def commonest(counted: Iterable[tuple[_T | None, int]]) -> _T | None:
    """The value other than None with the largest total count; of equals, the first."""
    totals = Counter[_T]()
    for value, count in counted:
        if value is not None:
            totals[value] += count
    return max(totals, key=totals.__getitem__, default=None)
