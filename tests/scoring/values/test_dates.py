from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veracity.corpus.errors import VeracityError
from veracity.io.typed import typed_period
from veracity.scoring.claims.markup.fields import read_field
from veracity.scoring.signals.dates import iso_date
from veracity.scoring.values.times import read_moment

FORMS = ["%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%B %d, %Y", "%b. %d %Y", "%d-%b-%Y", "%Y %b %d", "%dth of %B, %Y"]


@settings(derandomize=True, max_examples=300)
@given(st.dates(date(1971, 1, 1), date(2099, 12, 31)), st.sampled_from(FORMS))
def test_every_reader_takes_every_spelling(day, form):
    text = day.strftime(form)
    assert read_moment(text)[:3] == (day.year, day.month, day.day)
    assert iso_date(f"Updated on {text}.") == day.isoformat()
    assert read_field("date", f"Gull Press ({text})") == text
    assert typed_period(text)[0].date() == day


@pytest.mark.parametrize(
    ("text", "parts"),
    [("8-Dec-11", (2011, 12, 8)), ("13/3/70", (1970, 3, 13)), ("Feb 29", (None, 2, 29)), ("03/2024", (2024, 3, None))],
)
def test_parts_that_are_left_out(text, parts):
    assert read_moment(text)[:3] == parts


@pytest.mark.parametrize("text", ["Feb 29, 2023", "13/13/2020", "1/2000 s", "3.2019", "10.2019", "Marbles 2020"])
def test_what_is_no_date(text):
    assert read_moment(text) is None


@pytest.mark.parametrize(
    ("text", "start", "length"),
    [
        ("2026-03-01T10", (10,), timedelta(hours=1)),
        ("March 1, 2026 at 3:30 PM", (15, 30), timedelta(minutes=1)),
        ("Sun, 1 Mar 2026 10:00:00 GMT", (10,), timedelta(seconds=1)),
        ("2026-03-01 10:00:01.25+01:00", (9, 0, 1, 250_000), timedelta(seconds=1)),
        ("20260301", (), timedelta(days=1)),
        ("2026 March", (), timedelta(days=31)),
    ],
)
def test_a_typed_period_is_as_long_as_its_finest_part(text, start, length):
    start = datetime(2026, 3, 1, *start, tzinfo=UTC)
    assert typed_period(text) == (start, start + length)


@settings(derandomize=True, max_examples=500)
@given(st.lists(st.sampled_from([*"0139 ,.:/-+tzſ٣", "12", "2024", "0000", "feb", "sept", "pm"])).map("".join))
def test_any_text_is_read_or_refused(text):
    read_moment(text), iso_date(text), read_field("date", text)
    try:
        start, end = typed_period(text)
    except VeracityError:
        return
    assert start < end


@pytest.mark.parametrize("text", ["9999", "9999-12", "9999-12-31", "9999-12-31T23:59:59-05:00"])
def test_the_last_period_ends_with_the_calendar(text):
    start, end = typed_period(text)
    assert start.timestamp() < end.timestamp()
    assert (end.year, end.month, end.day, end.hour) == (9999, 12, 31, 23)
