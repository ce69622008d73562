"""Searches and crawls that repeat."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

import orjson
from sqlalchemy import Connection, select, update

from veracity.corpus.database import put_rows
from veracity.corpus.errors import VeracityError
from veracity.corpus.ledgers import crawls
from veracity.corpus.ledgers.crawls import CrawlState
from veracity.corpus.ledgers.removals import remove_rows
from veracity.corpus.schema import crawls as crawl_tables
from veracity.corpus.schema.submissions import watches


@dataclass(frozen=True, slots=True)
class Watch:
    id: str
    kind: str
    """`search` or `crawl`."""
    targets: list[str]
    top: int
    rules: dict[str, Any]
    every: float
    paused: bool
    due_at: float
    turn: int
    runs: int
    started_at: float | None
    crawl_id: str | None
    problem: str | None


_ALL = select(*(watches.c[name] for name in Watch.__slots__)).order_by(watches.c.due_at)


def put(
    connection: Connection, kind: str, targets: Sequence[str], top: int, rules: Mapping[str, Any], every: float
) -> Watch:
    """A new watch is due at once. One that has the same targets as an earlier one changes that one."""
    watch_id = sha256(orjson.dumps([kind, sorted(targets)])).hexdigest()[:10]
    started_at = connection.scalar(select(watches.c.started_at).where(watches.c.id == watch_id))
    row = {"id": watch_id, "kind": kind, "targets": targets, "top": top, "rules": rules, "every": every}
    put_rows(connection, watches, [row | {"due_at": started_at + every if started_at else time.time()}])
    return get(connection, watch_id)


def get(connection: Connection, watch_id: str) -> Watch:
    row = connection.execute(_ALL.where(watches.c.id == watch_id)).first()
    if row is None:
        raise VeracityError(f"there is no watch {watch_id!r}; `veracity watch list` shows them")
    return Watch(*row)


def list_all(connection: Connection) -> list[Watch]:
    return [Watch(*row) for row in connection.execute(_ALL)]


def set_paused(connection: Connection, watch_id: str, paused: bool) -> None:
    """A run that is under way pauses and resumes with its watch."""
    connection.execute(update(watches).where(watches.c.id == watch_id), {"paused": paused})
    if crawl_id := get(connection, watch_id).crawl_id:
        (crawls.pause if paused else crawls.start)(connection, crawl_id)


def remove(connection: Connection, watch_id: str) -> None:
    if crawl_id := get(connection, watch_id).crawl_id:
        crawls.finish(connection, crawl_id, CrawlState.CANCELLED)
    remove_rows(connection, watches, watches.c.id == watch_id)


def due(connection: Connection, limit: int) -> list[Watch]:
    """A watch whose last run is unfinished waits for it."""
    unfinished = select(crawl_tables.crawls.c.id).where(crawl_tables.crawls.c.state.in_(crawls.UNFINISHED))
    idle = watches.c.crawl_id.is_(None) | watches.c.crawl_id.not_in(unfinished)
    query = _ALL.where(watches.c.due_at <= time.time(), watches.c.paused.is_(False), idle)
    return [Watch(*row) for row in connection.execute(query.limit(limit))]


def claim(connection: Connection, watch: Watch, seconds: float) -> Watch | None:
    """The sole right to start a watch, which lapses after `seconds`. None if another has taken it."""
    return replace(watch, turn=watch.turn + 1) if _end_turn(connection, watch, due_at=time.time() + seconds) else None


def start(connection: Connection, watch: Watch, crawl_id: str, problem: str | None = None) -> bool:
    """Start a crawl as the watch's next run. False if the watch was since claimed, started, paused or removed."""
    now = time.time()
    run = {"crawl_id": crawl_id, "runs": watch.runs + 1, "started_at": now, "problem": problem}
    if started := _end_turn(connection, watch, due_at=now + watches.c.every, **run):
        crawls.start(connection, crawl_id)
    return started


def postpone(connection: Connection, watch: Watch, problem: str, seconds: float) -> None:
    _end_turn(connection, watch, due_at=time.time() + seconds, problem=problem)


def _end_turn(connection: Connection, watch: Watch, **values: object) -> bool:
    unchanged = (watches.c.id == watch.id) & (watches.c.turn == watch.turn) & watches.c.paused.is_(False)
    return connection.execute(update(watches).where(unchanged).values(turn=watch.turn + 1, **values)).rowcount > 0
