"""Finds pages by their words, through the full-text index of either database."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, column, func, literal_column, select, table

from veracity.corpus.schema.pages import contents, pages

Query = Sequence[Sequence[Sequence[str]]]
"""Things that a page must all name. Each has alternative names, and each name is words that must all be there."""

Grouping = Callable[[Sequence[bytes]], Iterable[Hashable]]
"""From fingerprints to a label for each, which near-duplicates share."""

MOST_MATCHES = 3_000
"""No more matches than this are looked at, so a query's cost stops growing with the corpus."""
PAGES_PER_SITE = 3
MOST_TEXT = 200_000

_SQLITE_INDEX = table("contents_index", column("rowid"))
# PostgreSQL uses its index only for this very expression.
_POSTGRESQL_WORDS: ColumnElement[Any] = literal_column("to_tsvector('english', left(title || ' ' || text, 200000))")


@dataclass(frozen=True, slots=True)
class FoundPage:
    url: str
    site: str
    title: str
    reliability: float | None
    text: str


def find_pages(connection: Connection, query: Query, limit: int, groups_of: Grouping) -> list[FoundPage]:
    """The most reliable pages that match, best first: a few for each site, and one of each group of copies.

    Words are stemmed, and are never read as syntax.
    """
    query = [[[word.replace("\0", " ") for word in name] for name in thing if name] for thing in query]
    if not query or not all(query):
        return []
    if connection.dialect.name == "sqlite":
        matching = _sqlite_matches(query)
    else:
        # To spare the index's start-up cost, the planner would otherwise parse every page's text.
        connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
        matching = _postgresql_matches(query)
    ids = matching.limit(MOST_MATCHES).subquery()
    narrow = select(pages.c.id, pages.c.site, pages.c.fingerprint).join_from(ids, pages, pages.c.id == ids.c.id)
    narrow = narrow.where(pages.c.gone_at.is_(None)).order_by(
        func.coalesce(pages.c.reliability, 0.5).desc(), pages.c.id
    )
    chosen = _varied(connection.execute(narrow).all(), groups_of)[:limit]
    text = func.substr(contents.c.text, 1, MOST_TEXT)
    wide = select(pages.c.id, pages.c.url, pages.c.site, pages.c.title, pages.c.reliability, text)
    wide = wide.join_from(pages, contents, contents.c.page_id == pages.c.id).where(pages.c.id.in_(chosen))
    found = {page_id: FoundPage(*fields) for page_id, *fields in connection.execute(wide)}
    return [found[page_id] for page_id in chosen]


def _sqlite_matches(query: Query) -> Select[Any]:
    def quoted(word: str) -> str:
        return '"{}"'.format(word.replace('"', '""'))

    things = (" OR ".join(f"({' AND '.join(map(quoted, name))})" for name in thing) for thing in query)
    wanted = " AND ".join(f"({thing})" for thing in things)
    return select(_SQLITE_INDEX.c.rowid.label("id")).where(literal_column("contents_index").op("MATCH")(wanted))


def _postgresql_matches(query: Query) -> Select[Any]:
    def joined(operator: str, parts: Sequence[ColumnElement[Any]]) -> ColumnElement[Any]:
        return reduce(lambda one, other: one.op(operator)(other).self_group(), parts)

    things = [joined("||", [func.plainto_tsquery("english", " ".join(name)) for name in thing]) for thing in query]
    return select(contents.c.page_id.label("id")).where(_POSTGRESQL_WORDS.op("@@")(joined("&&", things)))


def _varied(ranked: Sequence[Row[int, str, bytes]], groups_of: Grouping) -> list[int]:
    """Every site's best page comes before any site's second."""
    rounds: list[list[int]] = [[] for _ in range(PAGES_PER_SITE)]
    taken, seen = Counter[str](), set()
    for (page_id, site, _), group in zip(ranked, groups_of([row.fingerprint for row in ranked]), strict=True):
        if group not in seen and taken[site] < PAGES_PER_SITE:
            rounds[taken[site]].append(page_id)
            taken[site] += 1
        seen.add(group)
    return [page_id for ids in rounds for page_id in ids]
