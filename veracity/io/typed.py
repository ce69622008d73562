"""Reads the dates and site names that people type."""

import re
from datetime import UTC, date, datetime, timedelta, timezone
from typing import Any

from veracity.corpus.errors import VeracityError
from veracity.corpus.urls import ROWS_SITE, host_of, site_of, typed_url
from veracity.scoring.values.dates import MONTH, Moment, read_date
from veracity.scoring.values.times import take_moment

_AGO = re.compile(r"(\d{1,4}) ?(hour|day|week|month|year|h|d|w|y)s?(?: ago)?")
_UNITS = {"h": "hours", "d": "days", "w": "weeks", "m": "months", "y": "years"}
_DAYS_AGO = {"today": 0, "yesterday": 1}
_COMPACT = re.compile(r"^(\d{4})(\d\d)(\d\d)(?!\d)")
_YEAR_FIRST = re.compile(rf"\d{{4}}([-/ ](?:\d\d?|{MONTH}))?", re.ASCII)
_FILLER = re.compile(r"(?:[\s,;.]|\b(?:at|on|mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b)*")
_LONGEST = 60


def typed_period(given: str | date, now: datetime | None = None) -> tuple[datetime, datetime]:
    """The start of the year, month, day or moment that is named, and the start of the next. UTC, if no zone is."""
    from dateutil.relativedelta import relativedelta

    now = now or datetime.now(UTC)
    text = " ".join(str(given).split())
    if ago := _AGO.fullmatch(text.lower()):
        step: dict[str, Any] = {_UNITS[ago[2][0]]: int(ago[1])}
        start, step = now - relativedelta(**step), {}
    else:
        if text.lower() in _DAYS_AGO:
            text = (now - timedelta(_DAYS_AGO[text.lower()])).date().isoformat()
        start, finest = _calendar_date(text)
        step = {f"{finest}s": 1}
    try:
        return start, start + relativedelta(**step)
    except (OverflowError, ValueError):  # there is no year after 9999
        return start, datetime.max.replace(tzinfo=start.tzinfo)


def _calendar_date(text: str) -> tuple[datetime, str]:
    """The start of what is named, and its finest part."""
    moment, clock, rest = take_moment(_COMPACT.sub(r"\1-\2-\3", text.lower()[:_LONGEST]))
    if short := _YEAR_FIRST.fullmatch(text.lower()):
        moment, rest = read_date(short[0]) if short[1] else Moment(int(text)), ""
    # The name of a zone is left over, and so refused: CST, for one, names three.
    if not moment or len(text) > _LONGEST or not _FILLER.fullmatch(rest):
        raise VeracityError(f"{text[:_LONGEST]!r} is not a date; write one as 2026-03-01, March 2026 or 7 days ago")
    year, month, day, seconds, offset, swappable = moment
    if not year or f"{year:04}" not in text or (clock and not day):
        raise VeracityError(f"{text!r} is not a whole date; write it with its year in full, as in 2026-03-01")
    if swappable:
        either = " or ".join(f"{year}-{one:02}-{other:02}" for one, other in ((day, month), (month, day)))
        raise VeracityError(f"{text!r} could be {either}; write the one that you mean")
    start = datetime(year, month or 1, day or 1, tzinfo=timezone(timedelta(seconds=offset or 0)))
    if not clock:
        return start, "day" if day else "month" if month else "year"
    finest = next(part for part in ("second", "minute", "hour") if clock[part])
    return start + timedelta(seconds=(seconds or 0) + float(clock["fraction"] or 0)), finest


def typed_site(text: str) -> str:
    """A site is a registered domain. A part of one is refused, since taking the whole for it would do too much."""
    if text.startswith(ROWS_SITE):
        return text
    try:
        url = typed_url(text)
    except VeracityError:
        raise VeracityError(f"{text[:200]!r} is not a site; name one as example.org") from None
    site = site_of(url)
    if host_of(url).removesuffix(".") not in (site, f"www.{site}") or url.split("/", 3)[3]:
        raise VeracityError(f"{text.strip()[:200]} is only part of the site {site}; name {site} if you mean all of it")
    return site
