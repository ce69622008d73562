"""Reads the dates and site names that people type."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import Any

from veracity.corpus.errors import VeracityError
from veracity.corpus.urls import host_of, site_of, typed_url

_AGO = re.compile(r"(\d{1,4}) ?(hour|day|week|month|year|h|d|w|y)s?(?: ago)?")
_UNITS = {"h": "hours", "d": "days", "w": "weeks", "m": "months", "y": "years"}
_DAYS_AGO = {"today": 0, "yesterday": 1}
_PARTS = ("year", "month", "day", "hour", "minute", "second")
# They differ in every part, so a part that was not typed shows. Both are leap years, in months of 31 days.
_FILLERS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, 1, 1, 1, tzinfo=UTC))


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
    return start, start + relativedelta(**step)


def _calendar_date(text: str) -> tuple[datetime, str]:
    from dateutil.parser import parse

    def read(filler: datetime, dayfirst: bool = False) -> datetime:
        return parse(text, default=filler, dayfirst=dayfirst, tzinfos=_known_zone)

    try:
        start, other = map(read, _FILLERS)
        turned = start if re.match(r"\d{4}", text) else read(_FILLERS[0], dayfirst=True)
        start.timestamp()
    except (ValueError, OverflowError):
        raise VeracityError(f"{text[:60]!r} is not a date; write one as 2026-03-01, March 2026 or 7 days ago") from None
    typed = [part for part in _PARTS if getattr(start, part) == getattr(other, part)]
    if f"{start.year:04}" not in text or typed != list(_PARTS[: len(typed)]) or not typed or start.year > 9000:
        raise VeracityError(f"{text[:60]!r} is not a whole date; write it with its year in full, as in 2026-03-01")
    if turned != start:
        raise VeracityError(f"{text!r} could be {turned:%Y-%m-%d} or {start:%Y-%m-%d}; write the one that you mean")
    return start, typed[-1]


def _known_zone(name: str | None, offset: int | None) -> Any:
    if name and offset is None:
        raise ValueError(name)  # CST, for one, names three zones
    return UTC if offset is None else offset


def typed_site(text: str) -> str:
    """A site is a registered domain. A part of one is refused, since taking the whole for it would do too much."""
    try:
        url = typed_url(text)
    except VeracityError:
        raise VeracityError(f"{text[:200]!r} is not a site; name one as example.org") from None
    site = site_of(url)
    if host_of(url).removesuffix(".") not in (site, f"www.{site}") or url.split("/", 3)[3]:
        raise VeracityError(f"{text.strip()[:200]} is only part of the site {site}; name {site} if you mean all of it")
    return site
