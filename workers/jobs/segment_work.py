"""Turns one segment's entries into what is stored and the links to follow."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from operator import itemgetter

from veracity.corpus.archive.entries import (
    Captured,
    Drop,
    Dropped,
    Encoded,
    Entry,
    LookedUp,
    Searched,
    Unchanged,
)
from veracity.corpus.archive.segment_reader import DamagedArchive, decode, read_segment
from veracity.corpus.errors import Unreadable
from veracity.corpus.pages.storing import Outcome
from veracity.crawler.links import LinkPolicy, LinkSieve
from veracity.crawler.sitemaps import parse_sitemap
from veracity.workers.assessing.steps import to_store
from veracity.workers.jobs.context import JobContext


@dataclass(slots=True)
class SegmentWork:
    policy: LinkPolicy
    links: LinkSieve
    outcomes: list[Outcome] = field(default_factory=list)
    replies: list[Searched | LookedUp] = field(default_factory=list)
    entries: int = 0
    damage: str | None = None


def work_through(job: JobContext, name: str, data: bytes, policy: LinkPolicy) -> SegmentWork:
    """If the segment is damaged, the entries before the damage are kept."""
    work = SegmentWork(policy, LinkSieve(policy))
    for (position, _), page in job.assess(to_store, _pages(work, data), itemgetter(1)):
        if isinstance(page, Dropped):
            work.outcomes.append(page)
            continue
        work.outcomes.append(replace(page, segment=name, position=position))
        work.links.add(page.visit, page.assessment.links, page.assessment.nofollow, page.visit.sitemaps)
    return work


def _pages(work: SegmentWork, data: bytes) -> Iterator[tuple[int, Captured | Encoded]]:
    """The pages to assess, with their positions. Every other entry is dealt with on the way."""
    try:
        for position, entry in enumerate(read_segment(data, work.policy.rules.max_bytes)):
            work.entries += 1
            if page := _sort(work, entry):
                yield position, page
    except DamagedArchive as error:
        work.damage = str(error)


def _sort(work: SegmentWork, entry: Entry | Encoded) -> Captured | Encoded | None:
    if isinstance(entry, Searched | LookedUp):
        work.replies.append(entry)
    elif work.policy.blocklist.covers(entry.visit.url):
        work.outcomes.append(Dropped(entry.visit, Drop.BLOCKED, "the page or its site is blocked"))
    elif isinstance(entry, Unchanged | Dropped):
        work.outcomes.append(entry)
    elif entry.visit.is_sitemap:
        work.outcomes.append(_follow_sitemap(decode(entry), work.links))
    else:
        return entry
    return None


def _follow_sitemap(entry: Captured | Dropped, links: LinkSieve) -> Dropped:
    if isinstance(entry, Dropped):
        return entry
    try:
        sitemap = parse_sitemap(entry.document.body, entry.visit.url)
    except Unreadable as error:
        return Dropped(entry.visit, Drop.UNREADABLE, str(error))
    links.add(entry.visit, sitemap.pages, sitemaps=sitemap.sitemaps)
    return Dropped(entry.visit, Drop.SITEMAP, f"a sitemap of {len(sitemap.pages) + len(sitemap.sitemaps):,} addresses")
