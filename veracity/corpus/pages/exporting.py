"""Streams the corpus out. Each export reads one snapshot through one cursor, so it is consistent and linear."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, Row, Select, Text, cast, exists, func, select

from veracity.corpus.database import Database
from veracity.corpus.facts.claims import ReadClaims, checked_claims
from veracity.corpus.facts.generations import current
from veracity.corpus.facts.listing import FACT_FIELDS, FactFilter
from veracity.corpus.page_fields import Page, honouring_opt_outs, moment
from veracity.corpus.pages.listing import PageFilter, list_pages
from veracity.corpus.records import TREATMENT
from veracity.corpus.schema.crawls import VISIT_OF_HIT, crawls, visits
from veracity.corpus.schema.facts import facts, statements
from veracity.corpus.schema.pages import claims, pages
from veracity.corpus.urls import site_of

_BATCH = 200


@dataclass(frozen=True, slots=True)
class Selection:
    where: PageFilter
    left_out: Container[int] = frozenset()
    """The ids of matching pages that are not wanted."""
    opted_out_text: bool = False
    """Give the text of pages whose publishers have opted out."""
    read: ReadClaims | None = None
    """Without it, treatment claims are left out."""


def stream_pages(database: Database, chosen: Selection, *, text: bool) -> Iterator[Page]:
    with database.read() as connection:
        for rows in _chosen(connection, chosen, select(pages.c.id).order_by(pages.c.id)):
            yield from _pages(connection, chosen, rows, text)


def stream_archived(database: Database, chosen: Selection) -> Iterator[tuple[Page, str, int]]:
    """Each page with its segment and position, in the archive's order."""
    query = select(pages.c.id, pages.c.segment, pages.c.position).order_by(pages.c.segment, pages.c.position)
    with database.read() as connection:
        for rows in _chosen(connection, chosen, query):
            by_id = {int(page["id"]): page for page in _pages(connection, chosen, rows, False)}
            yield from ((by_id[row.id], row.segment, row.position) for row in rows)


def stream_claims(database: Database, chosen: Selection, kinds: Sequence[str] = ()) -> Iterator[dict[str, Any]]:
    """Each claim with its page, and with the fact that it was checked against."""
    query = select(pages.c.id, pages.c.url, pages.c.site, pages.c.reliability, pages.c.opt_outs).order_by(pages.c.id)
    read = chosen.read if not kinds or TREATMENT in kinds else None
    with database.read() as connection:
        for rows in _chosen(connection, chosen, query.where(exists().where(claims.c.page_id == pages.c.id))):
            checked = checked_claims(connection, [row.id for row in rows], read)
            for page in rows:
                about = {"page_id": str(page.id), "url": page.url, "site": page.site, "reliability": page.reliability}
                unquoted = {"evidence": None} if page.opt_outs and not chosen.opted_out_text else {}
                for claim in checked[page.id]:
                    fact = claim.pop("fact") or {}
                    settled = {f"fact_{name}": fact.get(name) for name in ("id", "value", "confidence")}
                    if not kinds or claim["kind"] in kinds:
                        yield claim | unquoted | settled | about


def stream_facts(database: Database, where: FactFilter, stated_by: PageFilter) -> Iterator[dict[str, Any]]:
    """The facts that any matching page speaks of, as the whole corpus settles them, the most spoken of first."""
    with database.read() as connection:
        generation = current(connection)
        query = select(*(facts.c[name] for name in (*FACT_FIELDS, "id", "rivals")))
        query = query.where(facts.c.generation == generation, *where.conditions(generation))
        if conditions := list(stated_by.conditions()):
            stated = select(statements.c.fact_id).join_from(statements, pages, pages.c.id == statements.c.page_id)
            query = query.where(facts.c.id.in_(stated.where(statements.c.generation == generation, *conditions)))
        for row in _streamed(connection, query.order_by(facts.c.votes.desc(), facts.c.id.desc())):
            yield row._asdict() | {"id": str(row.id)}


def stream_urls(database: Database, where: PageFilter, outcomes: Sequence[str] = ()) -> Iterator[dict[str, Any]]:
    """What became of each URL in each crawl, in the order that it happened.

    Site, query, crawl and date are the URL's own. Any other condition is on its page, and drops URLs without one.
    """
    outcome = func.coalesce(visits.c.reason, "stored")
    query = select(visits, outcome.label("outcome"), pages.c.url.label("page_url"), crawls.c.kind)
    query = query.outerjoin_from(visits, pages, pages.c.id == visits.c.page_id)
    query = query.outerjoin(crawls, crawls.c.id == visits.c.crawl_id)
    query = query.where(*replace(where, sites=(), queries=(), crawl=None, since=None, until=None).conditions())
    if outcomes:
        query = query.where(outcome.in_(outcomes))
    if where.crawl:
        query = query.where(visits.c.crawl_id == where.crawl)
    if where.since:
        query = query.where(visits.c.visited_at >= where.since.timestamp())
    if where.until:
        query = query.where(visits.c.visited_at < where.until.timestamp())
    if where.queries:
        query = query.where(exists().where(VISIT_OF_HIT, where.asked()))
    with database.read() as connection:
        for row in _streamed(connection, query.order_by(visits.c.id)):
            if not where.sites or site_of(row.url) in where.sites:
                page = {"page_id": row.page_id and str(row.page_id), "page_url": row.page_url}
                visit = {"depth": row.depth, "visited_at": moment(row.visited_at), "job": row.crawl_id}
                yield {
                    "url": row.url,
                    "outcome": row.outcome,
                    "detail": row.detail,
                    **page,
                    **visit,
                    "job_kind": row.kind,
                }


def count_withheld(database: Database, chosen: Selection) -> int:
    """The chosen pages whose text is left out."""
    opted_out = select(pages.c.id).where(cast(pages.c.opt_outs, Text) != "[]")
    with database.read() as connection:
        return 0 if chosen.opted_out_text else sum(map(len, _chosen(connection, chosen, opted_out)))


def stream_fingerprints(database: Database, where: PageFilter) -> Iterator[Row[Any]]:
    """`id`, `fingerprint`, `content_hash` and `opt_outs`, the most reliable page first."""
    query = select(pages.c.id, pages.c.fingerprint, pages.c.content_hash, pages.c.opt_outs).where(*where.conditions())
    order = (pages.c.reliability.desc().nulls_last(), func.length(pages.c.url), pages.c.id)
    with database.read() as connection:
        yield from _streamed(connection, query.order_by(*order))


def _streamed(connection: Connection, query: Select[Any]) -> Any:
    return connection.execute(query.execution_options(yield_per=_BATCH))


def _chosen(connection: Connection, chosen: Selection, query: Select[Any]) -> Iterator[list[Row[Any]]]:
    for rows in _streamed(connection, query.where(*chosen.where.conditions())).partitions():
        yield [row for row in rows if row.id not in chosen.left_out]


def _pages(connection: Connection, chosen: Selection, rows: Sequence[Row[Any]], text: bool) -> list[Page]:
    found = list_pages(connection, PageFilter(ids=[row.id for row in rows]), text=text, read=chosen.read)
    return found if chosen.opted_out_text else list(map(honouring_opt_outs, found))
