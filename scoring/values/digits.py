"""How a number is written: its groups of thousands, its decimal mark, and a word such as "million" after it."""

import re

_COMMAS, _POINTS = r"[1-9]\d{0,2}(?:,\d{2,3}){0,8},\d{3}", r"[1-9]\d{0,2}(?:\.\d{3}){1,9}"
NUMBER = (
    rf"(?:{_COMMAS}(?:\.\d{{1,20}})?|{_POINTS}(?:,\d{{1,20}})?|\d{{1,40}}(?:[.,]\d{{1,40}})?|(?<![^\W\d])\.\d{{1,40}})"
)
SPACED_NUMBER = rf"(?:\d{{1,3}}(?:[ '’]\d{{3}}){{1,9}}(?:[.,]\d{{1,20}})?|{NUMBER})"
"""Not for prose, where "2 500 mg tablets" holds two numbers."""
_GROUPED = re.compile(f"{_COMMAS}|{_POINTS}")

_WORDS = {
    word: size
    for size, words in {
        1e3: "thousand",
        1e5: "lakh lakhs lac lacs",
        1e6: "million millions millionen millones milhões milioni mil mio mln mn млн",
        1e7: "crore crores cr",
        1e9: "billion milliards milliarden mld mrd bn млрд",
        1e12: "trillion tn",
    }.items()
    for word in words.split()
}
_LETTERS = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "T": 1e12, "万": 1e4, "萬": 1e4, "만": 1e4, "億": 1e8, "亿": 1e8}
_MONEY_LETTERS = _LETTERS | {"m": 1e6, "MM": 1e6, "b": 1e9}
MULTIPLE_WORD = rf"(?i:{'|'.join(_WORDS)})\b"
# A letter that stands apart is a size or a unit, as in "$20 M", unless the amount has one decimal, as no price does.
MONEY_MULTIPLE = rf"(?:[\s-]?{MULTIPLE_WORD}|(?:(?<=[.,]\d)\s)?(?:{'|'.join(_MONEY_LETTERS)})(?![A-Za-z\d]|-[A-Za-z]))"


def meanings(number: str) -> list[float]:
    """What a match of these patterns may mean, the likeliest first. Only one such as "1,234" has two meanings."""
    number = re.sub("[ '’]", "", number)
    *groups, last = re.split("[.,]", number)
    whole, decimal = float("".join(groups) + last), float(f"{''.join(groups)}.{last}")
    if not _GROUPED.fullmatch(number):
        return [decimal if groups else whole]
    return [whole] if len(groups) > 1 else [whole, decimal] if "," in number else [decimal, whole]


def multiple_of(word: str, currency: str | None = None) -> float | None:
    """What "million" or "k" multiplies by. `currency` is None for anything but money."""
    word = word.strip(" -.")
    if word.lower() == "mil" and currency in ("ARS", "BRL", "CLP", "COP", "MXN"):
        return 1e3  # Spanish and Portuguese
    return _WORDS.get(word.lower()) or (_LETTERS if currency is None else _MONEY_LETTERS).get(word)
