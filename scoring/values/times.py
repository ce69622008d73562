"""Dates and times of day, whole or in part."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import NamedTuple

from veracity.scoring.values.kinds import Reading, commonest, fold

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_MONTH_NAME = rf"{_MONTH}(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?![a-z])"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?(?!\d)"
_DATE = re.compile(
    r"(?<![\d.])(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)|^\d{4}-\d\d$)(?!\.?\d)"
    rf"|(?<![a-z\d])(?:(?:\d{{4}}[- ])?{_MONTH_NAME}[-. ]*{_DAY}(?:[-, ]+\d{{4}})?"
    rf"|{_DAY}(?: of)?[-. ]*{_MONTH_NAME}(?:[-,. ]+\d{{4}}|-\d\d)?|{_MONTH_NAME}[-,. ]+\d{{4}})"
)
_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?|(?= ?[ap]\.?m\b))"
    rf"(?: ?(?P<half>noon|midnight|[ap](?:\.?m\.?|(?={_MONTH})|\b)))?"
    r"(?: ?\(?(?:(?:utc|gmt)?(?P<offset>[-+](?:0\d|1[0-4]):?[0-5]\d)\b|(?P<utc>z|utc|gmt)\b))?"
)
_LONGEST = 100
_MOST_OTHER_WORDS = 4
_DAY_SECONDS = 86_400
_LEAP_YEAR = 2000
_DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))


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


def read_moment(text: str) -> Moment | None:
    """Read "2011-12-08 13:55", "1:55pDec 8" or "March 1879". None if the text is no date or time."""
    if len(text := fold(text)) > _LONGEST:
        return None
    clock = _CLOCK.search(text)
    rest = f"{text[: clock.start()].removesuffix('t')} ; {text[clock.end() :]}" if clock else text
    written = _DATE.search(rest)
    day = _read_date(written[0]) if written else Moment()
    if day is None or len(re.findall(r"[^\W\d]+", _DATE.sub("", rest))) > _MOST_OTHER_WORDS:
        return None
    if not clock:
        return day if written else None
    hour, minute, second = (int(part or 0) for part in clock.group("hour", "minute", "second"))
    if hour > 24 or minute > 59 or second > 60:
        return None
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"][0] in "pn")
    return day._replace(seconds=hour * 3600 + minute * 60 + second, offset=_offset(clock))


def _offset(clock: re.Match[str]) -> int | None:
    if text := clock["offset"]:
        return (int(text[1:3]) * 3600 + int(text[-2:]) * 60) * (-1 if text[0] == "-" else 1)
    return 0 if clock["utc"] else None


@lru_cache(maxsize=65_536)
def _read_date(text: str) -> Moment | None:
    from dateutil.parser import parse

    # A part that the text leaves out comes back as the default, so two defaults reveal it.
    dotted = bool(re.match(r"\d\d?\.", text))
    try:
        one, other = (parse(text, default=default, dayfirst=dotted) for default in _DEFAULTS)
    except (ValueError, OverflowError):
        return None
    year, month, day = (a if a == b else None for a, b in zip(one.timetuple()[:3], other.timetuple()[:3], strict=True))
    return Moment(year, month, day, swappable=bool(re.match(r"\d\d?[-/.]\d", text)) and one.day <= 12)


def _reading(moment: Moment) -> Reading:
    year, month, day, seconds, offset, swappable = moment
    axis = "".join(letter for letter, part in zip("ymdt", moment, strict=False) if part is not None)
    days = date(year or _LEAP_YEAR, month or 1, 1).toordinal() + (day or 1) - 1
    position = days * _DAY_SECONDS + (seconds or 0) - (offset or 0)
    return Reading(f"{axis} {position}", axis, position, f"{axis} {offset} {swappable and (month, day)}", moment)


def read(text: str) -> Reading | None:
    if re.fullmatch(r"[12]\d{3}", text):
        return _reading(Moment(int(text)))
    moment = read_moment(text)
    return None if moment is None else _reading(moment)


def harmonise(readings: Sequence[Reading], counts: Sequence[int]) -> list[Reading]:
    """What a value leaves unsaid (year, date of a time, zone, which number is the day) comes from the rest."""
    counted: list[tuple[Moment, int]] = [(reading.parts, n) for reading, n in zip(readings, counts, strict=True)]
    certain = {(m.month, m.day) for m, _ in counted if not m.swappable}
    year = commonest((m.year, n) for m, n in counted)
    offset = commonest((m.offset, n) for m, n in counted)

    def ordered(m: Moment) -> Moment:
        swap = m.swappable and (m.month, m.day) not in certain and (m.day, m.month) in certain
        return m._replace(month=m.day, day=m.month) if swap else m

    counted = [(ordered(m), n) for m, n in counted]
    usual = commonest(((m.month, m.day) if m.day else None, n) for m, n in counted) or (None, None)

    def completed(m: Moment) -> Moment:
        if m.seconds is None:
            return m._replace(year=m.year or year)
        month, day = (m.month, m.day) if m.month else usual
        return Moment(m.year or year, month, day, m.seconds, offset if m.offset is None else m.offset)

    return [_reading(completed(moment)) for moment, _ in counted]
