"""The value in a cell, by the attribute's type. A cell that holds no such value gives None."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from veracity.scoring.claims.subjects import ValueType
from veracity.scoring.values.dates import DATE, read_date
from veracity.scoring.values.identifiers import isbn13
from veracity.scoring.values.money import written_price

MAX_VALUE = 300

_YEAR = re.compile(r"\b(?:1[4-9]|20)\d\d\b")
_ISBN = re.compile(r"(?<![\d-])(?:97[89][- ]?)?(?:\d[- ]?){9}[\dXx](?!\d)", re.ASCII)
_GTIN = re.compile(r"\b(?:\d{12,14}|\d{8})\b", re.ASCII)
_QUANTITY = re.compile(r"(?:[^\W\d]+\.? ){0,2}[~≈<>≤≥(-]? ?\d")
_ASIDE = re.compile(r" ?[(\[][^()\[\]]{0,80}[)\]]")
_OTHER_ROLE = re.compile(r"\((?![^)]{0,40}author)[^)]{0,40}(?:translat|illustrat|narrat|read|foreword)", re.I)
_NO_VALUE = frozenset({"n/a", "na", "none", "null", "unknown", "not available", "not applicable", "tbd", "undefined"})
_EDGES = " :;,|•·-–—/\u200e\u200f"


@dataclass(frozen=True, slots=True)
class Field:
    value: str
    evidence: str


@dataclass(frozen=True, slots=True)
class Thing:
    """What one part of a page says about one object."""

    name: str
    fields: dict[str, Field]


def squeeze(text: str) -> str:
    return " ".join(text.split())


def read_field(value_type: ValueType, text: str, url: str | None = None) -> str | None:
    text = text.strip(_EDGES)
    if (
        not text
        or len(text) > MAX_VALUE
        or text.lower() in _NO_VALUE
        or text.startswith(("http:", "https:", "{{", "${"))
    ):
        return None
    return written_price(text, url) if value_type == "price" else _READERS[value_type](text)


def _text(text: str) -> str | None:
    return text if len(text) <= 160 and any(map(str.isalnum, text)) and text[-1] != "?" else None


def _name(text: str) -> str | None:
    name = re.split(r"[;(\[|]|, (?=\d{4})", text)[0].strip(_EDGES)
    if re.fullmatch(r"[$%][a-z_]+%?", name):  # A template's variable that was never filled in.
        return None
    return name if 0 < len(name.split()) <= 8 and any(map(str.isalpha, name)) and ":" not in name else None


def _people(text: str) -> str | None:
    text = re.sub(r"^(?:written )?by:? ", "", text.partition("|")[0], flags=re.IGNORECASE)
    if "(" in text:
        parts = re.split(r"(?<=\))", text)
        text = "".join(
            part.partition("(")[0].rpartition(",")[0] if _OTHER_ROLE.search(part) else part for part in parts
        )
    people = squeeze(_ASIDE.sub("", text)).replace(" ,", ",").strip(_EDGES)
    words = re.findall(r"[^\W\d_]+", people)
    is_prose = 2 * sum(word.islower() for word in words) > len(words)
    return people if words and not is_prose and not re.search(r"[\d:?!]", people) else None


def _date(text: str) -> str | None:
    dates = [written for written in DATE.findall(text) if re.search(r"\d{4}", written) and read_date(written)]
    return max(dates or _YEAR.findall(text), key=len, default=None)


def _quantity(text: str) -> str | None:
    quantity = _ASIDE.sub("", text).strip(_EDGES + ".")
    return quantity if len(quantity) <= 60 and _QUANTITY.match(quantity) else None


def _code(text: str) -> str | None:
    return text if len(text) <= 30 and text.count(" ") <= 2 and re.search(r"\d", text) else None


def _isbn(text: str) -> str | None:
    """Always the 13-digit form, so that both forms name one book. A row of one digit is a placeholder."""
    return next(filter(None, (isbn13(code) for code in _ISBN.findall(text) if len(set(code) - {"-"}) > 1)), None)


def _gtin(text: str) -> str | None:
    """Padded to 13 digits, so that a UPC and its EAN name one product."""
    from stdnum import ean

    return next((code.lstrip("0").zfill(13) for code in _GTIN.findall(text) if ean.is_valid(code) and int(code)), None)


_READERS: dict[ValueType, Callable[[str], str | None]] = {
    "text": _text,
    "name": _name,
    "people": _people,
    "date": _date,
    "quantity": _quantity,
    "isbn": _isbn,
    "gtin": _gtin,
    "code": _code,
}
