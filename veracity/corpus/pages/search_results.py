"""A search's hits, joined to what became of them."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from sqlalchemy import Connection, Row, select

from veracity.corpus.database import batches
from veracity.corpus.facts.claims import ReadClaims
from veracity.corpus.page_fields import unread_page
from veracity.corpus.pages.graph import link_contexts
from veracity.corpus.pages.listing import pages_by_id
from veracity.corpus.schema.crawls import VISIT_OF_HIT, hits, visits
from veracity.corpus.urls import site_of

PENDING = "pending"
_PAGES_PER_QUERY = 200

Result = dict[str, Any]


def search_results(connection: Connection, crawl_id: str, read: ReadClaims | None = None) -> list[Result]:
    """One row for each query and page: by query, then the most reliable first, then those with no score.

    A row is a page with `query`, `rank`, `engines` (each one's own rank), `curated` and `snippet`. A hit that gave no
    page is undetermined, and `left_out` has the reason, or `pending`.
    """
    rows = hits_of(connection, crawl_id)
    pages = pages_by_id(connection, (row.page_id for row in rows), read)
    inlinks: Counter[str | None] = Counter()
    for ids in batches(pages, _PAGES_PER_QUERY):
        for page_id, context in zip(ids, link_contexts(connection, ids), strict=True):
            inlinks[str(page_id)] = len(context.inlinks or ())
    results: dict[str, dict[str, Result]] = {}
    for row in rows:
        page = pages.get(row.page_id) or _without_page(row)
        found = {"query": row.query, "rank": row.rank, "engines": {}, "curated": False, "snippet": row.snippet}
        result = results.setdefault(row.query, {}).setdefault(page["url"], found | {"left_out": None} | page)
        result["engines"].setdefault(row.engine, row.rank)
        result["rank"] = min(result["rank"], row.rank)
        result["curated"] |= row.curated
        result["title"] = result["title"] or row.title
    order = partial(_order, inlinks)
    return [result for of_query in results.values() for result in sorted(of_query.values(), key=order)]


def hits_of(connection: Connection, crawl_id: str) -> Sequence[Row[Any]]:
    """A search's hits as the engines gave them, each with its visit's `page_id`, `reason` and `detail`."""
    query = select(hits, visits.c.page_id, visits.c.reason, visits.c.detail).outerjoin_from(hits, visits, VISIT_OF_HIT)
    return connection.execute(query.where(hits.c.crawl_id == crawl_id).order_by(hits.c.id)).all()


def _without_page(row: Any) -> Result:
    cause = f"Not read: {row.detail}" if row.reason else "Not read yet"
    about = {"id": None, "site": site_of(row.url), "title": row.title, "left_out": row.reason or PENDING}
    return unread_page(row.url, cause) | about


def _order(inlinks: Counter[str | None], result: Result) -> tuple[bool, bool, float, int, int]:
    """A copy scores just as its original does, so of equals the one with more inlinks goes first."""
    reliability = result["reliability"]
    return result["id"] is None, reliability is None, -(reliability or 0), -inlinks[result["id"]], result["rank"]
