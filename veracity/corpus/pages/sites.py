"""Reads sites: their pages, their place in the link graph, and the trust that their facts have earned."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, func, select, tuple_

from veracity.corpus.database import Database, batches, without_nul
from veracity.corpus.errors import VeracityError
from veracity.corpus.facts.generations import current
from veracity.corpus.facts.listing import trust_of_sites
from veracity.corpus.pages.listing import PageFilter
from veracity.corpus.schema.graph import domain_ranks, sites
from veracity.corpus.schema.pages import pages

Site = dict[str, Any]

SITE_FIELDS = (
    *("site", "pages", "reliability", "pagerank", "inlinking_sites"),
    *("trust", "facts", "supported", "contradicted", "harmonic_rank", "pagerank_rank"),
)
_STREAM_BATCH = 500


@dataclass(frozen=True, slots=True)
class SiteFilter:
    """Sites must meet every condition given. A site's reliability is the mean over its pages that have one."""

    text: str | None = None
    """Part of the site's name."""
    min_reliability: float | None = None
    max_reliability: float | None = None
    min_pages: int | None = None

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        if self.text:
            yield sites.c.site.icontains(without_nul(self.text), autoescape=True)
        if self.min_reliability is not None:
            yield sites.c.reliability >= self.min_reliability
        if self.max_reliability is not None:
            yield sites.c.reliability <= self.max_reliability
        if self.min_pages is not None:
            yield sites.c.pages >= self.min_pages


def list_sites(
    connection: Connection, where: SiteFilter, *, after: str | None = None, limit: int | None = None
) -> list[Site]:
    """Sites as last reconciled, the largest first. For the next page, give `cursor_of` the last as `after`."""
    query = select(sites.c.site, sites.c.pages, sites.c.reliability)
    query = query.where(sites.c.generation == current(connection), *where.conditions())
    if after is not None:
        query = query.where(tuple_(sites.c.pages, sites.c.site) < _read_cursor(after))
    query = query.order_by(sites.c.pages.desc(), sites.c.site.desc()).limit(limit)
    return _completed(connection, connection.execute(query).all())


def cursor_of(site: Site) -> str:
    return f"{site['pages']}-{site['site']}"


def get_site(connection: Connection, site: str) -> Site | None:
    """A site with its pages counted now. What is not worked out yet, or was never imported, is None."""
    rows = connection.execute(_counted(PageFilter(sites=[without_nul(site)]))).all()
    return next(iter(_completed(connection, rows)), None)


def stream_sites(database: Database, where: PageFilter) -> Iterator[Site]:
    """The sites of the matching pages, by name. `pages` and `reliability` are those of the matching pages."""
    with database.read() as connection:
        for rows in connection.execute(_counted(where).execution_options(yield_per=_STREAM_BATCH)).partitions():
            yield from _completed(connection, rows)


def _counted(where: PageFilter) -> Select[Any, Any, Any]:
    query = select(pages.c.site, func.count().label("pages"), func.avg(pages.c.reliability).label("reliability"))
    return query.where(pages.c.gone_at.is_(None), *where.conditions()).group_by("site").order_by("site")


def _completed(connection: Connection, rows: Sequence[Row[Any, Any, Any]]) -> list[Site]:
    found = {row.site: dict.fromkeys(SITE_FIELDS) | row._asdict() for row in rows}
    linked = select(sites.c.site, sites.c.pagerank, sites.c.inlinking_sites)
    linked = linked.where(sites.c.generation == current(connection))
    for names in batches(found):
        for query in (
            linked.where(sites.c.site.in_(names)),
            select(domain_ranks).where(domain_ranks.c.site.in_(names)),
        ):
            for row in connection.execute(query):
                found[row.site] |= row._asdict()
    for name, standing in trust_of_sites(connection, found).items():
        found[name] |= standing
    return list(found.values())


def _read_cursor(cursor: str) -> tuple[int, str]:
    parts = re.fullmatch(r"([0-9]{1,9})-([^\0]+)", cursor)
    if parts is None:
        raise VeracityError(f"{cursor[:40]!r} is not a cursor from a list of sites")
    return int(parts[1]), parts[2]
