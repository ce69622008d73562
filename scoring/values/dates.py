"""Calendar dates as they are written, whole or in part."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

LEAP_YEAR = 2000
"""It stands in for a year that is not given."""
_MONTHS = "january february march april may june july august september october november december".split()
_NUMBER_OF = {name: number for number, month in enumerate(_MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}
MONTH = rf"(?:{'|'.join(_NUMBER_OF)})(?![a-z])"
_DAY = r"\d\d?(?:st|nd|rd|th)?(?!\d)"
_YEAR = r"[\s,.-]{0,5}\d{4}(?!\d)"
_FLAGS = re.IGNORECASE | re.ASCII

DATE = re.compile(
    r"(?<![a-z\d])(?=[\djfmasond])(?:(?<!\d\.)(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d))(?!\.?\d)"
    r"|(?<!\d[-/.])(?:[12]\d{3}[-/](?:0\d|1[0-2])|(?:0\d[-/.]|1?\d[-/])[12]\d{3})(?![-/.]?\d)"
    rf"|\d{{4}}[- ]{MONTH}[\s.-]{{0,4}}{_DAY}(?!{_YEAR})|{MONTH}(?:[\s.-]{{0,4}}{_DAY}(?:{_YEAR})?|{_YEAR})"
    rf"|{_DAY}(?: of)?[\s.-]{{0,3}}{MONTH}(?:{_YEAR}|-\d\d(?!\d)|(?![\s.]{{0,4}}{_DAY}{_YEAR})))",
    _FLAGS,
)
_MONTH_NAME = re.compile(MONTH, _FLAGS)
_FIRST_SHORT_YEAR = 1969
"""A year of two digits is in the century that begins here, as in POSIX."""


class Moment(NamedTuple):
    """The parts of a date and time that a text states."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    seconds: int | None = None
    """Since midnight."""
    offset: int | None = None
    """Seconds ahead of UTC."""
    swappable: bool = False
    """Day and month may be the other way round, as in 01/02/2024."""


@lru_cache(maxsize=65_536)
def read_date(written: str) -> Moment | None:
    """From a match of `DATE`; None if no calendar has it. Of two numbers, the day is first only if dots part them."""
    numbers = re.findall("[0-9]+", written)
    year = next((int(number) for number in numbers if len(number) == 4), None)
    small = [int(number) for number in numbers if len(number) < 4]
    if name := _MONTH_NAME.search(written):
        small.insert(0, _NUMBER_OF[name[0].lower()])
    if len(small) == 3:
        year = _FIRST_SHORT_YEAR + (small.pop() - _FIRST_SHORT_YEAR) % 100
    is_open = len(numbers) == 3 and len(numbers[0]) < 4
    if is_open and (small[0] > 12 or ("." in written and small[1] <= 12)):
        small.reverse()
    month, day = small[0], small[1] if len(small) > 1 else None
    try:
        date(LEAP_YEAR if year is None else year, month, 1 if day is None else day)
    except ValueError:
        return None
    return Moment(year, month, day, swappable=is_open and max(small) <= 12 and month != day)
