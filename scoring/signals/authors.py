"""Who wrote a page, and who checked it."""

import re
from collections.abc import Iterator
from html import unescape

from veracity.scoring.parsing import ParsedPage
from veracity.scoring.signals.cues import Cues, Finding
from veracity.scoring.signals.markup import around_headline, described_works
from veracity.scoring.values.dates import MONTH

MOST_AUTHORS = 12
_LONGEST_NAME = 100
_LONGEST_BYLINE = 12
_MOST_TRIES = 12

AUTHOR_META = (
    "citation_author author article:author dc.creator dcterms.creator parsely-author sailthru.author byl "
    "og:article:author"
).split()
_BYLINES = '[itemprop~="author"], [rel~="author"], [class*="author" i], [class*="byline" i], [class*="username" i]'
_OTHER_PEOPLE = re.compile(
    "authoriz|authoris|authority|comment|review|testimonial|quote|related|avatar|image|photo", re.IGNORECASE
)
_NOBODY = frozenset(
    "admin administrator author authors unknown anonymous user guest webmaster none null by about name profile follow "
    "share posts view more the home login comment comments posted published updated section".split()
)
_LABEL = re.compile(
    r"(?:(?:written|posted|published|words|story|article)\s+)?by\b:?|authors?\s*:|about the author:?", re.I
)
_NAME_END = re.compile(r"\s[|•·–—/-]\s|\s(?:on|in|at|updated|published|posted)\b|[|•·(]|\s\d", re.IGNORECASE)
_WORD = r"(?:[A-ZÀ-Þ]\.|(?:Dr|Prof|Mr|Mrs|Ms)\.|[A-ZÀ-Þ][\w'’-]*+)"
_NOT_A_NAME = (
    rf"(?!(?i:{MONTH})\.? \d|"
    r"(?:Published|Updated|Posted|Last|Share|Reviewed|Medically|Written|Date|On|The|This|In|If|Read|Follow|"
    r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)\b)"
)
_PERSON = rf"{_NOT_A_NAME}{_WORD}(?: (?:(?:van|von|de|der|da|di|la) )?{_NOT_A_NAME}{_WORD}){{1,3}}"
_PEOPLE = rf"{_PERSON}(?:(?:,| and| &) {_PERSON}){{0,{MOST_AUTHORS}}}"
_AFTER_LABEL = re.compile(rf"[: ]*+({_PEOPLE})")
_BY = re.compile(rf"(?:\b(?:By|BY)|(?<![a-z] )\bby):? ({_PEOPLE})")


def author(page: ParsedPage, cues: Cues) -> Finding | None:
    return next(_authors(page, cues), None)


def reviewer(page: ParsedPage, cues: Cues) -> Finding | None:
    works, carriers = described_works(page)
    for item in works + carriers:
        if names := _names(page, item.get("reviewedBy")):
            return Finding(names, f"reviewedBy: {names}")
    return next(_labelled(page, cues, "reviewed_by"), None)


def _authors(page: ParsedPage, cues: Cues) -> Iterator[Finding]:
    works, carriers = described_works(page)
    for item in works + carriers:
        if names := _names(page, item.get("author")):
            yield Finding(names, f"author: {names}")
    for key in AUTHOR_META:
        if key in page.meta and (name := _name(page.meta[key])):
            yield Finding(name, f"{key}: {name}")
    yield from _bylines(page)
    yield from _labelled(page, cues, "written_by")
    for text in around_headline(page):
        if match := _BY.search(text):
            yield Finding(_within_line(page, match[1]), match[0])


def _names(page: ParsedPage, stated: object) -> str:
    """A JSON-LD person is a name, an object, or a reference to an object elsewhere on the page."""
    names = []
    for person in stated[:MOST_AUTHORS] if isinstance(stated, list) else [stated]:
        if isinstance(person, dict):
            same = (item.get("name") for item in page.json_ld if "@id" in item and item["@id"] == person.get("@id"))
            person = person.get("name") or next(same, None)
        if isinstance(person, str) and (name := _name(unescape(person[: 4 * _LONGEST_NAME]))):
            names.append(name)
    return "; ".join(dict.fromkeys(names))


def _bylines(page: ParsedPage) -> Iterator[Finding]:
    if page.tree is None or page.tree.body is None:
        return
    for node in page.tree.body.css(_BYLINES)[:_MOST_TRIES]:
        lineage = (node, node.parent or node)
        if node.tag == "body" or any(_OTHER_PEOPLE.search(item.attributes.get("class") or "") for item in lineage):
            continue
        # The name has an element to itself, so it is the first piece of text that is more than a label.
        pieces = node.text(separator="\n", strip=True)[: 4 * _LONGEST_NAME].split("\n")
        for piece in [piece for piece in pieces if len(piece) > 1][:3]:
            if (name := _name(piece)) and _looks_like_name(name):
                yield Finding(name, " ".join(" ".join(pieces).split())[: 2 * _LONGEST_NAME])


def _looks_like_name(text: str) -> bool:
    words = text.split()
    if len(words) == 1:
        return not text[0].isdigit()
    if len(words) > _LONGEST_BYLINE or text.endswith(":") or not _NOBODY.isdisjoint(text.lower().split()[:1]):
        return False
    return sum(word[0].isupper() for word in words) > max(1, len(words) / 2)


def _labelled(page: ParsedPage, cues: Cues, kind: str) -> Iterator[Finding]:
    for start, end in cues.places[kind][:_MOST_TRIES]:
        label, after = cues.text[start:end], " ".join(cues.text[end : end + 3 * _LONGEST_NAME].split())
        # In running text, "written by" and "author" are about some other work.
        is_label = label[0].isupper() or kind == "reviewed_by"
        if is_label and (label.lower() != "author" or after.startswith(":")) and (match := _AFTER_LABEL.match(after)):
            names = _within_line(page, match[1])
            yield Finding(names, f"{label} {names}")


def _within_line(page: ParsedPage, names: str) -> str:
    """The whole text has no lines, so a name in it can run on into the next paragraph's first words."""
    words = names.split()
    for size in range(2, len(words)):
        if f"{' '.join(words[:size])}\n{words[size]}" in page.text:
            return " ".join(words[:size])
    return names


def _name(text: str) -> str | None:
    text = " ".join(text[: 4 * _LONGEST_NAME].split())
    if label := _LABEL.match(text):
        text = text[label.end() :]
    name = _NAME_END.split(text, maxsplit=1)[0].strip(" ,;:@")
    if not 1 < len(name) <= _LONGEST_NAME or "/" in name or _NOBODY.issuperset(name.lower().split()):
        return None
    return name if any(map(str.isalpha, name)) else None
