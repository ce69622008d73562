"""Finds pages by their words, through the full-text index of either database."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, column, false, func, literal_column, select, table

from veracity.corpus.database import batches
from veracity.corpus.records import is_reliable
from veracity.corpus.schema.pages import contents, pages
from veracity.corpus.urls import source_of

Query = Sequence[Sequence[Sequence[str]]]
"""Things that a page must all name. Each has alternative names, and each name is words that must all be there."""

Grouping = Callable[[Sequence[bytes]], Iterable[Hashable]]
"""From fingerprints to a label for each, which near-duplicates share."""

MOST_MATCHES = 20_000
"""No more matches than this are looked at, so a query's cost stops growing with the corpus."""
PAGES_PER_SITE = 3
_RANKED, _RANKED_OF_A_SITE = 1_500, 10
MOST_TEXT, MOST_TEXT_IN_ALL = 200_000, 3_000_000

_SQLITE_INDEX = table("contents_index", column("rowid"))
# PostgreSQL uses its index only for this very expression.
_POSTGRESQL_WORDS: ColumnElement[Any] = literal_column("to_tsvector('english', left(title || ' ' || text, 200000))")


class Match(NamedTuple):
    id: int
    site: str
    reliability: float | None
    content_hash: str
    fingerprint: bytes


class FoundPage(NamedTuple):
    id: int
    url: str
    site: str
    title: str
    reliability: float | None
    text: str
    opt_outs: Sequence[str]


def find_pages(connection: Connection, queries: Iterable[Query], limit: int, groups_of: Grouping) -> list[Match]:
    """The most reliable pages that match: a few for each site, and one of each group of copies.

    A query is asked only if those before it gave too few reliable ones.
    Words are stemmed, and are never read as syntax.
    """
    found: dict[int, Match] = {}
    chosen: list[Match] = []
    for query in queries:
        if sum(is_reliable(match.reliability) for match in chosen) < limit:
            for row in connection.execute(_most_reliable(_matching(connection, query))):
                found.setdefault(row.id, Match._make(row)._replace(site=source_of(row.site)))
            chosen = _varied(sorted(found.values(), key=lambda match: not is_reliable(match.reliability)), groups_of)
    return sorted(chosen, key=lambda match: not is_reliable(match.reliability))[:limit]


def is_indexed(connection: Connection, names: Sequence[Sequence[str]]) -> bool:
    """Whether any page has one of these names."""
    return connection.execute(_matching(connection, [names]).limit(1)).first() is not None


def with_texts(connection: Connection, matches: Sequence[Match]) -> Iterator[FoundPage]:
    """In their order, until `MOST_TEXT_IN_ALL` characters have been given."""
    text = func.substr(contents.c.text, 1, MOST_TEXT).label("text")
    wide = select(pages.c.id, pages.c.url, pages.c.title, pages.c.opt_outs, text)
    wide = wide.join_from(pages, contents, contents.c.page_id == pages.c.id)
    room = MOST_TEXT_IN_ALL
    for some in batches(matches, 25):
        rows = {row.id: row for row in connection.execute(wide.where(pages.c.id.in_([match.id for match in some])))}
        for match in some:
            row = rows[match.id]
            yield FoundPage(match.id, row.url, match.site, row.title, match.reliability, row.text, row.opt_outs)
            if (room := room - len(row.text)) <= 0:
                return


def _most_reliable(matching: Select[Any]) -> Select[Any]:
    """Each site gives only its best, so that a large one does not crowd out the others."""
    ids = matching.limit(MOST_MATCHES).subquery()
    order = func.coalesce(pages.c.reliability, 0.5).desc(), pages.c.id
    place = func.row_number().over(partition_by=pages.c.site, order_by=order).label("place")
    present = select(pages.c.id, place).join_from(ids, pages, pages.c.id == ids.c.id).where(pages.c.gone_at.is_(None))
    placed = present.subquery()
    narrow = select(*(pages.c[name] for name in Match._fields)).join_from(placed, pages, pages.c.id == placed.c.id)
    return narrow.where(placed.c.place <= _RANKED_OF_A_SITE).order_by(*order).limit(_RANKED)


def _matching(connection: Connection, query: Query) -> Select[Any]:
    query = [[[word.replace("\0", " ") for word in name] for name in thing if name] for thing in query]
    if not query or not all(query):
        return select(pages.c.id).where(false())
    if connection.dialect.name == "sqlite":
        return _sqlite_matches(query)
    # To spare the index's start-up cost, the planner would otherwise parse every page's text.
    connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
    return _postgresql_matches(query)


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


def _varied(ranked: Sequence[Match], groups_of: Grouping) -> list[Match]:
    """Every site's best page comes before any site's second."""
    rounds: list[list[Match]] = [[] for _ in range(PAGES_PER_SITE)]
    taken, seen = Counter[str](), set()
    for match, group in zip(ranked, groups_of([match.fingerprint for match in ranked]), strict=True):
        if group not in seen and taken[match.site] < PAGES_PER_SITE:
            rounds[taken[match.site]].append(match)
            taken[match.site] += 1
        seen.add(group)
    return [match for matches in rounds for match in matches]
