"""A search's hits, joined to what became of them."""

from collections import Counter
from functools import partial
from typing import Any

from sqlalchemy import Connection, select

from veracity.corpus.database import batches
from veracity.corpus.facts.claims import ReadClaims
from veracity.corpus.page_fields import Page, unread_page
from veracity.corpus.pages.graph import link_contexts
from veracity.corpus.pages.listing import PageFilter, list_pages
from veracity.corpus.schema.crawls import hits, visits
from veracity.corpus.urls import site_of

PENDING = "pending"
_PAGES_PER_QUERY = 200

Result = dict[str, Any]


def search_results(connection: Connection, crawl_id: str, read: ReadClaims | None = None) -> list[Result]:
    """One row for each query and page: by query, then the most reliable first, then those with no score.

    A row is a page with `query`, `rank`, `engines` (each one's own rank), `curated` and `snippet`. A hit that gave no
    page is undetermined, and `left_out` has the reason, or `pending`.
    """
    became = hits.outerjoin(visits, (visits.c.crawl_id == hits.c.crawl_id) & (visits.c.url_id == hits.c.url_id))
    query = select(hits, visits.c.page_id, visits.c.reason, visits.c.detail).select_from(became)
    rows = connection.execute(query.where(hits.c.crawl_id == crawl_id).order_by(hits.c.id)).all()
    pages: dict[int, Page] = {}
    inlinks: Counter[str | None] = Counter()
    for ids in batches({row.page_id for row in rows if row.page_id is not None}, _PAGES_PER_QUERY):
        pages |= {int(page["id"]): page for page in list_pages(connection, PageFilter(ids=ids), read=read)}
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


def _without_page(row: Any) -> Result:
    cause = f"Not read: {row.detail}" if row.reason else "Not read yet"
    about = {"id": None, "site": site_of(row.url), "title": row.title, "left_out": row.reason or PENDING}
    return unread_page(row.url, cause) | about


def _order(inlinks: Counter[str | None], result: Result) -> tuple[bool, bool, float, int, int]:
    """A copy scores just as its original does, so of equals the one with more inlinks goes first."""
    reliability = result["reliability"]
    return result["id"] is None, reliability is None, -(reliability or 0), -inlinks[result["id"]], result["rank"]
