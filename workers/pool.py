"""Spreads a stream of tasks over forked processes, and gives the results back in order."""

import multiprocessing
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, TypeVar

from veracity.workers.processes import die_with_parent

Task = TypeVar("Task")
Result = TypeVar("Result")

# Lets the other processes go on past one slow task, and bounds the memory that their results take meanwhile.
_AHEAD_PER_PROCESS = 4


@dataclass(slots=True)
class _Slot(Generic[Task, Result]):
    task: Task
    deadline: float
    is_done: bool = False
    result: Result | None = None


class _Child:
    def __init__(self, work: Callable[[Any], Any]) -> None:
        context = multiprocessing.get_context("fork")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(work, theirs, self.pipe), daemon=True)
        # Ctrl-C reaches the whole group. The child inherits this mask, and leaves stopping to its parent.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
        try:
            self._process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        theirs.close()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def in_order(
    work: Callable[[Any], Result], tasks: Iterable[Task], payload: Callable[[Task], Any], processes: int, timeout: float
) -> Iterator[tuple[Task, Result | None]]:
    """Each task with `work(payload(task))`, or with None if that killed its process or took over `timeout` seconds."""
    slots: deque[_Slot[Task, Result]] = deque()
    busy: dict[_Child, _Slot[Task, Result]] = {}
    idle: list[_Child] = []

    def finished() -> Iterator[tuple[Task, Result | None]]:
        while slots and slots[0].is_done:
            slot = slots.popleft()
            yield slot.task, slot.result

    try:
        for task in tasks:
            while len(busy) >= processes or (len(slots) >= processes * _AHEAD_PER_PROCESS and not slots[0].is_done):
                _collect(busy, idle)
            child = idle.pop() if idle else _Child(work)
            busy[child] = _Slot(task, time.monotonic() + timeout)
            slots.append(busy[child])
            with suppress(OSError):  # it has died, which reading from it will show
                child.pipe.send(payload(task))
            yield from finished()
        while busy:
            _collect(busy, idle)
            yield from finished()
    finally:
        for child in (*busy, *idle):
            child.stop()


def _collect(busy: dict[_Child, _Slot[Task, Result]], idle: list[_Child]) -> None:
    """Wait until at least one child has answered, died or run out of time."""
    patience = min(slot.deadline for slot in busy.values()) - time.monotonic()
    ready = wait([child.pipe for child in busy], max(patience, 0))
    for child, slot in list(busy.items()):
        if child.pipe in ready:
            with suppress(EOFError, OSError):
                slot.result = child.pipe.recv()
        elif slot.deadline > time.monotonic():
            continue
        slot.is_done = True
        if slot.result is None:
            child.stop()
        else:
            idle.append(child)
        del busy[child]


def _serve(work: Callable[[Any], Any], pipe: Connection, parents_end: Connection) -> None:
    die_with_parent()
    parents_end.close()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(work(pipe.recv()))
