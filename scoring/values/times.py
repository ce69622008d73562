"""Dates and times of day, whole or in part."""

import re
from collections.abc import Sequence
from datetime import date

from veracity.scoring.values.dates import DATE, LEAP_YEAR, MONTH, Moment, read_date
from veracity.scoring.values.kinds import Reading, commonest, fold

_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?P<fraction>\.\d+)?)?|(?= ?[ap]\.?m\b)|(?<=-\d\dt\d\d)(?!\d))"
    rf"(?: ?(?P<half>noon|midnight|[ap](?:\.?m\.?|(?={MONTH})|\b)))?"
    r"(?: ?\(?(?:(?:utc|gmt)?(?P<offset>[-+](?:0\d|1[0-4])(?::?[0-5]\d|(?<=:\d\d:\d\d...)$))\b|(?P<utc>z|utc|gmt)\b))?"
)
_FRACTION = re.compile(r"(?<!\d)[1-9]/\d{4}")
"""Such as a shutter's speed, which would pass for a month."""
_LONGEST = 100
_MOST_OTHER_WORDS = 4
_DAY_SECONDS = 86_400


def read_moment(text: str) -> Moment | None:
    """Read "2011-12-08 13:55", "1:55pDec 8" or "March 1879". None if the text is no date or time."""
    if len(text := fold(text)) > _LONGEST:
        return None
    moment, _, rest = take_moment(text)
    is_fraction = moment is not None and moment.day is None and _FRACTION.search(text)
    return None if is_fraction or len(re.findall(r"[^\W\d]+", rest)) > _MOST_OTHER_WORDS else moment


def take_moment(text: str) -> tuple[Moment | None, re.Match[str] | None, str]:
    """The date and time in a text in lower case, the time of day as it is written, and what is left of the text."""
    clock = _CLOCK.search(text)
    rest = f"{text[: clock.start()].removesuffix('t')} , {text[clock.end() :]}" if clock else text
    written = DATE.search(rest)
    moment = read_date(written[0]) if written else Moment() if clock else None
    if moment and clock:
        moment = _at(clock, moment)
    return moment, clock, DATE.sub("", rest, count=1)


def _at(clock: re.Match[str], day: Moment) -> Moment | None:
    hour, minute, second = (int(part or 0) for part in clock.group("hour", "minute", "second"))
    if hour > 24 or minute > 59 or second > 60:
        return None
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"][0] in "pn")
    return day._replace(seconds=hour * 3600 + minute * 60 + second, offset=_offset(clock))


def _offset(clock: re.Match[str]) -> int | None:
    if text := clock["offset"]:
        return (int(text[1:3]) * 3600 + int(text[3:].lstrip(":") or 0) * 60) * (-1 if text[0] == "-" else 1)
    return 0 if clock["utc"] else None


def _reading(moment: Moment) -> Reading:
    year, month, day, seconds, offset, swappable = moment
    axis = "".join(letter for letter, part in zip("ymdt", moment, strict=False) if part is not None)
    days = date(year or LEAP_YEAR, month or 1, 1).toordinal() + (day or 1) - 1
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
