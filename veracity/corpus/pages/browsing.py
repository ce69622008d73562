"""Reads for a person who is browsing: pages in a chosen order, recent searches, and recent activity."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from sqlalchemy import Connection, select

from veracity.corpus.ledgers.crawls import Crawl, find
from veracity.corpus.page_fields import Page
from veracity.corpus.pages.listing import PageFilter, pages_by_id
from veracity.corpus.schema.crawls import crawls, segments
from veracity.corpus.schema.pages import pages


class PageOrder(StrEnum):
    MOST_RELIABLE = "most_reliable"
    LEAST_RELIABLE = "least_reliable"
    NEWEST = "newest"


# Ties go the same way as the column, so that its index gives the whole order.
_ORDERS = {
    PageOrder.MOST_RELIABLE: (pages.c.reliability.desc().nulls_last(), pages.c.id.desc()),
    PageOrder.LEAST_RELIABLE: (pages.c.reliability.asc().nulls_last(), pages.c.id.asc()),
    PageOrder.NEWEST: (pages.c.fetched_at.desc(), pages.c.id.desc()),
}


def ordered_pages(
    connection: Connection, where: PageFilter, order: PageOrder, *, text: str = "", skip: int = 0, limit: int
) -> list[Page]:
    """`text` is part of a title or address. Pages that are gone are left out."""
    query = select(pages.c.id).where(pages.c.gone_at.is_(None), *where.conditions())
    if text:
        query = query.where((pages.c.title + " " + pages.c.url).icontains(text, autoescape=True))
    ids = connection.scalars(query.order_by(*_ORDERS[order]).offset(skip).limit(limit)).all()
    return list(pages_by_id(connection, ids).values())


def fingerprints_of(connection: Connection, ids: Sequence[int]) -> list[bytes]:
    found = dict(connection.execute(select(pages.c.id, pages.c.fingerprint).where(pages.c.id.in_(ids))).all())
    return [found.get(page_id, b"") for page_id in ids]


def recent_searches(connection: Connection, limit: int) -> list[Crawl]:
    """The latest run of each search."""
    query = select(crawls.c.label, crawls.c.id).where(crawls.c.kind == "search")
    latest: dict[str, str] = {}
    for label, crawl_id in connection.execute(query.order_by(crawls.c.created_at.desc()).limit(20 * limit)):
        latest.setdefault(label, crawl_id)
    return [crawl for crawl_id in list(latest.values())[:limit] if (crawl := find(connection, crawl_id))]


def entries_by_minute(connection: Connection, now: float, minutes: int) -> list[int]:
    """How many entries the workers stored in each of the last minutes, the oldest first."""
    query = select(segments.c.stored_at, segments.c.entries).where(segments.c.stored_at > now - 60 * minutes)
    ago = Counter[int]()
    for stored_at, entries in connection.execute(query):
        ago[int(max(now - stored_at, 0) // 60)] += entries
    return [ago[minute] for minute in reversed(range(minutes))]
