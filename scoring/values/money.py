"""Currencies, and prices as shops write them, read into `119.01 EUR`."""

import re

import numpy as np

from veracity.corpus.urls import host_of
from veracity.scoring.text.tokens import Tokens, matches_at
from veracity.scoring.values.digits import MONEY_MULTIPLE, SPACED_NUMBER, meanings, multiple_of

_CODES = (
    "AED ARS AUD BGN BRL BYN CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HRK HUF IDR ILS INR JPY KRW MXN MYR NGN NOK "
    "NZD PHP PLN RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR"
)
_SIGNS = (
    {code: code for code in _CODES.split()}
    | {"US$": "USD", "US $": "USD", "CA$": "CAD", "C$": "CAD", "CDN$": "CAD", "A$": "AUD", "AU$": "AUD"}
    | {"NZ$": "NZD", "HK$": "HKD", "NT$": "TWD", "S$": "SGD", "R$": "BRL", "$": "USD", "€": "EUR", "£": "GBP"}
    | {"¥": "JPY", "￥": "JPY", "円": "JPY", "元": "CNY", "₩": "KRW", "원": "KRW", "₹": "INR", "Rs.": "INR"}
    | {"₽": "RUB", "руб": "RUB", "RUR": "RUB", "₴": "UAH", "грн": "UAH", "zł": "PLN", "Kč": "CZK", "Ft": "HUF"}
    | {"lei": "RON", "Lei": "RON", "лв": "BGN", "kn": "HRK", "Kn": "HRK", "₺": "TRY", "TL": "TRY", "₪": "ILS"}
    | {"₫": "VND", "฿": "THB", "₱": "PHP", "Rp": "IDR", "RM": "MYR", "kr": ""}
    | {"dollar": "USD", "dollars": "USD", "euro": "EUR", "euros": "EUR", "Euro": "EUR"}
)
_DOLLARS = {code[:2].lower(): code for code in ("ARS", "AUD", "CAD", "CLP", "HKD", "MXN", "NZD", "SGD", "TWD")}
# What a shared sign means under a country's domain.
_LOCAL = {
    **dict.fromkeys(("$", "dollar", "dollars"), _DOLLARS),
    "¥": {"cn": "CNY"},
    "￥": {"cn": "CNY"},
    "元": {"tw": "TWD", "hk": "HKD"},
    "руб": {"by": "BYN"},
    "kr": {"dk": "DKK", "is": "ISK", "no": "NOK", "se": "SEK"},
}
CURRENCIES = {sign.lower(): code for sign, code in _SIGNS.items() if code and sign.lower() not in ("ft", "kn")}
"""By their signs in lower case, less those that outside a shop mean feet and knots."""
_WITHOUT_CENTS = frozenset({"CLP", "ISK", "JPY", "KRW", "VND"})

SIGN = "|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True)))
_NUMBER = rf"(?<![\d,])(?<![^A-Za-z]\.)(?!\d{{13}}){SPACED_NUMBER}(?:(?<=\d{{3}})[.,]\d\d)?(?!\d)"
_AMOUNT = re.compile(
    rf"(?P<number>{_NUMBER})(?:(?P<multiple>{MONEY_MULTIPLE})"
    rf"|(?= ?(?:[-–]|to) ?(?:{SIGN})?(?P<end>{_NUMBER})(?P<shared>{MONEY_MULTIPLE})))?"
)
_THEN_SIGN = rf"(?:[.,][-–]|{MONEY_MULTIPLE}\.?(?: d[e'’])?)?\s{{0,3}}+(?P<after>{SIGN})(?![A-Za-z])"
# The look-ahead spares most characters the long list of signs.
MONEY = re.compile(
    rf"(?=[\d{''.join(sorted({sign[0] for sign in _SIGNS}))}])"
    rf"(?:(?<![A-Za-z])(?P<before>{SIGN}) ?{_NUMBER}{MONEY_MULTIPLE}?|{_NUMBER}{_THEN_SIGN})"
)
_SIGN_AFTER = re.compile(f"[0-9]{_THEN_SIGN}")
_SIGN_BEFORE_REVERSED = re.compile(rf"[0-9]\.?\s{{0,3}}+(?:{'|'.join(re.escape(s[::-1]) for s in _SIGNS)})(?![A-Za-z])")
_MACHINE_AMOUNT = re.compile(r"\d{1,12}(?:\.(?:\d{1,2}|\d{4,20}|\d\d0(?<!000)))?")


def written_price(text: str, url: str | None) -> str | None:
    """The first amount that has a currency beside it."""
    if not (match := MONEY.search(text)):
        return None
    start = match.end("before") if match["before"] else match.start()
    return _first_price(text[start:], _currency(match["before"] or match["after"], url))


def has_price(tokens: Tokens) -> bool:
    """Whether any sign stands beside a number. Patterns read outwards from each number's ends, hence the reversal."""
    text, codes = tokens.text, np.frombuffer(b" %b " % tokens.folded, np.uint8)
    is_digit = (codes >= ord("0")) & (codes <= ord("9"))
    edges = (is_digit[1:] != is_digit[:-1]).nonzero()[0]
    firsts, lasts = edges[0::2], edges[1::2] - 1
    return any(matches_at(_SIGN_BEFORE_REVERSED, text[::-1], len(text) - 1 - firsts)) or any(
        matches_at(_SIGN_AFTER, text, lasts)
    )


def declared_price(amount: str, currency: str, url: str | None) -> str | None:
    """A price from markup, which names the currency apart, and should but need not write a plain decimal."""
    if amount.startswith("-"):
        return None
    code = _currency(currency, url) or _currency(currency.upper(), url)
    code = code or (currency.upper() if re.fullmatch("[A-Za-z]{3}", currency) else "")
    if _MACHINE_AMOUNT.fullmatch(amount) and not (code in _WITHOUT_CENTS and amount[-4:-3] == "."):
        return _price(float(amount), code)
    if not code and (written := written_price(amount, url)):
        return written
    return _first_price(amount, code)


def _first_price(text: str, currency: str) -> str | None:
    if not (match := _AMOUNT.search(text)):
        return None
    amounts, multiple = meanings(match["number"]), match["multiple"]
    if match["end"] and amounts[0] < meanings(match["end"])[0]:  # "$1.5 to $2 million"
        multiple = match["shared"]
    size = multiple_of(multiple or "", currency)
    # No price has three decimals, so "1.299" groups thousands.
    return _price(amounts[0] * size if size else max(amounts), currency)


def _currency(sign: str, url: str | None) -> str:
    return _LOCAL.get(sign, {}).get(host_of(url or "").rpartition(".")[2]) or _SIGNS.get(sign, "")


def _price(amount: float, currency: str) -> str | None:
    """Shops write zero for a price that they do not give."""
    return f"{amount:.{0 if currency in _WITHOUT_CENTS else 2}f} {currency}".strip() if round(amount, 2) else None
