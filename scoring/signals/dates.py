"""When a page was published, and when it was last reviewed or updated."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, islice
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from veracity.scoring.parsing.page import PIECE_BREAK, ParsedPage
from veracity.scoring.signals.cues import Cues, Finding
from veracity.scoring.signals.layout import MOST_TRIES
from veracity.scoring.values.dates import DATE, read_date

YEARS = range(1900, 2100)
_PLACEHOLDERS = ("1900-01-01", "1969-12-31", "1970-01-01")
_LABEL_REACH = 100
"""Characters after a word such as "reviewed" in which its date must stand. A reviewer's name may come between."""
_LIST_LENGTH = 4
_UTC = ("Z", "+00:00", "+0000")

PUBLISHED_META = (
    "article:published_time citation_publication_date citation_date datepublished dc.date.issued dcterms.issued "
    "dc.date.created dcterms.created og:published_time og:article:published_time parsely-pub-date sailthru.date "
    "pubdate publishdate publish-date publish_date publication_date published_time datecreated dc.date dcterms.date "
    "date creationdate"
).split()
REVIEWED_META = (
    "lastreviewed dc.date.reviewed article:modified_time datemodified og:updated_time dc.date.modified "
    "dcterms.modified last-modified revised"
).split()

_YEAR = re.compile(r"(?:19|20)\d\d|/\d\d?/\d\d\b")
_IS_CREATION = re.compile("datePublished|dateCreated")
_TIME_BEFORE_YEAR = re.compile(r"(?<=\d) \d\d:\d\d:\d\d(?: [A-Z]{3})?(?= \d{4})")
"""As servers write it: "Fri Apr 01 17:51:26 2005"."""
_COMPACT = re.compile(r"^(?:D:)?(\d{4})(\d\d)(\d\d)")
_IN_PATH = re.compile(r"/(\d{4})[/-](\d\d)[/-](\d\d)\b")
_FILLER = (
    r"(?:\W|\d\d?[:.]\d\d|\d{4}(?= [A-Z]{2}T)"
    r"|\b(?:on|at|date|online|in|[ap]\.?m|(?-i:[A-Z]{1,3}T|UTC)|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)\b)*+"
)
_UP_TO_DATE = re.compile(rf"{_FILLER}(?:by\b.*)?", re.IGNORECASE)
"""All that may stand between a label and its date: a weekday, a time, or a name after "by"."""
_SENTENCE_GOES_ON = re.compile(r"[a-z]{3}\. |©|opyright|\?|\b[a-z]{4,} [a-z]{4,} ")
_OPENS_LABEL = re.compile(
    r"(?:\v|[^\w\s] ?|\d |\b(?:last|first|originally|medically|date|page|content|article|information|and|recently|[ap]m"
    r"|(?:this|the) (?:entry|page|post|article|story|site|information|content|document) (?:was|has been))\s)$",
    re.IGNORECASE,
)
_OF_SOMETHING_ELSE = re.compile(
    r"\b(?:next|study|trial|report|paper|guidelines?|book|policy|terms|agreement|statement|notice|prices?|event|start|end|due|birth"
    r"|join|expir\w+|today['’]?s?|current|since|until|before|after|from|ends|joined|registered|accessed|retrieved|of|in"
    r"|to|through|by|deadline|born|birthdate|birthday|died|founded|established|opens|closes|held|webinar|conference"
    r"|release(?= date))(?: (?:was|were|is|first|last|on|date))*[\s:,]*$",
    re.IGNORECASE,
)
_OF_AN_EVENT = re.compile(r"\b[a-z]+ (?![a-z]+ed |written |by )[a-z]+ on (?:[A-Z][a-z]+day,? )?$")
"""A sentence, such as "The clinic reopens on", where a dateline has "posted on" or a name."""
_LONGEST_DATELINE = 70
"""Characters beside the date. In a longer piece, the date must come first, as in an agency's report."""
_AGENCY_OPENING = 30
_NEXT_TO = 3
"""Pieces."""
_TIME = re.compile(r"\W{1,4}(?:at )?\d\d?:\d\d")


@dataclass(frozen=True, slots=True)
class Dating:
    published: str | None
    reviewed: str | None
    evidence: str | None
    """A page that says "Updated 03/04/2020" is dated, though the date cannot be read."""


def iso_date(text: str) -> str | None:
    """The first date in a short text, as YYYY-MM-DD or YYYY-MM. An ambiguous one, such as 03/04/2020, is None."""
    match = _first_date(text)
    return _iso(match) if match else None


def read_dating(page: ParsedPage, cues: Cues, *, has_author: bool) -> Dating:
    updates = list(islice(_labelled(cues, "reviewed_by", "reviewed"), 1))
    trusts_metadata = _trusts_metadata(page, cues, has_author)
    unread = [finding.evidence for finding in updates]
    published = None
    for finding in _published(page, cues, updates, trusts_metadata):
        if finding.value:
            published = _in_local_time(finding, cues)
            break
        unread.append(finding.evidence)
    reviews = [finding for finding in _reviewed(page, cues, updates, trusts_metadata) if finding.value]
    later = (review for review in reviews if not published or review.value >= published.value[: len(review.value)])
    reviewed = next(chain(later, reviews), None)
    dated = reviewed or published
    evidence = dated.evidence if dated else next(iter(unread), None)
    return Dating(published.value if published else None, reviewed.value if reviewed else None, evidence)


def _trusts_metadata(page: ParsedPage, cues: Cues, has_author: bool) -> bool:
    """Site software dates every page, even a shop front. Where the metadata denies an article, a date must be seen."""
    if page.json_ld and not cues.markup.works and not has_author:
        return next(_near_headline(cues), None) is not None
    if page.meta.get("og:type") != "website" or not (cues.markup.works or "article:published_time" in page.meta):
        return True
    days = [*_stated(cues.markup.works, ("datePublished", "dateModified")), *_stated([page.meta], PUBLISHED_META)]
    for year in {day.value[:4] for day in days}:
        for place in islice(re.finditer(year, cues.text), 3 * MOST_TRIES):
            shown = iso_date(cues.text[max(0, place.start() - 24) : place.end() + 14])
            if shown and any(_days_between(shown, day.value) <= 1 for day in days):
                return True
    return not days or (page.tree is not None and page.tree.css_first("time") is not None)


def _days_between(first: str, second: str) -> int:
    return abs(date.fromisoformat(f"{first}-01"[:10]) - date.fromisoformat(f"{second}-01"[:10])).days


def _in_local_time(found: Finding, cues: Cues) -> Finding:
    """Metadata is often in UTC. A day's difference from the date shown is the publisher's time zone."""
    shown = _near_headline(cues, checked=False) if found.evidence.endswith(_UTC) else ()
    return next((day for day in islice(shown, 1) if _days_between(day.value, found.value) == 1), found)


def _published(page: ParsedPage, cues: Cues, updates: list[Finding], trusts_metadata: bool) -> Iterator[Finding]:
    if trusts_metadata:
        yield from _stated(cues.markup.works, ("datePublished", "dateCreated"))
        yield from _stated([page.meta], PUBLISHED_META)
    if (match := _IN_PATH.search(page.url or "")) and (day := iso_date("-".join(match.groups()))):
        yield Finding(day, f"The address has {match[0]}")
    if not cues.sells:
        yield from _labelled(cues, "published")
        if page.tree is not None:
            yield from _unlabelled(page.tree, cues, updates)


def _reviewed(page: ParsedPage, cues: Cues, updates: list[Finding], trusts_metadata: bool) -> Iterator[Finding]:
    works, carriers = cues.markup.works, cues.markup.carriers
    yield from _stated(works + carriers, ("lastReviewed",))
    yield from updates
    if trusts_metadata:
        yield from _stated(works, ("dateModified",))
        if works or not carriers:
            yield from _stated([page.meta], REVIEWED_META)


def _stated(items: Iterable[Mapping[str, Any]], keys: Sequence[str]) -> Iterator[Finding]:
    for item in items:
        for key in keys:
            if key in item and isinstance(value := item[key], str):
                value = value.strip()[:60]
                if day := iso_date(_COMPACT.sub(r"\1-\2-\3 ", value)):
                    yield Finding(day, f"{key}: {value}")


def _labelled(cues: Cues, *kinds: str) -> Iterator[Finding]:
    """A finding has no value if its date can be read in two ways."""
    layout = cues.layout
    for kind in kinds:
        for start, end in cues.places[kind][: 2 * MOST_TRIES]:
            if not _YEAR.search(cues.text, end, end + 2 * _LABEL_REACH):
                continue
            label, after = (
                cues.text[start:end],
                " ".join(cues.text[end : end + 3 * _LABEL_REACH].split())[:_LABEL_REACH],
            )
            after = _TIME_BEFORE_YEAR.sub("", after)
            if not (match := _first_date(after)) or not read_date(match[0]) or match[0] in _PLACEHOLDERS:
                continue
            between = ("by " if kind == "reviewed_by" else "") + after[: match.start()]
            if not _UP_TO_DATE.fullmatch(between) or _SENTENCE_GOES_ON.search(between):
                continue
            before, day = layout.before(start), _iso(match)
            # A label in brackets is about the words before them, even if those are a link.
            subject = before[:-1] if before.endswith("(") else before.rpartition(PIECE_BREAK)[2]
            if _OF_SOMETHING_ELSE.search(subject) or (kind == "published" and layout.continues_sentence(start)):
                continue
            if (label.islower() or label.lower() == "date") and not _OPENS_LABEL.search(before):
                continue
            # "Published by Rodale, May 2019" dates a book, and a bare "Date" may be an event's.
            is_of_a_work = "by" in between or (label.islower() and not before.endswith(("Originally ", "First ")))
            if kind == "published" and day and len(day) == len("YYYY-MM") and is_of_a_work:
                continue
            if label.lower() == "date" and not layout.is_by_headline(start):
                continue
            if (day or "/" in match[0] or "-" in match[0]) and layout.is_own_at(start):
                yield Finding(day or "", " ".join(f"{label} {after[: match.end()]}".split()).replace(" :", ":"))


def _unlabelled(tree: LexborHTMLParser, cues: Cues, updates: list[Finding]) -> Iterator[Finding]:
    marked = tree.css('time, [itemprop~="datePublished"], [itemprop~="dateCreated"]')[: 2 * MOST_TRIES]
    for node in [node for node in marked if _IS_CREATION.search(node.attrs.get("itemprop") or "")][:1]:
        if cues.layout.is_own(node):
            yield from _shown(node.attrs.get("content") or node.attrs.get("datetime") or node.text())
    # A publisher who rewrites an article replaces its dateline, which then dates the text as it stands.
    yield from _near_headline(cues)
    times = [
        (node, finding)
        for node in marked[:MOST_TRIES]
        if (finding := next(chain(_shown(node.attributes.get("datetime") or ""), _shown(node.text())), None))
    ]
    # A list of other pages runs from the newest down, where a discussion begins with its oldest post.
    days = [finding.value for _, finding in times]
    first = days[:_LIST_LENGTH]
    if len(days) < _LIST_LENGTH or days[0] == min(days) or first != sorted(first, reverse=True):
        for finding in islice((finding for node, finding in times[:_LIST_LENGTH] if cues.layout.is_own(node)), 1):
            if not any(update.value and finding.value.startswith(update.value) for update in updates):
                yield finding


def _near_headline(cues: Cues, *, checked: bool = True) -> Iterator[Finding]:
    layout = cues.layout
    for first, last in layout.byline_spans:
        for match in islice(_dates(cues.text[first:last].replace("\xa0", " ")), _LIST_LENGTH):
            start, day = first + match.start(), _iso(match) or ""
            if len(day) > len("YYYY-MM") and (not checked or _is_dateline(cues, start, len(match[0]))):
                yield Finding(day, " ".join(match[0].split()))


def _is_dateline(cues: Cues, start: int, length: int) -> bool:
    layout = cues.layout
    first, last = layout.piece(start)
    is_short = len(" ".join(cues.text[first : min(last, start + 400)].split())) - length <= _LONGEST_DATELINE
    if not is_short and (start - first > _AGENCY_OPENING or not re.search(r"[-–—(]", layout.after(start + length, 30))):
        return False
    # Before the headline, a date that stands apart from it is the site's clock.
    if layout.text.count(PIECE_BREAK, start, layout.opening) > _NEXT_TO and not _TIME.match(cues.text, start + length):
        return False
    before = layout.before(start)
    return not _OF_SOMETHING_ELSE.search(before) and not _OF_AN_EVENT.search(before) and layout.is_own_at(start)


def _shown(text: str) -> Iterator[Finding]:
    text = " ".join(text[:200].split())
    if day := iso_date(text):
        yield Finding(day, text)


def _first_date(text: str) -> re.Match[str] | None:
    return next(_dates(text), None)


def _dates(text: str) -> Iterator[re.Match[str]]:
    """The full pattern is slow, so it is tried only beside a year."""
    for year in _YEAR.finditer(text):
        for match in DATE.finditer(text, max(0, year.start() - 24), year.end() + 14):
            if match.start() <= year.start() < match.end():
                yield match


def _iso(match: re.Match[str]) -> str | None:
    found = read_date(match[0])
    if not found or found.year not in YEARS or (found.swappable and "." not in match[0]):
        return None
    text = "-".join(f"{part:02}" for part in found[:3] if part)
    return None if text in _PLACEHOLDERS else text
