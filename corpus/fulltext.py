"""Finds pages by their words, through the full-text index of either database."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, column, func, literal_column, select, table

from corpus.schema.pages import contents, pages

Query = Sequence[Sequence[Sequence[str]]]
"""Things that a page must all name. Each has alternative names, and each name is words that must all be there."""

MOST_MATCHES = 5_000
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
    fingerprint: bytes
    text: str


def find_pages(connection: Connection, query: Query, limit: int) -> list[FoundPage]:
    """The most reliable pages that match, a few for each site. Words are stemmed, and are never read as syntax."""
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
    narrow = select(pages.c.id, pages.c.site, pages.c.reliability).join_from(ids, pages, pages.c.id == ids.c.id)
    chosen = _best(connection.execute(narrow.where(pages.c.gone_at.is_(None))).all(), limit)
    text = func.substr(contents.c.text, 1, MOST_TEXT)
    wide = select(pages.c.url, pages.c.site, pages.c.title, pages.c.reliability, pages.c.fingerprint, text)
    wide = wide.join_from(pages, contents, contents.c.page_id == pages.c.id).where(pages.c.id.in_(chosen))
    return [FoundPage(*row) for row in connection.execute(wide.order_by(pages.c.id))]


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


def _best(rows: Sequence[Row[int, str, float | None]], limit: int) -> list[int]:
    taken = Counter[str]()
    chosen = []
    for page_id, site, _ in sorted(rows, key=lambda row: (-(0.5 if row[2] is None else row[2]), row[0])):
        taken[site] += 1
        if taken[site] <= PAGES_PER_SITE:
            chosen.append((taken[site], page_id))
    # Every site's best page comes before any site's second.
    return [page_id for _, page_id in sorted(chosen, key=lambda pair: pair[0])[:limit]]
