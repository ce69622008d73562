import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veracity.scoring.claims.markup.fields import read_field
from veracity.scoring.claims.subjects import load_subjects
from veracity.scoring.text.tokens import Tokens
from veracity.scoring.values.money import declared_price, has_price, written_price


@pytest.mark.parametrize(
    ("text", "domain", "price"),
    [
        ("$1,299.5", "com", "1299.50 USD"),
        ("$20", "com.au", "20.00 AUD"),
        ("US$20", "ca", "20.00 USD"),
        ("1.299,00 €", "de", "1299.00 EUR"),
        ("1 299 kr", "se", "1299.00 SEK"),
        ("49,- Kč", "cz", "49.00 CZK"),
        ("CHF 1'250.50", "ch", "1250.50 CHF"),
        ("₹1,23,456", "in", "123456.00 INR"),
        ("2,900원", "kr", "2900 KRW"),
        ("15 COPIES", "com", None),
        ("$0.00", "com", None),
    ],
)
def test_written_prices(text, domain, price):
    assert written_price(text, f"https://shop.{domain}/") == price
    assert has_price(Tokens(text.replace(" ", "\xa0"))) == (text != "15 COPIES")


@pytest.mark.parametrize(
    ("amount", "currency", "price"),
    [
        ("119.01", "eur", "119.01 EUR"),
        ("19.9900", "GBP", "19.99 GBP"),
        ("19.990", "USD", "19.99 USD"),
        ("19.990", "CLP", "19990 CLP"),
        ("1,299.00", "$", "1299.00 USD"),
        ("£5", "", "5.00 GBP"),
        ("5", "", "5.00"),
        ("-5", "USD", None),
        ("on request", "USD", None),
    ],
)
def test_declared_prices(amount, currency, price):
    assert declared_price(amount, currency, None) == price


@settings(derandomize=True, max_examples=100)
@given(st.integers(1, 10**10), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_grouping_reads_back(cents, marks):
    written = f"{cents // 100:,}".replace(",", marks[0]) + f"{marks[1]}{cents % 100:02}"
    assert written_price(f"{written} €", None) == f"{cents // 100}.{cents % 100:02} EUR"


@pytest.mark.parametrize(
    ("value_type", "text", "value"),
    [
        ("isbn", "0-201-89683-4 (cloth)", "9780201896831"),
        ("isbn", "978-0-201-89683-2", None),
        ("isbn", "0000000000", None),
        ("gtin", "00036000291452", "0036000291452"),
        ("gtin", "036000291453", None),
        ("people", "by Ada Quill (Author), Bo Reed (Illustrator)", "Ada Quill"),
        ("people", "Ada Quill, Bo Reed (Translator)", "Ada Quill"),
        ("people", "see all of the books", None),
        ("date", "Gull Press (4 May 1997)", "4 May 1997"),
        ("date", "1997-05-04T00:00:00Z", "1997-05-04"),
        ("quantity", "about 12.8 ounces (view rates)", "about 12.8 ounces"),
        ("quantity", "varies with the model", None),
        ("name", "Not available", None),
    ],
)
def test_typed_values(value_type, text, value):
    assert read_field(value_type, text) == value


def test_first_letters_never_rule_out_a_label():
    subjects = load_subjects()
    for phrase in subjects.phrases:
        assert all(map(subjects.may_be_label, (phrase, phrase.upper(), f"{phrase.title()}: 3", f"• {phrase}")))
    assert not subjects.may_be_label("Zebras")
