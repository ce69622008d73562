"""Removes pages from the archive and the database. Every step can be repeated."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress

from sqlalchemy import Connection, delete, select, update

from veracity.corpus.archive.entries import Drop
from veracity.corpus.archive.scrubbing import DELETED, Scrubbed, scrub
from veracity.corpus.database import Database, batches
from veracity.corpus.facts import generations
from veracity.corpus.home import Corpus
from veracity.corpus.ledgers import crawls, deletions
from veracity.corpus.ledgers.blocks import Blocklist
from veracity.corpus.schema import all_tables
from veracity.corpus.schema.crawls import hits, segments, visits
from veracity.corpus.schema.graph import inlink_lists
from veracity.corpus.schema.pages import pages
from veracity.corpus.schema.submissions import items
from veracity.corpus.urls import ROWS_SITE, site_of, url_id


def with_redirects(connection: Connection, targets: Collection[str]) -> Blocklist:
    """The targets, the pages that their addresses led to, and the addresses that led to any of their pages."""
    found = set(targets)
    led = select(visits.c.url.label("asked"), pages.c.url).join_from(visits, pages, pages.c.id == visits.c.page_id)
    moves = connection.execute(led.where(visits.c.url_id != pages.c.id).distinct()).all()
    found.update([move.url for move in moves if move.asked in found])
    covered = Blocklist(frozenset(found))
    return Blocklist(frozenset(found.union(move.asked for move in moves if covered.covers(move.url))))


def with_rows(connection: Connection, targets: Blocklist) -> Blocklist:
    """The targets, the parts of their addresses, and the rows without an address of the files that they name."""
    found = set(targets.targets)
    for some in batches(targets.targets):
        files = [target for target in some if target.startswith(ROWS_SITE)]
        found.update(connection.scalars(select(pages.c.url).where(pages.c.site.in_(files))))
    sites = {site_of(target) for target in targets.targets}
    parts = select(pages.c.url).where(pages.c.url.contains("#"))
    for some in batches(sites):
        near = pages.c.site.in_(some) | ~pages.c.url.startswith("http")
        found.update(filter(targets.covers, connection.scalars(parts.where(near))))
    return Blocklist(frozenset(found))


def visited_among(connection: Connection, urls: Collection[str]) -> list[str]:
    return list(connection.scalars(select(visits.c.url).where(visits.c.url_id.in_(list(map(url_id, urls)))).distinct()))


def is_known(connection: Connection, targets: Blocklist) -> bool:
    """Whether the corpus has ever met one of the targets."""
    urls = connection.scalars(select(visits.c.url).union_all(select(hits.c.url)).execution_options(yield_per=5_000))
    with urls:
        return any(map(targets.covers, urls))


def scrub_archive(corpus: Corpus, targets: Blocklist, seen: set[str]) -> Iterator[tuple[str, Scrubbed]]:
    """Goes through every segment not yet `seen`, since the database knows only of those whose pages were stored."""
    for name in corpus.archive.names():
        if name in seen:
            continue
        seen.add(name)
        with suppress(FileNotFoundError):
            data = corpus.archive.get(name)
            scrubbed = scrub(data, targets.covers)
            if scrubbed.data != data:
                corpus.archive.put(name, scrubbed.data)
            if not scrubbed.is_damaged or scrubbed.data != data:
                _note_size(corpus.database, name, len(scrubbed.data))
            yield name, scrubbed


def without_deleted(corpus: Corpus, name: str, crawl_id: str) -> bytes:
    """A segment's content. One that was sealed after a deletion had gone through the archive is scrubbed first."""
    targets, data = corpus.database.ask(deletions.since_start_of, crawl_id), corpus.archive.get(name)
    if targets.targets and (scrubbed := scrub(data, targets.covers).data) != data:
        corpus.archive.put(name, data := scrubbed)
        _note_size(corpus.database, name, len(data))
    return data


def delete_pages(database: Database, targets: Blocklist) -> int:
    """One transaction. Returns how many pages there were."""
    with database.write() as connection:
        generations.record_change(connection)
        deletions.note_change(connection)
        ids = {
            page_id
            for some in batches(targets.targets)
            for page_id in connection.scalars(
                select(pages.c.id).where(pages.c.site.in_(some) | pages.c.id.in_(list(map(url_id, some))))
            )
        }
        listed = connection.execute(select(hits.c.url_id, hits.c.url).distinct())
        for some in batches([hit.url_id for hit in listed if targets.covers(hit.url)]):
            connection.execute(update(hits).where(hits.c.url_id.in_(some)).values(title="", snippet=""))
            connection.execute(delete(inlink_lists).where(inlink_lists.c.url_id.in_(some)))
        remove_pages(connection, ids, DELETED)
    return len(ids)


def remove_pages(connection: Connection, page_ids: Collection[int], why: str) -> None:
    """Take pages out of every table. Their visits stay, with `why` as the detail."""
    for some in batches(page_ids):
        _mark_visits(connection, some, why)
        for table in all_tables().tables.values():
            if "page_id" in table.c and table is not visits:
                connection.execute(delete(table).where(table.c.page_id.in_(some)))
        connection.execute(delete(pages).where(pages.c.id.in_(some)))


def erase_traces(database: Database) -> None:
    """SQLite keeps deleted words in its full-text index until that is merged, and old pages in its log."""
    if database.is_sqlite:
        with database.write() as connection:
            connection.exec_driver_sql("INSERT INTO contents_index(contents_index) VALUES ('optimize')")
        with database.engine.connect() as connection:
            # Writers are held up while this waits for readers. If it gives up, the log is overwritten in time.
            connection.exec_driver_sql("PRAGMA busy_timeout=3000")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
            connection.invalidate()


def _note_size(database: Database, name: str, size: int) -> None:
    stale = (segments.c.name == name) & (segments.c.size != size)
    with database.read() as connection:
        if connection.scalar(select(segments.c.name).where(stale)) is None:
            return
    with database.write() as connection:
        connection.execute(update(segments).where(stale).values(size=size))


def _mark_visits(connection: Connection, page_ids: list[int], why: str) -> None:
    """A visit stays, so that a crawl that is under way does not fetch the page again."""
    of_pages = visits.c.page_id.in_(page_ids)
    answered = items.c.url_id.in_(select(visits.c.url_id).where(of_pages)) & items.c.page.is_not(None)
    connection.execute(update(items).where(answered).values(page=None, code=Drop.DELETED.value, error=why))
    marked = update(visits).where(of_pages).values(page_id=None, reason=Drop.DELETED.value, detail=why)
    for crawl_id, count in Counter(connection.scalars(marked.returning(visits.c.crawl_id)).all()).items():
        crawls.add_tallies(connection, crawl_id, "urls", {crawls.STORED: -count, Drop.DELETED.value: count})
