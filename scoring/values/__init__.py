"""Reading values, so that equal ones written differently become one fact."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from veracity.scoring.values import identifiers, numbers, people, times
from veracity.scoring.values.kinds import LONGEST_PARSED, Kind, Reading, composed, fold, is_claim

_PEOPLE_ATTRIBUTE = re.compile(
    r"(?:^|[^a-z])(?:(?:author|editor|director|writer|creator|founder|actor|composer|inventor)s?|people|cast)$"
)
_IDENTIFIER_ATTRIBUTE = re.compile(r"(?:^|[^a-z])(?:isbn|issn|gtin|ean|upc|sku|mpn|doi|id|zip|postcode|code|phone)\d*$")
_INITIAL = re.compile(r"(?<![\w.])[A-Z]\.? [A-Z][a-z]|, [A-Z][a-z]+ [A-Z]\b|[a-z], [A-Z]\.(?![A-Z])")
_EDGE_PUNCTUATION = " .,;:!\"'“”‘’"
_LONGEST_CATEGORY_WORDS = 2


def _read_category(text: str) -> Reading:
    return Reading(fold(text).strip(_EDGE_PUNCTUATION) or text)


def _read_text(text: str) -> Reading:
    words = re.findall(r"(?<!\w)-?\d+(?:[.,]\d+)*|[^\W_]+|[^\w\s.,;:!?\"'“”‘’()\[\]/–—-]", fold(text))
    return Reading(" ".join(words) or text)


_READERS: dict[Kind, Callable[[str], Reading | None]] = {
    Kind.PEOPLE: people.read,
    Kind.NUMBER: numbers.read,
    Kind.TIME: times.read,
    Kind.IDENTIFIER: identifiers.read,
    Kind.CATEGORY: _read_category,
    Kind.TEXT: _read_text,
}
HARMONISERS = {Kind.PEOPLE: people.harmonise, Kind.NUMBER: numbers.harmonise, Kind.TIME: times.harmonise}


def read_value(text: str, kind: Kind) -> Reading | None:
    """The value as it is compared, or None if it claims nothing. One that is not of the kind is read as a category."""
    if not is_claim(text):
        return None
    return (_READERS[kind](composed(text).strip()) if len(text) <= LONGEST_PARSED else None) or _read_category(text)


def read_together(texts: Sequence[str], kind: Kind) -> list[Reading | None]:
    """Read values for one item in each other's light: beside "5 kg", "5" is 5 kg."""
    readings = [read_value(text, kind) for text in texts]
    parsed = {index: reading for index, reading in enumerate(readings) if reading and reading.parts is not None}
    if kind in HARMONISERS:
        for index, reading in zip(parsed, HARMONISERS[kind](list(parsed.values()), [1] * len(parsed)), strict=True):
            readings[index] = reading
    return readings


def same_value(one: str, other: str, kind: Kind | None = None) -> bool:
    """Whether two texts state one value, such as "1 kg" and "1,000 g"."""
    a, b = read_together([one, other], kind or recognise("", [one, other]))
    return a is not None and b is not None and a.key == b.key


@lru_cache(maxsize=4096)
def _apparent_kind(text: str) -> Kind:
    if len(text) > LONGEST_PARSED:
        return Kind.TEXT
    if identifiers.isbn13(text) or re.fullmatch(r"0\d{3,}", text):
        return Kind.IDENTIFIER
    if not text.isdecimal() and times.read_moment(text):
        return Kind.TIME
    if numbers.read_quantity(text):
        return Kind.NUMBER
    if identifiers.looks_like_code(text):
        return Kind.IDENTIFIER
    return Kind.PEOPLE if people.looks_like_people(text) else Kind.TEXT


def recognise(attribute: str, sample: Sequence[str]) -> Kind:
    """The kind of an attribute, from its name and a sample of its values."""
    texts = [composed(text).strip() for text in sample if is_claim(text)]
    seen = Counter[Kind]()
    for text, count in Counter(texts).items():
        seen[_apparent_kind(text)] += count
    name, half = fold(attribute), len(texts) / 2
    codes, amounts = seen[Kind.IDENTIFIER], seen[Kind.NUMBER]
    # Many codes are all digits, so a fair share of evident ones settles it.
    if _IDENTIFIER_ATTRIBUTE.search(name) or (codes + amounts > half and 3 * codes >= amounts):
        return Kind.IDENTIFIER
    if seen[Kind.TIME] + amounts > half:
        return Kind.TIME if seen[Kind.TIME] >= amounts else Kind.NUMBER
    # Titles and places are capitalised too. It takes initials, lists or the attribute's name to tell people from them.
    marked = sum(bool(";" in text or _INITIAL.search(text)) for text in texts)
    if _PEOPLE_ATTRIBUTE.search(name) or (seen[Kind.PEOPLE] > half and 8 * marked >= len(texts)):
        return Kind.PEOPLE
    short = sum(len(text.split()) <= _LONGEST_CATEGORY_WORDS for text in texts)
    return Kind.CATEGORY if short > half else Kind.TEXT
