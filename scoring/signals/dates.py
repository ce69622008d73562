"""When a page was published, and when it was last reviewed or updated."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import chain
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from veracity.scoring.parsing import ParsedPage
from veracity.scoring.signals.cues import Cues, Finding
from veracity.scoring.signals.markup import around_headline, described_works
from veracity.scoring.values.dates import DATE, read_date

YEARS = range(1900, 2100)
_PLACEHOLDERS = ("1900-01-01", "1969-12-31", "1970-01-01")
_LABEL_REACH = {"published": 40, "reviewed": 40, "reviewed_by": 90}
"""Characters after a word such as "reviewed" in which its date must stand. A reviewer's name may come between."""
_MOST_TRIES = 12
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

_YEAR = re.compile(r"(?:19|20)\d\d")
_COMPACT = re.compile(r"^(?:D:)?(\d{4})(\d\d)(\d\d)")
_IN_PATH = re.compile(r"/(\d{4})[/-](\d\d)[/-](\d\d)\b")
_SENTENCE_GOES_ON = re.compile(r"[a-z]{3}\. |©|opyright")


def iso_date(text: str) -> str | None:
    """The first date in a short text, as YYYY-MM-DD or YYYY-MM. An ambiguous one, such as 03/04/2020, is None."""
    match = _first_date(text)
    return _iso(match) if match else None


def published(page: ParsedPage, cues: Cues) -> Finding | None:
    found = next(_published(page, cues), None)
    # Metadata is often in UTC. A day's difference from the date shown is the publisher's time zone.
    if found and found.evidence.endswith(_UTC):
        for shown in _near_headline(page):
            if abs(date.fromisoformat(shown.value) - date.fromisoformat(f"{found.value}-01"[:10])).days == 1:
                return shown
    return found


def reviewed(page: ParsedPage, cues: Cues) -> Finding | None:
    return next(_reviewed(page, cues), None)


def _published(page: ParsedPage, cues: Cues) -> Iterator[Finding]:
    # Site software dates every page, even a shop front, so a date on the carrier alone says nothing of the writing.
    works, _ = described_works(page)
    yield from _stated(works, ("datePublished", "dateCreated"))
    yield from _stated([page.meta], PUBLISHED_META)
    if (match := _IN_PATH.search(page.url or "")) and (day := iso_date("-".join(match.groups()))):
        yield Finding(day, f"The address has {match[0]}")
    yield from _labelled(cues, "published")
    # On a product's page, a date with no label is that of a delivery or of a customer's review.
    if page.meta.get("og:type", "").startswith("product") or any(i.get("@type") == "Product" for i in page.json_ld):
        return
    if page.tree is not None:
        yield from _unlabelled(page, page.tree, cues)


def _reviewed(page: ParsedPage, cues: Cues) -> Iterator[Finding]:
    works, carriers = described_works(page)
    yield from _stated(works + carriers, ("lastReviewed",))
    yield from _labelled(cues, "reviewed_by", "reviewed")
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
    for kind in kinds:
        reach = _LABEL_REACH[kind]
        for start, end in cues.places[kind][:_MOST_TRIES]:
            after = " ".join(cues.text[end : end + 3 * reach].split())[:reach]
            match = _first_date(after)
            if not match or _SENTENCE_GOES_ON.search(after, 0, match.start()) or not (day := _iso(match)):
                continue
            # "A study published in May 2019" dates the study.
            if not (kind == "published" and cues.text[start].islower() and len(day) == len("YYYY-MM")):
                yield Finding(day, f"{cues.text[start:end]} {after[: match.end()]}")


def _unlabelled(page: ParsedPage, tree: LexborHTMLParser, cues: Cues) -> Iterator[Finding]:
    for node in tree.css('[itemprop~="datePublished"], [itemprop~="dateCreated"]')[:1]:
        yield from _shown(node.attrs.get("content") or node.attrs.get("datetime") or node.text())
    # A publisher who rewrites an article replaces its dateline, which then dates the text as it stands.
    yield from _near_headline(page)
    times = [
        finding
        for node in tree.tags("time")[:_MOST_TRIES]
        if (finding := next(chain(_shown(node.attributes.get("datetime") or ""), _shown(node.text())), None))
    ]
    # A list of other pages runs from the newest down, where a discussion begins with its oldest post.
    days = [finding.value for finding in times]
    first = days[:_LIST_LENGTH]
    if len(days) < _LIST_LENGTH or days[0] == min(days) or first != sorted(first, reverse=True):
        updates = {finding.value for finding in _labelled(cues, "reviewed", "reviewed_by")}
        yield from (finding for finding in times[:1] if not finding.value.startswith(tuple(updates)))


def _near_headline(page: ParsedPage) -> Iterator[Finding]:
    for text in around_headline(page):
        if match := _first_date(text.replace("\xa0", " ")):
            yield from (finding for finding in _shown(match[0]) if len(finding.value) > len("YYYY-MM"))


def _shown(text: str) -> Iterator[Finding]:
    text = " ".join(text[:200].split())
    if day := iso_date(text):
        yield Finding(day, text)


def _first_date(text: str) -> re.Match[str] | None:
    """The full pattern is slow, so it is tried only beside a year."""
    for year in _YEAR.finditer(text):
        for match in DATE.finditer(text, max(0, year.start() - 24), year.end() + 14):
            if match.start() <= year.start() < match.end():
                return match
    return None


def _iso(match: re.Match[str]) -> str | None:
    found = read_date(match[0])
    if not found or found.year not in YEARS or (found.swappable and "." not in match[0]):
        return None
    text = "-".join(f"{part:02}" for part in found[:3] if part)
    return None if text in _PLACEHOLDERS else text
