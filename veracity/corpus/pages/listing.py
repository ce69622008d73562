"""Reads stored pages, in the shape that every face shows them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select

from veracity.corpus.database import batches
from veracity.corpus.facts.claims import ReadClaims, claims_of, shown_claim
from veracity.corpus.page_fields import Page, moment, shown_page
from veracity.corpus.records import FINDER, PageType, Verdict
from veracity.corpus.schema.crawls import VISIT_OF_HIT, hits, visits
from veracity.corpus.schema.pages import contents, pages

_FEW = 2_000


@dataclass(frozen=True, slots=True)
class PageFilter:
    """Pages must meet every condition given, and any one of a condition's values."""

    min_reliability: float | None = None
    max_reliability: float | None = None
    verdicts: Sequence[Verdict] = ()
    types: Sequence[PageType] = ()
    languages: Sequence[str] = ()
    sites: Sequence[str] = ()
    queries: Sequence[str] = ()
    """Pages that a search for one of these found."""
    crawl: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    ids: Sequence[int] | None = None

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        among = {"verdict": self.verdicts, "type": self.types, "language": self.languages, "site": self.sites}
        yield from (pages.c[name].in_([str(v) for v in values]) for name, values in among.items() if values)
        if self.min_reliability is not None:
            yield pages.c.reliability >= self.min_reliability
        if self.max_reliability is not None:
            yield pages.c.reliability <= self.max_reliability
        if self.since:
            yield pages.c.fetched_at >= self.since.timestamp()
        if self.until:
            yield pages.c.fetched_at < self.until.timestamp()
        if self.ids is not None:
            yield pages.c.id.in_(self.ids)
        if self.crawl:
            yield pages.c.id.in_(select(visits.c.page_id).where(visits.c.crawl_id == self.crawl))
        if self.queries:
            yield pages.c.id.in_(select(visits.c.page_id).join(hits, VISIT_OF_HIT).where(self.asked()).correlate(None))

    def asked(self) -> ColumnElement[bool]:
        """The hits of the queries."""
        return func.lower(hits.c.query).in_([func.lower(query) for query in self.queries])


def list_pages(
    connection: Connection,
    where: PageFilter,
    *,
    after: int | None = None,
    limit: int | None = None,
    text: bool = False,
    read: ReadClaims | None = None,
) -> list[Page]:
    """Pages in id order, starting after the id `after`. An id is shown as text, as JavaScript would round it."""
    # The ids are chosen first, often from an index alone, so that no bulky row is read only to be sorted out.
    key: ColumnElement[int] = pages.c.id
    ids = select(key)
    if where.crawl:
        # The crawl's own index is in this order too, so a long crawl is not listed whole to give a few pages.
        key = visits.c.page_id
        ids = select(key).distinct().join(pages, pages.c.id == key).where(visits.c.crawl_id == where.crawl)
    elif _few_in_period(connection, where):
        key = key + 0  # keeps the planner from walking every id to find those few
    ids = ids.where(key > (-1 if after is None else after), *replace(where, crawl=None).conditions())
    ids = ids.order_by(key).limit(limit).correlate(None)
    rows = connection.execute(_select(text).where(pages.c.id.in_(ids)).order_by(pages.c.id)).all()
    made = claims_of(connection, [row.id for row in rows], read)
    return [
        {
            "id": str(row.id),
            **shown_page({**row._mapping, "claims": list(map(shown_claim, made[row.id]))}),
            "gone_at": moment(row.gone_at),
            **({"text": row.text} if text else {}),
        }
        for row in rows
    ]


def pages_by_id(connection: Connection, ids: Iterable[int | None], read: ReadClaims | None = None) -> dict[int, Page]:
    """Those that are stored, in the order given."""
    wanted = dict.fromkeys(page_id for page_id in ids if page_id is not None)
    listed = (page for some in batches(wanted) for page in list_pages(connection, PageFilter(ids=some), read=read))
    found = {int(page["id"]): page for page in listed}
    return {page_id: found[page_id] for page_id in wanted if page_id in found}


def is_outdated(findings: str) -> ColumnElement[bool]:
    """An earlier release found the page's claims, or it was judged with another version of the findings."""
    return (pages.c.finder < FINDER) | pages.c.findings.is_distinct_from(findings)


def count_outdated(connection: Connection, findings: str) -> int:
    return connection.scalar(select(func.count()).where(is_outdated(findings))) or 0


def count_by_verdict(connection: Connection, site: str | None = None) -> dict[str, int]:
    """Of every stored page, or of those that a site still has."""
    query = select(pages.c.verdict, func.count()).group_by(pages.c.verdict)
    if site:
        query = query.where(pages.c.site == site, pages.c.gone_at.is_(None))
    counts = dict(connection.execute(query).all())
    return {verdict.value: counts.get(verdict, 0) for verdict in Verdict}


def _few_in_period(connection: Connection, where: PageFilter) -> bool:
    period = list(PageFilter(since=where.since, until=where.until).conditions())
    return bool(period) and connection.scalar(select(pages.c.id).where(*period).offset(_FEW).limit(1)) is None


def _select(text: bool) -> Select[Any]:
    bulky = [contents.c.reasons, contents.c.signals, *([contents.c.text] if text else [])]
    return select(pages, *bulky).join_from(pages, contents, contents.c.page_id == pages.c.id)
