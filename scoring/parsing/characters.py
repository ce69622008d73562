"""Characters that would change a word or a number if they were copied as they stand."""

import re

_INVISIBLE = "\xad\u200b\u2060\ufeff"
"""The soft hyphen, and the spaces of no width."""
_NUMBERS = re.compile(r"\d{1,3}(?:\s?[,;–-]\s?\d{1,3})*,?")
_SIGNED = re.compile(r"[-−–+]\s?\d[\d.]*")
_BASE = re.compile(r"(?<![\w.,'’-])(?:10|\d|[b-zB-Z])$|\d[x×]10$")
_UNIT = re.compile(r"(?<![^\W\d])(?:[cdkmµμn]?m|ft|yd|mi)$")
_WHOLE_PRICE = re.compile(r"[$£€]\s?\d[\d,]*$")
_WORD_END = re.compile(r"[^\W\d_][a-z][a-z.!?:]")
_WORD_START = re.compile(r"[A-Z][a-zA-Z ]|[$£€#]\d")
_REACH = 12


def without_invisibles(text: str) -> str:
    for character in _INVISIBLE:
        if character in text:  # Several times quicker than a `replace` that finds nothing.
            text = text.replace(character, "")
    return text


def superscript(before: str, raised: str, after: str, is_note: bool = False) -> str:
    """Raised text as it is written on one line: `10^9` for a power, and `50[1]` for a footnote's mark."""
    mark, before = raised.strip(), before[-_REACH:]
    follows_digit = before[-1:].isdigit()
    if _SIGNED.fullmatch(mark) and before[-1:].isalnum():
        written = f"^{mark}"
    elif not _NUMBERS.fullmatch(mark):
        is_letter = len(mark) == 1 and mark.isalpha()
        if is_letter and (is_note or (before[-2:].isalpha() and len(before) > 1)):
            written = f"[{mark}]"
        else:
            written = f"^{mark}" if follows_digit and (is_letter or mark[:1].isdigit()) else mark
    elif is_note or not mark.isdigit():
        written = f"[{mark}]"
    elif after[:1] in ("/", "⁄") and not after[1:2].isalpha():
        written = f" {mark}" if follows_digit else mark
    elif len(mark) == 2 and _WHOLE_PRICE.search(before.removesuffix(".")):
        written = mark if before.endswith(".") else f".{mark}"
    elif _BASE.search(before) or (mark in ("2", "3") and _UNIT.search(before)):
        written = f"^{mark}"
    else:
        # An isotope's number stands before its letter.
        written = mark if after[:1].isalpha() and not before[-1:].strip() else f"[{mark}]"
    return raised.replace(mark, written)


def runs_together(before: str, after: str) -> bool:
    """Whether two elements hold words that only a style sheet sets apart, as a brand and its product's name."""
    return bool(_WORD_END.fullmatch(before[-3:]) and _WORD_START.match(after))


def subscript(before: str, lowered: str) -> str:
    """`B12` is one word, but the base of a number is not one of its digits."""
    return f"_{lowered}" if before[-1:].isdigit() and lowered[:1].isdigit() else lowered
