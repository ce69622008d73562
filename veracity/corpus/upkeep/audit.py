"""Compares the archive with the database."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection, exists, select

from veracity.corpus.archive.copies import ANOTHER_SEGMENT, Listed, is_another
from veracity.corpus.archive.entries import Captured, Encoded, Visit
from veracity.corpus.archive.members import members
from veracity.corpus.archive.segment_reader import DamagedArchive, decode, read_segment
from veracity.corpus.home import Corpus
from veracity.corpus.ledgers import crawls
from veracity.corpus.ledgers.segments import SegmentState, find
from veracity.corpus.pages.versions import versions_of
from veracity.corpus.schema.crawls import segments, visits
from veracity.corpus.schema.pages import contents, pages
from veracity.corpus.urls import url_id

LISTED = select(segments.c.name, segments.c.crawl_id, segments.c.entries, segments.c.state)


@dataclass(frozen=True, slots=True)
class Finding:
    problem: str
    where: str
    detail: str
    harmless: bool = False


def check(corpus: Corpus, progress: Callable[[int, int], None] = lambda *_: None) -> Iterator[Finding]:
    """Finds each stored page in the archive as it was scored, and each archived page in the database."""
    sealed = list(corpus.archive.names())
    with corpus.database.read() as connection:
        yield from check_database(connection)
        ledger = {row.name: row for row in connection.execute(LISTED)}
    kept = sorted(name for name, row in ledger.items() if row.state != SegmentState.EXPIRED)
    for done, name in enumerate(kept):
        progress(done, len(kept))
        yield from _check_segment(corpus, ledger[name], ledger[name].state == SegmentState.DONE)
    for name in sealed:
        if name not in ledger:
            yield from _check_unlisted(corpus, name)


def check_database(connection: Connection) -> Iterator[Finding]:
    """What can be told without the archive."""
    if connection.dialect.name == "sqlite":
        faults = connection.exec_driver_sql("PRAGMA quick_check").scalars().all()
        yield from (Finding("damaged database", "", fault) for fault in faults if fault != "ok")
    for problem, lacking in (
        ("page without content", ~exists().where(contents.c.page_id == pages.c.id)),
        ("page without segment", ~exists().where(segments.c.name == pages.c.segment)),
    ):
        yield from (Finding(problem, url, "") for url in connection.scalars(select(pages.c.url).where(lacking)))


def _check_segment(corpus: Corpus, listed: Listed, is_stored: bool) -> Iterator[Finding]:
    name, entries = listed.name, listed.entries
    with corpus.database.read() as connection:
        held = select(pages.c.position, pages.c.url, pages.c.content_hash).where(pages.c.segment == name)
        unmatched = {position: (url, content_hash) for position, url, content_hash in connection.execute(held)}
    read, others = 0, []
    try:
        if is_another(data := corpus.archive.get(name), listed):
            raise DamagedArchive(ANOTHER_SEGMENT)
        for position, given in enumerate(read_segment(data)):
            read += 1
            entry = decode(given) if isinstance(given, Encoded) and position in unmatched else given
            if isinstance(entry, Captured) and unmatched.get(position) == (
                entry.visit.url,
                entry.document.content_hash,
            ):
                del unmatched[position]
            elif isinstance(given, Captured | Encoded):
                others.append(given.visit)
        if read != entries:
            raise DamagedArchive("it is cut short")
    except FileNotFoundError:
        yield Finding("missing segment", name, f"it had {entries} entries")
    except DamagedArchive as error:
        yield Finding("damaged segment", name, f"{read} of {entries} entries can be read: {error}")
    for url, _ in unmatched.values():
        yield Finding("page not in archive", url, f"segment {name} lacks the version that was scored")
    for url in corpus.database.ask(unknown, others) if is_stored else ():
        yield Finding("page not in database", url, f"segment {name} has it; `rebuild` stores it")


def _check_unlisted(corpus: Corpus, name: str) -> Iterator[Finding]:
    """It does no harm if its pages have been stored from elsewhere, or its job is yet to come back to them."""
    archived, crawl_id = list[Visit](), ""
    with suppress(FileNotFoundError, DamagedArchive):
        data = corpus.archive.get(name)
        crawl_id = next(members(data)).headers.get("Veracity-Crawl", "")
        archived.extend(entry.visit for entry in read_segment(data) if isinstance(entry, Captured | Encoded))
    with corpus.database.read() as connection:
        if find(connection, name):  # it had only just been sealed
            return
        crawl = crawls.find(connection, crawl_id)
        lacking = [] if crawl and crawl.state in crawls.UNFINISHED else unknown(connection, archived)
    if lacking:
        yield Finding("unlisted segment", name, f"the database lacks {len(lacking)} of its pages; `rebuild` adds them")
    else:
        yield Finding("unlisted segment", name, "just sealed, or left by a crash; `rebuild` adds it", harmless=True)


def unknown(connection: Connection, archived: Sequence[Visit]) -> list[str]:
    """The addresses that have neither a page nor another outcome, such as a reason why they were not stored."""
    stored = versions_of(connection, (visit.url for visit in archived))

    def has_other_outcome(visit: Visit) -> bool:
        other = exists().where(visits.c.url_id == url_id(visit.requested_url))
        return bool(connection.scalar(select(other.where(visits.c.page_id.is_distinct_from(url_id(visit.url))))))

    return [visit.url for visit in archived if visit.url not in stored and not has_other_outcome(visit)]
