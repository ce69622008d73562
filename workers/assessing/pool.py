"""Spreads a stream of pages over warm processes. A page that crashes, hangs or exhausts one fails alone."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import wait
from typing import Any, TypeVar

from veracity.corpus.archive.entries import Drop, Dropped, Undecoded, size_of
from veracity.scoring.groups import in_groups
from veracity.workers.assessing.model_choice import AssessorChoice, load_assessor
from veracity.workers.assessing.process import Process
from veracity.workers.options import WorkerOptions

Item = TypeVar("Item")
Result = TypeVar("Result")
EntryOf = Callable[[Item], Undecoded]

# Lets the other processes go on past one slow group, and bounds the memory that their results take meanwhile.
_AHEAD_PER_PROCESS = 4
# Once could be bad luck, such as a kill from outside.
_TRIES = 2
# A process keeps its own time. Past this much more, which allows for loading, it must be frozen.
_GRACE_SECONDS = 60.0
_ATTEND_SECONDS = 0.25


@dataclass(slots=True)
class _Batch:
    items: list[Any]
    process: Process | None = None
    deadline: float = 0.0
    tries: int = 0
    results: list[Any] | None = None


class Pool(AbstractContextManager["Pool"]):
    """Processes start when they are needed, and stay until `close`. Threads may share a pool."""

    def __init__(self, *, may_fork: bool = False) -> None:
        """A fork saves loading everything again, but is for our own programs, and only while they have one thread."""
        self._may_fork = may_fork
        self._owner = os.getpid()
        self._idle: list[Process] = []

    def assess(
        self,
        choice: AssessorChoice,
        limits: WorkerOptions,
        step: Callable[..., Iterable[Result]],
        items: Iterable[Item],
        entry_of: EntryOf[Item],
        *,
        processes: int = 1,
        attend: Callable[[], None] = lambda: None,
        baggage: Callable[[Item], int] = lambda _: 0,
    ) -> Iterator[tuple[Item, Result | Dropped]]:
        """Each item, in order, with what one of `steps` makes of its entry.

        `attend` is called several times a second while waiting. If it raises, or the caller leaves, the work stops.
        `baggage` is the size of what an item holds besides its entry, which limits how many are read ahead.
        """
        groups = in_groups(items, lambda item: size_of(entry_of(item)) + baggage(item))
        batches: deque[_Batch] = deque()
        try:
            while True:
                for _ in range(processes - sum(batch.process is not None for batch in batches)):
                    batch = next((each for each in batches if not each.process and each.results is None), None)
                    if batch is None:
                        if len(batches) >= processes * _AHEAD_PER_PROCESS or not (group := next(groups, None)):
                            break
                        batches.append(batch := _Batch(group))
                    self._begin(batch, choice, limits, partial(step, entries=[entry_of(x) for x in batch.items]))
                if not batches:
                    return
                if batches[0].results is not None:
                    done = batches.popleft()
                    yield from zip(done.items, done.results or (), strict=True)
                    continue
                attend()
                self._collect(batches, limits, entry_of)
        finally:
            for batch in batches:
                if batch.process and self._owner == os.getpid():
                    batch.process.stop()

    def start(self, processes: int = 1) -> None:
        """For a program that is about to start a thread."""
        self._idle += [Process(fork=self._can_fork()) for _ in range(processes)]

    def close(self) -> None:
        while process := self._take_idle():
            process.stop()

    def __exit__(self, *_: object) -> None:
        self.close()

    def _can_fork(self) -> bool:
        return self._may_fork and threading.active_count() == 1

    def _take_idle(self) -> Process | None:
        if self._owner != os.getpid():  # this program has forked, and those are its parent's
            self._owner, self._idle = os.getpid(), []
        with suppress(IndexError):
            while (process := self._idle.pop()).pipe.poll():  # it has died at rest, which is no page's fault
                process.stop()
            return process
        return None

    def _begin(self, batch: _Batch, choice: AssessorChoice, limits: WorkerOptions, work: Callable[[Any], Any]) -> None:
        if (process := self._take_idle()) is None:
            if fork := self._can_fork():
                load_assessor(choice)  # once, for all children
            process = Process(fork=fork)
        batch.process, batch.tries = process, batch.tries + 1
        load = None if process.loaded == choice else partial(load_assessor, choice)
        process.ask(load, work, limits.page_timeout, limits.page_memory_mb)
        process.loaded, batch.deadline = choice, time.monotonic() + limits.page_timeout + _GRACE_SECONDS

    def _collect(self, batches: deque[_Batch], limits: WorkerOptions, entry_of: EntryOf[Any]) -> None:
        """Take the answers that have come. A group that has killed its process is tried again a page at a time."""
        ready = wait([batch.process.pipe for batch in batches if batch.process], _ATTEND_SECONDS)
        for place, batch in reversed(list(enumerate(batches))):
            if not (process := batch.process) or (process.pipe not in ready and time.monotonic() < batch.deadline):
                continue
            batch.results = process.answer() if process.pipe in ready else None
            batch.process = None
            if batch.results is not None:
                self._idle.append(process)
                continue
            limit = process.stop()
            if len(batch.items) > 1:
                del batches[place]
                for item in reversed(batch.items):
                    batches.insert(place, _Batch([item], tries=1))
            elif limit is TimeoutError or batch.tries >= _TRIES:
                batch.results = [Dropped(entry_of(batch.items[0]).visit, Drop.CRASHED, _cause(limit, limits))]


def _cause(limit: type[Exception] | None, limits: WorkerOptions) -> str:
    if limit is TimeoutError:
        return f"reading it took over {limits.page_timeout:g} s"
    return "reading it takes too much memory" if limit else "reading it crashes the process, or takes too much memory"
