"""The ledger of segments: which are stored, and which still need a worker."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, func, select, update

from veracity.corpus.archive.scrubbing import scrub
from veracity.corpus.archive.segment_writer import SegmentWriter
from veracity.corpus.database import add_rows
from veracity.corpus.home import Corpus
from veracity.corpus.ledgers import deletions
from veracity.corpus.schema.crawls import segments


class SegmentState(StrEnum):
    QUEUED = "queued"
    LINKING = "linking"
    """Its pages are stored, but the frontier does not have their links yet."""
    DONE = "done"
    FAILED = "failed"
    EXPIRED = "expired"
    """Retention has removed it. The row stays for its links, which an unfinished crawl may need."""


_UNFINISHED = segments.c.state.in_((SegmentState.QUEUED, SegmentState.LINKING))


@dataclass(frozen=True, slots=True)
class Segment:
    name: str
    crawl_id: str
    urgent: bool
    state: str
    attempts: int
    entries: int
    links: bytes | None


def seal(corpus: Corpus, writer: SegmentWriter, urgent: bool) -> None:
    """Make a segment durable and enter it in the ledger. From here on the sweep sees it through."""
    data, deleted = writer.finish(), corpus.database.ask(deletions.since_start_of, writer.crawl)
    if deleted.targets:
        data = scrub(data, deleted.covers).data
    corpus.archive.put(writer.name, data)
    corpus.database.apply(enter, writer.name, writer.crawl, writer.entries, len(data), urgent, time.time())


def enter(connection: Connection, name: str, crawl_id: str, entries: int, size: int, urgent: bool, at: float) -> None:
    row = {"name": name, "crawl_id": crawl_id, "entries": entries, "size": size, "urgent": urgent, "created_at": at}
    add_rows(connection, segments, [row | {"state": SegmentState.QUEUED}])


def find(connection: Connection, name: str) -> Segment | None:
    query = select(*(segments.c[field] for field in Segment.__slots__)).where(segments.c.name == name)
    row = connection.execute(query).first()
    return Segment(*row) if row else None


def count_attempt(connection: Connection, name: str) -> None:
    connection.execute(update(segments).where(segments.c.name == name).values(attempts=segments.c.attempts + 1))


def move(connection: Connection, name: str, old: SegmentState, new: SegmentState, **values: Any) -> bool:
    """Returns False if another worker has moved the segment on first."""
    where = (segments.c.name == name) & (segments.c.state == old)
    return connection.execute(update(segments).where(where).values(state=new, **values)).rowcount > 0


def unfinished(connection: Connection) -> dict[str, bool]:
    """The segments that still need a worker, oldest first, and whether each is urgent."""
    query = select(segments.c.name, segments.c.urgent).where(_UNFINISHED).order_by(segments.c.name)
    return dict(connection.execute(query).all())


def entries_waiting(connection: Connection, crawl_id: str | None = None) -> int:
    query = select(func.sum(segments.c.entries)).where(_UNFINISHED)
    return int(connection.scalar(query.where(segments.c.crawl_id == crawl_id) if crawl_id else query) or 0)


def entries_stored_since(connection: Connection, moment: float) -> int:
    return int(connection.scalar(select(func.sum(segments.c.entries)).where(segments.c.stored_at >= moment)) or 0)


def count_of(connection: Connection, crawl_id: str, state: SegmentState) -> int:
    return (
        connection.scalar(select(func.count()).where(segments.c.crawl_id == crawl_id, segments.c.state == state)) or 0
    )


def failures(connection: Connection, crawl_id: str | None = None) -> dict[str, str]:
    """The segments that were set aside, each with its cause."""
    query = select(segments.c.name, segments.c.error).where(segments.c.state == SegmentState.FAILED)
    return dict(connection.execute(query.where(segments.c.crawl_id == crawl_id) if crawl_id else query).all())


def queue_again(connection: Connection, state: SegmentState) -> int:
    """Have the workers go through every segment that is in a state once more. Returns how many there are."""
    again = {"state": SegmentState.QUEUED, "attempts": 0, "urgent": False, "error": None}
    return connection.execute(update(segments).where(segments.c.state == state).values(again)).rowcount


def links_of(connection: Connection, crawl_id: str) -> Iterator[bytes]:
    """The packed links that each of a crawl's segments gave, oldest first."""
    query = select(segments.c.links).where(segments.c.crawl_id == crawl_id, segments.c.links.is_not(None))
    yield from connection.scalars(query.order_by(segments.c.name).execution_options(yield_per=50))
