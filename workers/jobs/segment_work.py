"""Turns one segment's entries into what is stored and the links to follow."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from veracity.corpus.archive.entries import Captured, Drop, Dropped, Entry, LookedUp, Searched, Unchanged
from veracity.corpus.archive.segment_reader import DamagedArchive, read_segment
from veracity.corpus.errors import Unreadable
from veracity.corpus.pages.storing import Outcome, Scored
from veracity.corpus.records import Assessment, Document
from veracity.crawler.links import LinkPolicy, LinkSieve
from veracity.crawler.sitemaps import parse_sitemap
from veracity.scoring.groups import in_groups
from veracity.workers.isolation import Crashed

Assess = Callable[[Sequence[Document]], Sequence[Assessment | Unreadable]]


@dataclass(slots=True)
class SegmentWork:
    name: str
    policy: LinkPolicy
    links: LinkSieve
    outcomes: list[Outcome] = field(default_factory=list)
    replies: list[Searched | LookedUp] = field(default_factory=list)
    entries: int = 0
    damage: str | None = None


def work_through(name: str, data: bytes, policy: LinkPolicy, assess: Assess) -> SegmentWork:
    """Holds a few decoded documents at a time. If the segment is damaged, the entries before the damage are kept."""
    work = SegmentWork(name, policy, LinkSieve(policy))
    for group in in_groups(_pages(work, data), lambda page: len(page[1].document.body)):
        for (position, page), result in zip(group, assess([page.document for _, page in group]), strict=True):
            if isinstance(result, Unreadable):
                reason = Drop.CRASHED if isinstance(result, Crashed) else Drop.UNREADABLE
                work.outcomes.append(Dropped(page.visit, reason, str(result)))
                continue
            headers = page.document.headers
            validators = headers.get("etag"), headers.get("last-modified")
            work.outcomes.append(Scored(page.visit, result, name, position, page.digest, *validators))
            work.links.add(page.visit, result.links, result.nofollow, page.visit.sitemaps)
    return work


def _pages(work: SegmentWork, data: bytes) -> Iterator[tuple[int, Captured]]:
    """The pages to assess, with their positions. Every other entry is dealt with on the way."""
    try:
        for position, entry in enumerate(read_segment(data, work.policy.rules.max_bytes)):
            work.entries += 1
            if page := _sort(work, entry):
                yield position, page
    except DamagedArchive as error:
        work.damage = str(error)


def _sort(work: SegmentWork, entry: Entry) -> Captured | None:
    if isinstance(entry, Searched | LookedUp):
        work.replies.append(entry)
    elif work.policy.blocklist.covers(entry.visit.url):
        work.outcomes.append(Dropped(entry.visit, Drop.BLOCKED, "the page or its site is blocked"))
    elif isinstance(entry, Unchanged | Dropped):
        work.outcomes.append(entry)
    elif entry.visit.is_sitemap:
        work.outcomes.append(_follow_sitemap(entry, work.links))
    else:
        return entry
    return None


def _follow_sitemap(entry: Captured, links: LinkSieve) -> Dropped:
    try:
        sitemap = parse_sitemap(entry.document.body, entry.visit.url)
    except Unreadable as error:
        return Dropped(entry.visit, Drop.UNREADABLE, str(error))
    links.add(entry.visit, sitemap.pages, sitemaps=sitemap.sitemaps)
    return Dropped(entry.visit, Drop.SITEMAP, f"a sitemap of {len(sitemap.pages) + len(sitemap.sitemaps):,} addresses")
