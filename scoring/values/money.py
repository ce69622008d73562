"""Prices as shops write them, read into `119.01 EUR`."""

import re
from decimal import Decimal

import numpy as np

from veracity.corpus.urls import host_of
from veracity.scoring.text.tokens import Tokens, matches_at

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
)
# What a shared sign means under a country's domain.
_LOCAL = {
    "$": {"ar": "ARS", "au": "AUD", "ca": "CAD", "cl": "CLP", "hk": "HKD", "mx": "MXN", "nz": "NZD"}
    | {"sg": "SGD", "tw": "TWD"},
    "¥": {"cn": "CNY"},
    "￥": {"cn": "CNY"},
    "元": {"tw": "TWD", "hk": "HKD"},
    "руб": {"by": "BYN"},
    "kr": {"dk": "DKK", "is": "ISK", "no": "NOK", "se": "SEK"},
}
_WITHOUT_CENTS = frozenset({"CLP", "ISK", "JPY", "KRW", "VND"})

_SIGN = "|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True)))
_AMOUNT = r"(?<![\d.,])(?:\d{1,3}(?:[.,'’ ]\d{2,3}(?=[.,]\d{3}))?(?:[.,'’ ]\d{3}){1,3}|\d{1,12})(?:[.,]\d\d?)?(?!\d)"
AMOUNT = re.compile(_AMOUNT)
# The look-ahead spares most characters the long list of signs.
MONEY = re.compile(
    rf"(?=[\d{''.join(sorted({sign[0] for sign in _SIGNS}))}])"
    rf"(?:(?<![A-Za-z])({_SIGN}) ?({_AMOUNT})|({_AMOUNT})(?:[.,][-–])? ?({_SIGN})(?![A-Za-z]))"
)
_SIGN_AFTER = re.compile(rf"[0-9](?:[.,][-–])?\s{{0,3}}+(?:{_SIGN})(?![A-Za-z])")
_SIGN_BEFORE_REVERSED = re.compile(rf"[0-9]\s{{0,3}}+(?:{'|'.join(re.escape(s[::-1]) for s in _SIGNS)})(?![A-Za-z])")
_MACHINE_AMOUNT = re.compile(r"\d{1,12}(?:\.(?:\d{1,2}|\d{4,20}|\d\d0(?<!000)))?")


def written_price(text: str, url: str | None) -> str | None:
    """The first amount that has a currency beside it."""
    match = MONEY.search(text)
    return _price(_amount(match[2] or match[3]), _currency(match[1] or match[4], url)) if match else None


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
        return _price(Decimal(amount), code)
    if not code and (written := written_price(amount, url)):
        return written
    match = AMOUNT.search(amount)
    return _price(_amount(match[0]), code) if match else None


def _amount(text: str) -> Decimal:
    cents = re.search(r"[.,](\d\d?)$", text)
    whole = re.sub(r"\D", "", text[: cents.start()] if cents else text)
    return Decimal(f"{whole}.{cents[1] if cents else 0}")


def _currency(sign: str, url: str | None) -> str:
    return _LOCAL.get(sign, {}).get(host_of(url or "").rpartition(".")[2]) or _SIGNS.get(sign, "")


def _price(amount: Decimal, currency: str) -> str | None:
    """Shops write zero for a price that they do not give."""
    return f"{amount:.{0 if currency in _WITHOUT_CENTS else 2}f} {currency}".strip() if amount else None
