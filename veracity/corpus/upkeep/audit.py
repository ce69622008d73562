"""Compares the archive with the database."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sqlalchemy import exists, select

from veracity.corpus.archive.entries import Captured, Encoded
from veracity.corpus.archive.segment_reader import DamagedArchive, decode, read_segment
from veracity.corpus.home import Corpus
from veracity.corpus.ledgers.segments import SegmentState
from veracity.corpus.schema.crawls import segments
from veracity.corpus.schema.pages import contents, pages


@dataclass(frozen=True, slots=True)
class Finding:
    problem: str
    where: str
    detail: str
    harmless: bool = False


def check(corpus: Corpus, progress: Callable[[int, int], None] = lambda *_: None) -> Iterator[Finding]:
    """Reads every segment, and finds each stored page in its place with the content that was scored."""
    with corpus.database.read() as connection:
        if corpus.database.is_sqlite:
            faults = connection.exec_driver_sql("PRAGMA quick_check").scalars().all()
            yield from (Finding("damaged database", "", fault) for fault in faults if fault != "ok")
        kept = select(segments.c.name, segments.c.entries).where(segments.c.state != SegmentState.EXPIRED)
        ledger = dict(connection.execute(kept).all())
        for problem, lacking in (
            ("page without content", ~exists().where(contents.c.page_id == pages.c.id)),
            ("page without segment", ~exists().where(segments.c.name == pages.c.segment)),
        ):
            yield from (Finding(problem, url, "") for url in connection.scalars(select(pages.c.url).where(lacking)))
    for done, name in enumerate(sorted(ledger)):
        progress(done, len(ledger))
        yield from _check_segment(corpus, name, ledger[name])
    for name in corpus.archive.names():
        if name not in ledger:
            yield Finding("unlisted segment", name, "just sealed, or left by a crash; `rebuild` adds it", harmless=True)


def _check_segment(corpus: Corpus, name: str, entries: int) -> Iterator[Finding]:
    with corpus.database.read() as connection:
        held = select(pages.c.position, pages.c.url, pages.c.content_hash).where(pages.c.segment == name)
        unmatched = {position: (url, content_hash) for position, url, content_hash in connection.execute(held)}
    read = 0
    try:
        for position, given in enumerate(read_segment(corpus.archive.get(name))):
            read += 1
            entry = decode(given) if isinstance(given, Encoded) and position in unmatched else given
            if isinstance(entry, Captured) and position in unmatched:
                found = entry.visit.url, entry.document.content_hash
                if found == unmatched[position]:
                    del unmatched[position]
        if read != entries:
            raise DamagedArchive("it is cut short")
    except FileNotFoundError:
        yield Finding("missing segment", name, f"it had {entries} entries")
    except DamagedArchive as error:
        yield Finding("damaged segment", name, f"{read} of {entries} entries can be read: {error}")
    for url, _ in unmatched.values():
        yield Finding("page not in archive", url, f"segment {name} lacks the version that was scored")
