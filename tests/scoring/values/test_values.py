import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veracity.scoring.truth import (
    Kind,
    format_people,
    is_claim,
    read_people,
    read_quantity,
    read_value,
    recognise,
    same_value,
)
from veracity.scoring.truth.grading import credit
from veracity.scoring.values import read_together


@pytest.mark.parametrize(
    ("kind", "one", "other"),
    [
        (Kind.NUMBER, "1,299.50", "1.299,5"),
        (Kind.NUMBER, "1 234 567", "1.234567 million"),
        (Kind.NUMBER, "1.234", "1,234"),
        (Kind.NUMBER, "$1.2M", "1,200,000 USD"),
        (Kind.NUMBER, "€5", "5,00 EUR"),
        (Kind.NUMBER, "1 kg", "1,000 g"),
        (Kind.NUMBER, "4 g", "4,000 mg"),
        (Kind.NUMBER, "4 g", "4.000 mg"),
        (Kind.NUMBER, "1250 g", "1,250 kg"),
        (Kind.NUMBER, "5 KG", "5"),
        (Kind.NUMBER, "212 °F", "100 C"),
        (Kind.NUMBER, "6 ft 0 in", "1.8288 m"),
        (Kind.NUMBER, "2 km2", "200 ha"),
        (Kind.NUMBER, "1 1/2", "1.5"),
        (Kind.NUMBER, "−3", "-3.0"),
        (Kind.NUMBER, "320 pages", "320"),
        (Kind.TIME, "2024-03-14", "14 March 2024"),
        (Kind.TIME, "14.03.2024", "Mar 14th, 2024"),
        (Kind.TIME, "03/04/2024", "3 Apr 2024"),
        (Kind.TIME, "03/04/2024", "March 4, 2024"),
        (Kind.TIME, "2024-03-14 13:55", "1:55pMar 14"),
        (Kind.TIME, "2024-03-14T12:00:00Z", "2024-03-14 13:00 +01:00"),
        (Kind.TIME, "12:05 AM", "00:05"),
        (Kind.IDENTIFIER, "0-306-40615-2", "ISBN 978-0-306-40615-7"),
        (Kind.IDENTIFIER, "C-34", "c 34"),
        (Kind.IDENTIFIER, "036000291452", "0036000291452"),
        (Kind.PEOPLE, "Lovelace, Ada K.; Babbage, Charles", "CHARLES BABBAGE and Ada K Lovelace"),
        (Kind.PEOPLE, "Lovelace Ada", "Ada Lovelace"),
        (Kind.PEOPLE, "G&ouml;del, Kurt (Editor)", "Kurt Godel, Ph.D."),
        (Kind.CATEGORY, "Yes.", " YES"),
        (Kind.TEXT, "War & Peace: a novel", "war &amp; peace - A Novel"),
    ],
)
def test_one_value_written_two_ways(kind, one, other):
    assert same_value(one, other, kind)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("5 USD", "5 EUR"),
        ("5 kg", "5 lb"),
        ("5 mW", "5 MW"),
        ("-5", "5"),
        ("1.5", "15"),
        ("12345678901234567890", "12345678901234567891"),
        ("00123", "123"),
        ("2024-03-14", "March 2024"),
        ("03/04/2024", "04/03/2024"),
        ("1:55 PM", "1:55 AM"),
        ("A+", "A-"),
        ("C++", "C#"),
        ("v1.10", "v11.0"),
        ("Not Available", "Not Available"),
    ],
)
def test_different_values_stay_apart(one, other):
    assert not same_value(one, other)


@pytest.mark.parametrize(
    "text",
    [
        "Ada K. Lovelace, Charles Babbage",
        "Lovelace, Ada K., Babbage, Charles",
        "Lovelace, Ada K./ Babbage, Charles",
        "LOVELACE, ADA K. BABBAGE, CHARLES",
        "Lovelace, Ada K. (Author) Babbage, Charles (Author)",
        "by Lovelace Ada K &amp; Charles Babbage; Babbage, C.",
    ],
)
def test_people_are_put_in_one_form(text):
    assert format_people(read_people(text)) == "Ada K. Lovelace; Charles Babbage"


@pytest.mark.parametrize(
    ("answer", "found", "expected"),
    [
        ("Ada K. Lovelace", "Ada Lovelace", 5 / 6),
        ("Ada Lovelace", "A. Lovelace", 4 / 5),
        ("Al Bo; Cy Do", "Al Bo", 0.5),
    ],
)
def test_names_weigh_three_two_one(answer, found, expected):
    assert credit(*(read_value(text, Kind.PEOPLE) for text in (answer, found)), Kind.PEOPLE) == pytest.approx(expected)


def test_placeholders_are_no_claims():
    assert not any(map(is_claim, ["", " - ", "N/A", "Not Available", "Mar 14 - not provided by carrier", "unknown"]))
    assert all(map(is_claim, ["0", "no", "none", "false", "Not Bad"]))


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (["12", "13.5 kg", "n/a"], Kind.NUMBER),
        (["2024-03-14", "1:55 PM"], Kind.TIME),
        (["B12", "14", "C3"], Kind.IDENTIFIER),
        (["0306406152", "9780306406157"], Kind.IDENTIFIER),
        (["Lovelace, Ada K.", "Ada Lovelace; Charles Babbage"], Kind.PEOPLE),
        (["Portland, Oregon", "New York"], Kind.CATEGORY),
        (["The Art of War", "Gone With The Wind"], Kind.TEXT),
    ],
)
def test_kinds_are_recognised(values, kind):
    assert recognise("x", values) is kind


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(-(10**12), 10**12))
def test_amounts_survive_either_grouping(cents):
    english = f"{cents / 100:,.2f}"
    for text in (english, english.translate(str.maketrans(",.", ".,"))):
        assert read_quantity(text).amount == cents / 100


_PIECES = [*"0129 ,.:;/-()$e%'", "12", "31", "2024", "0000", "feb", "pm", "kg", "Ada", "and", "é", "²", "٣", "z"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.lists(st.sampled_from(_PIECES), max_size=8).map("".join), min_size=1, max_size=3))
def test_any_text_is_read_as_any_kind(texts):
    for kind in (*Kind, recognise("x", texts)):
        assert [reading is not None for reading in read_together(texts, kind)] == list(map(is_claim, texts))


@pytest.mark.parametrize(
    ("written", "printed"),
    [("Dr Seuss", "Dr Seuss"), ("Seuss, Dr.", "Dr. Seuss"), ("Dr. Ann Lee and Prof Moss", "Ann Lee; Prof Moss")],
)
def test_a_title_is_kept_beside_a_lone_name(written, printed):
    assert format_people(read_people(written)) == printed


def test_a_title_makes_no_other_person():
    assert read_value("Dr Seuss", Kind.PEOPLE).key == read_value("Seuss", Kind.PEOPLE).key
