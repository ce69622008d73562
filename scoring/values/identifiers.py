"""Codes such as ISBNs, barcodes, model numbers and gates."""

import re

from veracity.scoring.values.kinds import Reading, fold

ISBN_PATTERN = r"(?i)^(?:isbn(?:-?1[03])?:? ?)?((?:97[89][- ]?)?(?:\d[- ]?){9}[\dx])$"
_ISBN = re.compile(ISBN_PATTERN, re.ASCII)
_CODE = re.compile(r"(?=.*\d)(?:[a-z]{1,3} )?[a-z\d]+(?:[-/_.][a-z\d]+)*")
_FILLER = re.compile(r"[^\w.+#]|_|(?<!\d)\.|\.(?!\d)|\.(?=\d{3})|^[+#]")
"""Spaces and punctuation, but not the dots of a version or the plus of a model."""
_LONGEST = 40


def isbn13(text: str) -> str | None:
    """The 13 digits of an ISBN in either form. None if the text is no ISBN or its check digit is wrong."""
    if not (match := _ISBN.match(text.strip())):
        return None
    from stdnum import isbn

    return str(isbn.to_isbn13(isbn.compact(match[1]))) if isbn.is_valid(match[1]) else None


def looks_like_code(text: str) -> bool:
    return len(text) <= _LONGEST and bool(_CODE.fullmatch(fold(text)) or _ISBN.match(text))


def read(text: str) -> Reading | None:
    code = isbn13(text) or _FILLER.sub("", fold(text))
    if code.isdecimal() and 12 <= len(code) <= 14:  # UPC, EAN and GTIN differ only in their padding
        code = code.zfill(14)
    return Reading(code, parts=code) if code else None
