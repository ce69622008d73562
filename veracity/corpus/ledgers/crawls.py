"""Every search, `crawl`, ingest and list of items is a crawl: some seeds, and rules for the rest. Users say "job"."""

import secrets
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Connection, Row, func, select, update

from veracity.corpus.database import add_rows, insert
from veracity.corpus.errors import VeracityError
from veracity.corpus.packing import pack, unpack
from veracity.corpus.schema.crawls import crawls, segments, tallies, visits

STORED = "stored"
RESTORED = "restored"
_WITHDRAWN = " withdrawn"


class NoSuchCrawl(VeracityError):
    pass


class CrawlState(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    DONE = "done"
    CANCELLED = "cancelled"


UNFINISHED = (CrawlState.RUNNING, CrawlState.PAUSED)


@dataclass(frozen=True, slots=True)
class Crawl:
    id: str
    kind: str
    label: str
    state: CrawlState
    run: str | None
    created_at: float
    finished_at: float | None


_SUMMARY = select(*(crawls.c[name] for name in Crawl.__slots__))


def accept(
    connection: Connection, kind: str, label: str, rules: Mapping[str, Any], seeds: Sequence[str] = (), key: str = ""
) -> tuple[str, bool]:
    """Record a crawl, paused until `start`. Returns its id, and whether it is an unfinished one, asked again.

    `key` tells apart crawls that are alike in all else.
    """
    packed = pack(seeds)
    about = orjson.dumps([kind, label, rules], option=orjson.OPT_SORT_KEYS)
    fingerprint = sha256(about + packed + key.encode()).hexdigest()
    same = select(crawls.c.id).where(crawls.c.fingerprint == fingerprint, crawls.c.state.in_(UNFINISHED))
    if earlier := connection.scalar(same):
        return earlier, True
    row = {"kind": kind, "label": label, "fingerprint": fingerprint, "rules": rules, "seeds": packed}
    crawl_id = secrets.token_hex(8)
    connection.execute(crawls.insert(), row | {"id": crawl_id, "state": CrawlState.PAUSED, "created_at": time.time()})
    return crawl_id, False


def restore(connection: Connection, crawl_id: str, rules: Mapping[str, Any], at: float) -> None:
    """Stand in for a crawl that only the archive remembers."""
    row = {"id": crawl_id, "kind": RESTORED, "label": "restored from the archive", "fingerprint": "", "seeds": b""}
    add_rows(
        connection, crawls, [row | {"rules": rules, "state": CrawlState.DONE, "created_at": at, "finished_at": at}]
    )


def start(connection: Connection, crawl_id: str) -> None:
    _move(connection, crawl_id, CrawlState.RUNNING)


def pause(connection: Connection, crawl_id: str) -> None:
    _move(connection, crawl_id, CrawlState.PAUSED)


def finish(connection: Connection, crawl_id: str, state: CrawlState = CrawlState.DONE) -> bool:
    """End a crawl for good. Returns False if it had ended already."""
    if not _move(connection, crawl_id, state, finished_at=time.time()):
        return False
    with_links = (segments.c.crawl_id == crawl_id) & segments.c.links.is_not(None)
    connection.execute(update(segments).where(with_links).values(links=None))
    return True


def reopen(connection: Connection, crawl_id: str) -> None:
    """Let a crawl that is done go on. Its frontier is rebuilt, so what it has visited is not fetched again."""
    done = (crawls.c.id == crawl_id) & (crawls.c.state == CrawlState.DONE)
    connection.execute(update(crawls).where(done).values(state=CrawlState.RUNNING, finished_at=None))


def set_run(connection: Connection, crawl_id: str, run: str) -> None:
    connection.execute(update(crawls).where(crawls.c.id == crawl_id).values(run=run))


def find(connection: Connection, crawl_id: str) -> Crawl | None:
    row = connection.execute(_SUMMARY.where(crawls.c.id == crawl_id)).first()
    return _crawl(row) if row else None


def get(connection: Connection, crawl_id: str) -> Crawl:
    crawl = find(connection, crawl_id) if crawl_id.isalnum() else None
    if crawl is None:
        raise NoSuchCrawl(f"there is no job {crawl_id[:40]!r}")
    return crawl


def in_state(connection: Connection, *states: CrawlState) -> list[Crawl]:
    rows = connection.execute(_SUMMARY.where(crawls.c.state.in_(states)).order_by(crawls.c.created_at))
    return [_crawl(row) for row in rows]


def rules_of(connection: Connection, crawl_id: str) -> dict[str, Any]:
    return dict(connection.execute(select(crawls.c.rules).where(crawls.c.id == crawl_id)).scalar_one())


def seeds_of(connection: Connection, crawl_id: str) -> list[str]:
    return unpack(connection.execute(select(crawls.c.seeds).where(crawls.c.id == crawl_id)).scalar_one())


def visited(connection: Connection, crawl_id: str) -> Iterator[tuple[str, bool]]:
    """Each URL that the crawl is done with, and whether it gave a page."""
    query = select(visits.c.url, visits.c.page_id.is_not(None)).where(visits.c.crawl_id == crawl_id)
    yield from connection.execute(query.execution_options(yield_per=10_000))


def first_drop(connection: Connection, crawl_id: str, reason: str) -> tuple[str, str] | None:
    """An example of a reason: a URL, and the detail."""
    query = select(visits.c.url, visits.c.detail).where(visits.c.crawl_id == crawl_id, visits.c.reason == reason)
    return connection.execute(query.order_by(visits.c.id).limit(1)).first()


def add_tallies(connection: Connection, crawl_id: str, what: str, counts: Mapping[str, int]) -> None:
    changes = [(what, name, n) for name, n in counts.items() if n]
    changes += [(what + _WITHDRAWN, name, -n) for name, n in counts.items() if n < 0]
    rows = [{"crawl_id": crawl_id, "what": kind, "outcome": name, "count": n} for kind, name, n in changes]
    if rows:
        statement = insert(connection, tallies)
        total = {"count": tallies.c["count"] + statement.excluded["count"]}
        connection.execute(statement.on_conflict_do_update(index_elements=tallies.primary_key, set_=total), rows)


def tally(connection: Connection, what: str, crawl_id: str | None = None) -> Counter[str]:
    """Counts by outcome, of one crawl or of all."""
    return _sums(connection, tallies.c.what == what, *([tallies.c.crawl_id == crawl_id] if crawl_id else []))


def tally_ever(connection: Connection, what: str) -> Counter[str]:
    """Counts that never fall: an outcome that another has since replaced is still counted."""
    return _sums(connection, tallies.c.what.in_([what, what + _WITHDRAWN]))


def _sums(connection: Connection, *conditions: ColumnElement[bool]) -> Counter[str]:
    query = select(tallies.c.outcome, func.sum(tallies.c["count"])).where(*conditions)
    return +Counter({name: int(count) for name, count in connection.execute(query.group_by(tallies.c.outcome))})


def _move(connection: Connection, crawl_id: str, state: CrawlState, **values: float) -> bool:
    unfinished = (crawls.c.id == crawl_id) & crawls.c.state.in_(UNFINISHED)
    return connection.execute(update(crawls).where(unfinished).values(state=state, **values)).rowcount > 0


def _crawl(row: Row[Any]) -> Crawl:
    return Crawl(row.id, row.kind, row.label, CrawlState(row.state), row.run, row.created_at, row.finished_at)
