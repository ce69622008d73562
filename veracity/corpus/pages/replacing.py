"""What a crawl's pages did to those that were stored before."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from veracity.corpus.database import batches
from veracity.corpus.schema.crawls import segments, visits
from veracity.corpus.schema.pages import history, pages
from veracity.corpus.urls import url_id, whole_url


@dataclass(frozen=True, slots=True)
class Count:
    pages: int
    example: str | None


@dataclass(frozen=True, slots=True)
class Replacements:
    replaced: Count
    """Pages that had other content before."""
    earlier: Count
    """Versions that went into the history alone, since a later one is stored."""
    only_earlier: int
    """Pages of which the crawl brought nothing else."""


def replacements(connection: Connection, crawl_id: str, was_given: Callable[[str, float], bool]) -> Replacements:
    """The history notes only the first ingest of a version, so `was_given` tells whether this one had it."""
    own = select(segments.c.name).where(segments.c.crawl_id == crawl_id)
    visited = pages.c.id.in_(select(visits.c.page_id).where(visits.c.crawl_id == crawl_id))
    of_page = history.c.page_id == pages.c.id
    before = select(history.c.content_hash).where(of_page, history.c.segment.not_in(own))
    last_before = before.order_by(history.c.fetched_at.desc()).limit(1).scalar_subquery()
    counted = select(func.count(), func.min(pages.c.url)).where(visited)
    is_own = pages.c.segment.in_(own)
    older = select(pages.c.url, history.c.fetched_at, pages.c.fetched_at, is_own).join_from(pages, history, of_page)
    rows = connection.execute(older.where(visited, history.c.fetched_at < pages.c.fetched_at).distinct())
    earlier = [(url, is_new or was_given(url, current)) for url, at, current, is_new in rows if was_given(url, at)]
    replaced = counted.where(is_own, last_before != pages.c.content_hash)
    return Replacements(
        Count(*connection.execute(replaced).one()),
        Count(len(earlier), min((url for url, _ in earlier), default=None)),
        len({url for url, with_current in earlier if not with_current}),
    )


def parts_left(connection: Connection, crawl_id: str) -> Count:
    """Stored parts that the crawl did not bring, of addresses that it did."""
    brought = select(visits.c.page_id).where(visits.c.crawl_id == crawl_id, visits.c.page_id.is_not(None))
    sites = select(pages.c.site).where(pages.c.id.in_(brought)).correlate(None)
    parts = select(pages.c.url).where(pages.c.site.in_(sites), pages.c.url.like("%#%part-%"))
    left = []
    for urls in batches(connection.scalars(parts.where(pages.c.id.not_in(brought))).all()):
        wholes = [url_id(whole_url(url)) for url in urls]
        given = set(connection.scalars(brought.where(visits.c.url_id.in_(wholes))))
        left += [url for url, whole in zip(urls, wholes, strict=True) if whole in given]
    return Count(len(left), min(left, default=None))
