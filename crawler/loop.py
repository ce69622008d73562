"""The crawl loop: claim hosts, fetch their URLs, and seal what comes back into segments."""

import asyncio
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Protocol

from veracity.corpus.archive.entries import Dropped
from veracity.corpus.archive.segment_writer import SegmentWriter
from veracity.corpus.pages.versions import Version
from veracity.crawler.fetching.fetcher import Fetcher, Result
from veracity.crawler.frontier import Frontier, Lease, Turn
from veracity.crawler.links import LinkPolicy
from veracity.crawler.tasks import Task

_POLL_SECONDS = 0.04
_TURN_SECONDS = 1.5
_URGENT_SEGMENT_AGE = 0.2
_BULK_SEGMENT_AGE = 5.0


class Intake(Enum):
    """What the rest of the system has room for."""

    NOTHING = auto()
    URGENT = auto()
    ALL = auto()


class Surroundings(Protocol):
    """What the loop needs from the rest of the system. These calls block, and are made on a thread."""

    def crawl_of(self, run: str) -> tuple[str, LinkPolicy] | None:
        """A run's crawl id and policy, or None if the run has been closed."""

    def versions(self, urls: Iterable[str]) -> Mapping[str, Version]: ...

    def pauses(self, hosts: Iterable[str]) -> Mapping[str, float]:
        """The time until which each of these hosts has asked to be left alone, if it has."""

    def record_pauses(self, until: Mapping[str, float]) -> None:
        """Make them durable, since the frontier can be lost."""

    def intake(self) -> Intake:
        """The loop asks on every round, which also shows that it is alive."""

    def submit(self, segment: SegmentWriter, urgent: bool) -> None:
        """Make a segment durable and queue it."""


@dataclass(slots=True)
class _OpenSegment:
    writer: SegmentWriter
    urgent: bool
    opened_at: float = field(default_factory=time.monotonic)
    leases: list[tuple[Lease, bool]] = field(default_factory=list)

    @property
    def is_old(self) -> bool:
        return time.monotonic() - self.opened_at > (_URGENT_SEGMENT_AGE if self.urgent else _BULK_SEGMENT_AGE)


@dataclass(frozen=True, slots=True)
class _Claimed:
    turns: list[Turn]
    more_waiting: bool
    crawls: Mapping[str, tuple[str, LinkPolicy] | None]
    versions: Mapping[str, Version]
    pauses: Mapping[str, float]


class CrawlLoop:
    def __init__(self, name: str, frontier: Frontier, fetcher: Fetcher, around: Surroundings, connections: int) -> None:
        self._name = name
        self._frontier = frontier
        self._fetcher = fetcher
        self._around = around
        self._connections = connections
        self._running: set[asyncio.Task[None]] = set()
        self._ended: list[tuple[Turn, float]] = []
        self._pauses: dict[str, float] = {}
        self._open: dict[str, _OpenSegment] = {}
        self._full: list[_OpenSegment] = []
        self._wake = asyncio.Event()

    async def run(self, stop: asyncio.Event) -> None:
        """Crawl until `stop` is set. What was fetched by then is kept, and the rest goes back to the frontier."""
        try:
            while not stop.is_set():
                await self._round()
        finally:
            for task in self._running:
                task.cancel()
            await asyncio.gather(*self._running, return_exceptions=True)
            self._record(self._pauses)
            await self._seal(everything=True)
        self._exchange(self._ended, {}, 0)
        self._frontier.reclaim(self._name)

    async def _round(self) -> None:
        self._wake.clear()
        for task in [task for task in self._running if task.done()]:
            self._running.remove(task)
            task.result()
        ended, self._ended = self._ended, []
        pauses, self._pauses = self._pauses, {}
        claimed = await asyncio.to_thread(self._exchange, ended, pauses, self._connections - len(self._running))
        for turn in claimed.turns:
            task = asyncio.create_task(self._take_turn(turn, claimed))
            task.add_done_callback(lambda _: self._wake.set())
            self._running.add(task)
        # With nothing left to fetch, more URLs can only come from the links in the open segments.
        await self._seal(everything=not self._running and not claimed.more_waiting)
        with suppress(TimeoutError):
            async with asyncio.timeout(_POLL_SECONDS):
                await self._wake.wait()

    def _exchange(self, ended: list[tuple[Turn, float]], pauses: Mapping[str, float], free: int) -> _Claimed:
        self._record(pauses)
        for turn, ready_at in ended:
            turn.rest = ready_at - time.monotonic()
        if ended:
            self._frontier.end_turns(self._name, [turn for turn, _ in ended])
        intake = self._around.intake()
        hosts = 0 if intake is Intake.NOTHING else free
        turns, more_waiting = self._frontier.claim(self._name, hosts, bulk=intake is Intake.ALL)
        leases = [lease for turn in turns for lease in turn.leases]
        crawls = {run: self._around.crawl_of(run) for run in {lease.run for lease in leases}}
        versions = self._around.versions(lease.task.url for lease in leases) if leases else {}
        paused = self._around.pauses(turn.host for turn in turns) if turns else {}
        return _Claimed(turns, more_waiting, crawls, versions, paused)

    def _record(self, pauses: Mapping[str, float]) -> None:
        if pauses:
            self._around.record_pauses(pauses)

    async def _take_turn(self, turn: Turn, claimed: _Claimed) -> None:
        ready_at = time.monotonic()
        deadline = ready_at + _TURN_SECONDS
        for lease in turn.leases:
            crawl = claimed.crawls[lease.run]
            if crawl and (now := time.monotonic()) < ready_at <= deadline:
                await asyncio.sleep(ready_at - now)
            # Checked after the sleep: a crawler that was frozen in it may have lost the host.
            if crawl is None or max(time.monotonic(), ready_at) > deadline:
                turn.returned.append((lease, lease.task, 0))
                continue
            if (left := claimed.pauses.get(turn.host, 0.0) - time.time()) > 0:
                self._fetcher.keep_pause(lease.task.url, left)
            step = await self._fetcher.step(lease.task, crawl[1], claimed.versions.get(lease.task.url))
            if step.pause:
                self._pauses[turn.host] = time.time() + step.pause
            ready_at = time.monotonic() + step.rest
            turn.pace = max(turn.pace, step.pace)
            if isinstance(step.outcome, Task):
                turn.returned.append((lease, step.outcome, step.wait))
            else:
                self._keep(lease, step.outcome, *crawl)
        self._ended.append((turn, ready_at))

    def _keep(self, lease: Lease, result: Result, crawl_id: str, policy: LinkPolicy) -> None:
        if crawl_id not in self._open:
            self._open[crawl_id] = _OpenSegment(SegmentWriter(crawl_id), policy.rules.urgent)
        segment = self._open[crawl_id]
        segment.writer.add(result)
        segment.leases.append((lease, not (isinstance(result, Dropped) or result.visit.is_sitemap)))
        if segment.writer.is_full:
            self._full.append(self._open.pop(crawl_id))

    async def _seal(self, everything: bool) -> None:
        due = [crawl_id for crawl_id, segment in self._open.items() if everything or segment.is_old]
        sealing, self._full = self._full + [self._open.pop(crawl_id) for crawl_id in due], []
        if sealing:
            await asyncio.to_thread(self._submit, sealing)

    def _submit(self, sealing: list[_OpenSegment]) -> None:
        for segment in sealing:
            self._around.submit(segment.writer, segment.urgent)
            self._frontier.release(self._name, segment.leases)
