"""Lists of people, in any order and punctuation."""

import html
import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from veracity.scoring.values.kinds import Reading, composed, fold

_ROLES = re.compile(
    r"\b(?:(?:edited|written|translated|illustrated|foreword|directed) by|by|et\.? al|(?:joint |co-?)?authors?"
    r"|and others|etc|unknown|editors?|eds|edt|translator|illustrator|contributor"
    r"|ph\.? ?d|m\.d|dr|prof|jr|sr|ii|iii)\b\.?",
    re.IGNORECASE,
)
_ASIDES = re.compile(r"\([^()]*\)?|\[[^\[\]]*\]?")
_BETWEEN_PEOPLE = re.compile(r"[;/|&+\n]|<br ?/?>|\b(?:and|with|und)\b| - ", re.IGNORECASE)
_GLUED = re.compile(r"(?<=[A-Za-z][a-z]{2})(?<!Mac|Van|Del|Von)(?<!Fitz)(?=[A-Z][a-z])")
# To `re`, an accent that has no composed form is no part of a word, and nor is a vowel sign of Hindi or Thai.
_MARKS = "".join(mark for mark in map(chr, range(0x300, 0x3100)) if unicodedata.category(mark).startswith("M"))
_LETTERS = rf"[^\W\d_]+(?:[{_MARKS}][^\W\d_]*)*"
_WORD = re.compile(rf"{_LETTERS}(?:['’-]{_LETTERS})*")
_TITLED = re.compile(r"\b((?:dr|prof)\b\.?) ?([\w'’-]++)|(?<![\w'’-])([\w'’-]++), ?((?:dr|prof)\b\.?)", re.IGNORECASE)
_MOST_NAMESAKES = 4
_PARTICLES = frozenset(("van", "von", "de", "der", "den", "del", "della", "di", "da", "du", "la", "le", "el", "ten"))


class Person(NamedTuple):
    last: str
    given: tuple[str, ...] = ()
    title: str = ""
    """Kept only where it stands in for the given names, as in "Dr Seuss". It is never compared."""

    def __str__(self) -> str:
        given = (f"{name}." if len(name) == 1 else name for name in self.given)
        return " ".join((self.title, self.last) if self.title else (*given, self.last))


People = tuple[Person, ...]


def read_people(text: str) -> People:
    """Read "Knuth, Donald E.; Ronald Graham and O. Patashnik", with the names as they were written."""
    text = composed(html.unescape(text))
    titles = {name or before: title or after for title, name, before, after in _TITLED.findall(text)}
    text = _ROLES.sub(" ", _ASIDES.sub(lambda aside: ";" if len(aside[0]) > 2 else " ", text))
    people = [person for part in _BETWEEN_PEOPLE.split(text) for person in _read_part(part)]
    return tuple(p if p.given else p._replace(title=titles.get(p.last, "")) for p in _without_repeats(people))


def format_people(people: People) -> str:
    """`First Middle Last; First Last`."""
    text = "; ".join(map(str, people))
    return text.title() if text.isupper() or text.islower() else text


def _read_part(text: str) -> Iterator[Person]:
    """Commas stand either between people or between a last name and the given names."""
    pieces = [words for piece in text.split(",") if (words := _WORD.findall(_GLUED.sub(" ", piece)))]
    if _is_chain(pieces):
        pieces = [pieces[0], *(part for words in pieces[1:-1] for part in (words[:-1], words[-1:])), pieces[-1]]
    index = 0
    while index < len(pieces):
        words, following = pieces[index], pieces[index + 1 : index + 2]
        if following and _is_inverted(words, following[0], len(pieces)):
            yield _person([*following[0], *words])
            index += 2
        else:
            while len(words) > 1 and len(words[-1]) == 1 and len(words[0]) > 1:  # "Knuth Donald E"
                words = [*words[1:], words[0]]
                if len(words[-1]) > 1:
                    break
            yield _person(words)
            index += 1


def _is_chain(pieces: list[list[str]]) -> bool:
    """Whether nothing stands between inverted names, as in "Stone, Debbie Jarrett, Caroline"."""
    if len(pieces) < 3 or not (len(pieces[-1]) == 1 or len(pieces[-1][-1]) == 1):
        return False
    return len(pieces[0]) == 1 and all(len(words) > 1 and len(words[-1]) > 1 for words in pieces[1:-1])


def _is_inverted(words: list[str], following: list[str], pieces: int) -> bool:
    if sum(word.lower() not in _PARTICLES for word in words) <= 1:
        return True
    only_given_names = len(following) == 1 or len(following[-1]) == 1
    return only_given_names and pieces == 2 and all(len(word) > 1 for word in words)


def _person(words: list[str]) -> Person:
    return Person(words[-1], tuple(words[:-1]))


@lru_cache(maxsize=65_536)
def _folded(person: Person) -> Person:
    last, *given = (re.sub("['’]", "", fold(name)) for name in (person.last, *person.given))
    return Person(last, tuple(given))


def _without_repeats(people: Sequence[Person]) -> People:
    """Shops often list one person twice, once with less of the name."""
    fullest: dict[tuple[str, str], list[Person]] = defaultdict(list)
    for person in people:
        plain = _folded(person)
        namesakes = fullest[plain.last, "".join(plain.given)[:1]]
        same = next(
            (i for i, p in enumerate(namesakes) if _abridges(plain, _folded(p)) or _abridges(_folded(p), plain)), None
        )
        if same is None:
            namesakes.append(person)
        elif len(str(person)) > len(str(namesakes[same])):
            namesakes[same] = person
    return tuple(person for namesakes in fullest.values() for person in namesakes)


def _abridges(short: Person, full: Person) -> bool:
    """Whether one name says nothing that the other does not, as "D. Knuth" and "Donald E. Knuth"."""
    names = iter(full.given)
    return short.last == full.last and all(any(name.startswith(part) for name in names) for part in short.given)


def name_credit(standard: Person, found: Person) -> float:
    """The paper's measure: last, first and middle names weigh 3:2:1, and an initial for a name earns half."""
    if standard.last != found.last:
        return 0.0
    earned = possible = 3.0
    for weight, want, got in zip((2, 1), standard.given, (*found.given, "", ""), strict=False):
        possible += weight
        earned += weight * (1 if want in (got, got[:1]) else 0.5 if got == want[:1] else 0)
    return earned / possible


def plain(people: People) -> People:
    """The people as they are compared: in lower case, without accents, and sorted."""
    return tuple(sorted(map(_folded, people)))


def _namesakes(people: People, last: str) -> People:
    """Those in a `plain` list who have this last name, up to a number that keeps comparing lists linear."""
    start = bisect_left(people, (last,))
    return tuple(person for person in people[start : start + _MOST_NAMESAKES] if person.last == last)


def shared(standard: People, found: People) -> float:
    """The paper's z: how many of the standard's people were found, with part credit. Both lists are `plain`."""
    matched = set(standard).intersection(found)
    total, last_names = float(len(matched)), {person.last for person in found if person not in matched}
    for want in [person for person in standard if person.last in last_names and person not in matched]:
        if credits := [(name_credit(want, got), got) for got in _namesakes(found, want.last) if got not in matched]:
            credit, best = max(credits)
            matched.add(best)
            total += credit
    return total


def abridges(short: People, full: People) -> bool:
    """Whether one `plain` list is the other with people or parts of names left out."""
    missing = set(short).difference(full)
    return len(short) <= len(full) and all(any(_abridges(p, q) for q in _namesakes(full, p.last)) for p in missing)


def looks_like_people(text: str) -> bool:
    words = _WORD.findall(_ROLES.sub(" ", _ASIDES.sub(" ", _BETWEEN_PEOPLE.sub(" ", html.unescape(text)))))
    named = all(not word[0].islower() or word in _PARTICLES for word in words)
    return len(words) > 1 and named and not re.search(r"\d", text) and all(len(p.given) < 4 for p in read_people(text))


def _reading(people: People) -> Reading:
    key = "; ".join(map(str, plain(people)))
    return Reading(key, form=key, parts=people)


def read(text: str) -> Reading | None:
    people = read_people(text)
    return _reading(people) if people else None


def harmonise(readings: Sequence[Reading], counts: Sequence[int]) -> list[Reading]:
    """Lists of the same words are one list, split into people as most sources split it."""
    support = defaultdict[str, int](int)
    for reading, count in zip(readings, counts, strict=True):
        support[reading.key] += count
    words = [tuple(sorted(_WORD.findall(reading.key))) for reading in readings]
    best: dict[tuple[str, ...], Reading] = {}
    for bag, reading in sorted(zip(words, readings, strict=True), key=lambda pair: -support[pair[1].key]):
        best.setdefault(bag, reading)
    return [
        reading if reading.key == best[bag].key else best[bag] for bag, reading in zip(words, readings, strict=True)
    ]
