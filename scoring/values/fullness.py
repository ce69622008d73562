"""Whether one value is another with some of its detail left out, as "2010" is "March 2010"."""

import re
from functools import lru_cache
from typing import NamedTuple

from veracity.scoring.values import people, times
from veracity.scoring.values.dates import Moment
from veracity.scoring.values.kinds import LONGEST_PARSED, fold

_LEGAL_FORMS = frozenset(
    {"inc", "incorporated", "ltd", "limited", "llc", "llp", "plc", "co", "company", "corp", "corporation", "gmbh"}
    | {"ag", "sa", "spa", "srl", "bv", "nv", "pty", "pvt", "and", "son", "sons"}
)
_TRADES = (
    dict.fromkeys(("publishing", "publisher", "publishers", "publication", "publications", "pub", "pubs"), "publishing")
    | dict.fromkeys(("pharmaceuticals", "pharmaceutical", "pharma"), "pharma")
    | dict.fromkeys(("laboratories", "labs"), "labs")
    | dict.fromkeys(("university", "univ"), "university")
    | dict.fromkeys(("press", "pr"), "press")
    | dict.fromkeys(("books", "book"), "books")
    | dict.fromkeys(("international", "intl"), "international")
    | dict.fromkeys(("usa", "us"), "usa")
    | {word: word for word in ("house", "group", "media", "verlag", "editions", "paperbacks", "classics", "uk")}
    | {word: word for word in ("electronics", "industries", "technologies", "holdings", "brands", "enterprises")}
)
"""Words after a firm's name that say what it is, not which it is."""
_SEASON = re.compile(r"(?:spring|summer|autumn|fall|winter|early|mid|late)[ ,-]+(\d{4})")
_WORD = re.compile(r"[^\W_]+[+#]*|&")


class _Firm(NamedTuple):
    name: str
    short_names: frozenset[str]
    """With and without the founder's given names."""
    trades: frozenset[str]
    is_marked: bool
    """It has a word that only firms have."""


def abridges(short: str, full: str, *, of_people: bool = False) -> bool:
    """Whether `short` says nothing that `full` does not. Two ways to write one date or firm abridge each other."""
    if short == full or max(len(short), len(full)) > LONGEST_PARSED:
        return short == full
    if (ours := _moment(short)) and (theirs := _moment(full)):
        return any(_is_within(one, other) for one in _orders(ours, theirs) for other in _orders(theirs, ours))
    if season := _SEASON.fullmatch(fold(full)):
        return short.strip() == season[1]
    if of_people:
        return bool(some := listed_people(short)) and people.abridges(some, listed_people(full))
    one, other = _firm(short), _firm(full)
    return (one.is_marked or other.is_marked) and one.name in other.short_names and one.trades <= other.trades


def is_trade_word(word: str) -> bool:
    """Whether firms of any name may share this word."""
    return word in _TRADES or word in _LEGAL_FORMS


def is_firm(text: str) -> bool:
    """Whether it ends as only a firm's name does."""
    return is_trade_word(text.rstrip(". ").rpartition(" ")[2].lower()) and _firm(text).is_marked


def is_date(text: str) -> bool:
    return _moment(text) is not None


@lru_cache(maxsize=4096)
def listed_people(text: str) -> people.People:
    return people.plain(people.read_people(text))


@lru_cache(maxsize=4096)
def _moment(text: str) -> Moment | None:
    """Only of a text that is a date and no more: "before March 2010" is not in March."""
    reading = times.read(text.strip(" .")) if any(map(str.isdigit, text)) else None
    if reading is None or re.search(r"\b(?:before|after|since|until|by|from|to|not|or)\b", fold(text)):
        return None
    moment: Moment = reading.parts
    return moment


def _orders(moment: Moment, other: Moment) -> list[Moment]:
    """Beside a date whose month is certain, 03/04/2010 may be in March or in April."""
    is_open = moment.swappable and not other.swappable
    return [moment, moment._replace(month=moment.day, day=moment.month)] if is_open else [moment]


def _is_within(short: Moment, full: Moment) -> bool:
    return all(part in (None, whole) for part, whole in zip(short[:5], full[:5], strict=True))


@lru_cache(maxsize=4096)
def _firm(text: str) -> _Firm:
    # Anywhere but after "Co.", "kg" is a unit: "5 mg/kg" is no fuller form of "5 mg".
    text = re.sub(r"['’]|(?<=\bco)\.? kg\b", "", fold(text))
    words = ["and" if word == "&" else word for word in _WORD.findall(text)]
    words = words[1:] if words[:1] == ["the"] else words
    end = len(words)
    while end > 1 and (words[end - 1] in _LEGAL_FORMS or words[end - 1] in _TRADES):
        end -= 1
    name, added = words[:end], words[end:]
    # "W. W. Norton" is Norton, and so is "John Wiley & Sons" Wiley.
    initials = next((count for count, word in enumerate(name) if len(word) > 1 or word.isdigit()), 0)
    starts = {0, initials, end - 1 if added[:1] == ["and"] and "and" not in name else 0}
    trades = frozenset(_TRADES[word] for word in added if word in _TRADES)
    is_marked = bool(added) and not any(map(str.isdigit, name))  # "5 books" and "1.5 gal US" are no firms.
    return _Firm("".join(name), frozenset("".join(name[start:]) for start in starts), trades, is_marked)
