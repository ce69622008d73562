import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veracity.corpus.records import Document
from veracity.scoring.claims.markup import markup_claims
from veracity.scoring.claims.prose.amounts import AMOUNT, Amount
from veracity.scoring.claims.subjects import load_subjects
from veracity.scoring.parsing import parse
from veracity.scoring.text.tokens import Tokens
from veracity.scoring.values.money import declared_price, has_price, written_price
from veracity.scoring.values.numbers import read_quantity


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
        ("Price: $1.5 million", "com", "1500000.00 USD"),
        ("$1.299 Million", "com", "1299000.00 USD"),
        ("£2.1bn", "uk", "2100000000.00 GBP"),
        ("from $30k", "ca", "30000.00 CAD"),
        ("$1.2 M", "com", "1200000.00 USD"),
        ("1,5 Mio. €", "de", "1500000.00 EUR"),
        ("2 million dollars", "com.au", "2000000.00 AUD"),
        ("Rs.4.5 lakh", "in", "450000.00 INR"),
        ("R$ 500 mil", "br", "500000.00 BRL"),
        ("120万円", "jp", "1200000 JPY"),
        ("$1.5 to $2 million", "com", "1500000.00 USD"),
        ("$500 to $2 million", "com", "500.00 USD"),
        ("$20 M", "com", "20.00 USD"),
        ("$19.99T-shirt", "com", "19.99 USD"),
        ("$4 milk", "com", "4.00 USD"),
        ("$.99", "com", "0.99 USD"),
        ("1.299.00 €", "de", "1299.00 EUR"),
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
        ("1.5 million", "USD", "1500000.00 USD"),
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


@settings(derandomize=True, max_examples=200)
@given(st.integers(1, 9999), st.sampled_from("$€£"), st.sampled_from(["", "k", "M", "m", "bn", " million", " crore"]))
def test_a_page_and_a_table_read_money_alike(tenths, sign, multiple):
    text = f"{sign}{tenths / 10}{multiple}"
    amount, currency, _ = read_quantity(text)
    assert written_price(text, None) == f"{amount:.2f} {currency}"


@pytest.mark.parametrize("price", ["$1.5 million", "<b>$1.5</b> million", "<b>$</b><b>1.5</b><b>M</b>"])
def test_a_shown_price_keeps_its_multiple(price):
    html = f"<title>Gull Yacht</title><h1>Gull Yacht</h1><p class=price>Price: {price}<p><button>Add to cart</button>"
    claims = markup_claims(parse(Document("https://shop.example/yacht", html.encode())), load_subjects())
    assert [claim.value for claim in claims if claim.attribute == "price"] == ["1500000.00 USD"]


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("1 to 2 million IU", ["1000000-2000000 IU"]),
        ("500,000 to 1 million IU", ["500000-1000000 IU"]),
        ("1,5 g, then .5 mg", ["1.5 g", "0.5 mg"]),
        ("take 1,500.5 mg", ["1500.5 mg"]),
        ("2 500 mg tablets", []),
    ],
)
def test_amounts_in_prose(text, amounts):
    assert [str(Amount.read(found)) for found in AMOUNT.finditer(text)] == amounts
