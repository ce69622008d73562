"""The URLs that wait to be fetched, in Redis, shared by all crawlers.

A crawler holds a host for a short turn, so no two fetch from it at once, and says on giving it back how long it must
rest. URLs stay leased until their segment is durable. Everything here can be rebuilt from the database.
"""

import math
import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

import orjson
from redis import Redis

from veracity.corpus.archive.entries import Drop
from veracity.corpus.database import batches
from veracity.corpus.urls import site_of
from veracity.crawler.keys import Keys
from veracity.crawler.options import CrawlRules
from veracity.crawler.tasks import Task

_SCRIPTS = ("add", "remember", "claim", "end_turns", "release", "reclaim")
_LINES_PER_CALL = 5_000
_LONGEST_BATCH = 16
_UNLIMITED = 10**13


@dataclass(frozen=True, slots=True)
class Lease:
    run: str
    task: Task
    entry: str


@dataclass(slots=True)
class Turn:
    """A crawler's hold on one host. The crawler fills in the last three fields as it goes."""

    host: str
    leases: list[Lease]
    returned: list[tuple[Lease, Task, float]] = field(default_factory=list)
    """What goes back to the frontier in place of a lease, and how many seconds it waits."""
    rest: float = 0.0
    pace: float = 0.0


@dataclass(frozen=True, slots=True)
class RunState:
    outstanding: int
    """URLs queued or leased."""
    admitted: int
    spare: int
    server: str | None
    """The Redis process on which the run was completely built."""


class Frontier:
    def __init__(self, redis: Redis, keys: Keys) -> None:
        self._redis = redis
        self._prefix = keys.frontier
        folder = files("veracity.crawler") / "lua"
        common = (folder / "common.lua").read_text()
        self._scripts = {
            name: redis.register_script(common + (folder / f"{name}.lua").read_text()) for name in _SCRIPTS
        }

    def open_run(self, crawl_id: str, rules: CrawlRules) -> str:
        """Make empty keys for a crawl, and return their name."""
        run = secrets.token_hex(4)
        state: dict[Any, str | int] = {
            "crawl": crawl_id,
            "lane": "urgent" if rules.urgent else "bulk",
            "delay": _milliseconds(rules.delay),
            # A turn lasts about a second, so that urgent work and other crawlers soon get the host.
            "batch": max(1, int(1 / max(rules.delay, 1 / _LONGEST_BATCH))),
            "quota": rules.max_pages or _UNLIMITED,
            "per_site": rules.pages_per_site,
            "max_queued": rules.max_queued,
            "outstanding": 0,
            "admitted": 0,
        }
        with self._redis.pipeline() as pipeline:
            pipeline.hset(self._key("run", run), mapping=state)
            pipeline.sadd(self._key("runs"), run)
            pipeline.execute()
        return run

    def mark_built(self, run: str, server: str) -> None:
        self._redis.hset(self._key("run", run), "server", server)

    def close_run(self, run: str) -> None:
        """Forget a run. Its queued entries are thrown away as they come up."""
        with self._redis.pipeline() as pipeline:
            pipeline.unlink(*(self._key(kind, run) for kind in ("run", "seen", "sites", "spare")))
            pipeline.srem(self._key("runs"), run)
            pipeline.execute()

    def runs(self) -> set[str]:
        return self._members("runs")

    def owners(self) -> set[str]:
        return self._members("owners")

    def crawl_of(self, run: str) -> str | None:
        crawl_id: Any = self._redis.hget(self._key("run", run), "crawl")
        return crawl_id.decode() if crawl_id else None

    def state(self, run: str | None) -> RunState | None:
        if run is None:
            return None
        with self._redis.pipeline() as pipeline:
            pipeline.hmget(self._key("run", run), ["outstanding", "admitted", "server"])
            pipeline.llen(self._key("spare", run))
            (outstanding, admitted, server), spare = pipeline.execute()
        if outstanding is None:
            return None
        return RunState(int(outstanding), int(admitted), spare, None if server is None else server.decode())

    def add(self, run: str, offers: Iterable[str], *, seeds: bool = False) -> Counter[str]:
        """Queue those offers that the run has not seen, and count the ones that a limit refused."""
        refused: Counter[str] = Counter()
        for lines in batches(offers, _LINES_PER_CALL):
            counts = self._call("add", run, int(seeds), "\n".join(lines))
            refused.update(dict(zip((Drop.PAGES_PER_SITE, Drop.MAX_PAGES, Drop.FRONTIER_FULL), counts, strict=True)))
        return +refused

    def remember(self, run: str, visited: Iterable[tuple[str, bool]]) -> None:
        """Mark URLs as done, each with whether it gave a page."""
        for lines in batches((f"{site_of(url)}\t{url}\t{stored:d}" for url, stored in visited), _LINES_PER_CALL):
            self._call("remember", run, "\n".join(lines))

    def claim(self, owner: str, hosts: int, *, bulk: bool = True) -> tuple[list[Turn], bool]:
        """Turns at up to `hosts` hosts, urgent ones first, and whether other URLs are waiting."""
        waiting, turns = orjson.loads(self._call("claim", owner, hosts, int(bulk)))
        return [Turn(host, [_lease(entry) for entry in entries]) for host, entries in turns], bool(waiting)

    def end_turns(self, owner: str, turns: Sequence[Turn]) -> None:
        ended = [
            (
                turn.host,
                _milliseconds(turn.rest),
                _milliseconds(turn.pace),
                [(old.entry, f"{old.run}\t{task.encode()}", _milliseconds(wait)) for old, task, wait in turn.returned],
            )
            for turn in turns
        ]
        self._call("end_turns", owner, orjson.dumps(ended))

    def release(self, owner: str, leases: Iterable[tuple[Lease, bool]]) -> None:
        """End leases, each with whether it gave a page. One that did not frees its place under `max_pages`."""
        ended = [(lease.entry, not stored and not lease.task.is_sitemap) for lease, stored in leases]
        self._call("release", owner, orjson.dumps(ended))

    def reclaim(self, owner: str) -> None:
        self._call("reclaim", owner)

    def _call(self, script: str, *arguments: str | int | bytes) -> Any:
        return self._scripts[script](args=(self._prefix, *arguments))

    def _key(self, *parts: str) -> str:
        return self._prefix + ":".join(parts)

    def _members(self, name: str) -> set[str]:
        members: Any = self._redis.smembers(self._key(name))
        return {member.decode() for member in members}


def _lease(entry: str) -> Lease:
    run, _, task = entry.partition("\t")
    return Lease(run, Task.decode(task), entry)


def _milliseconds(seconds: float) -> int:
    return math.ceil(max(seconds, 0) * 1000)
