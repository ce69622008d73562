"""The faults. One that lasts is a context manager, and is over when its block ends."""

import os
import resource
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from random import Random
from typing import TypeVar

from redis import RedisError

from benchmarks.faults.known_web import KnownWeb
from benchmarks.faults.rig import Process, Rig
from benchmarks.faults.traffic import Traffic
from veracity.corpus.ledgers import segments
from veracity.corpus.ledgers.segments import Segment, SegmentState
from veracity.workers.options import Role
from veracity.workers.services.heartbeat import living

T = TypeVar("T")

_CHANCE_SECONDS = 15.0
_GIVE_UP_SECONDS = 60.0
_RECORDING_SECONDS = 2.0


class NoChance(Exception):
    """There was nothing to do this harm to."""


class Harms:
    def __init__(self, rig: Rig, chance: Random, traffic: Traffic, web: KnownWeb) -> None:
        self._rig, self._chance, self._traffic, self._web = rig, chance, traffic, web
        self._runtime = rig.runtime
        self.cut_segments: set[str] = set()
        self.recoveries: list[float] = []
        """For each worker killed in a job, the seconds until the job ran again."""
        self.left_frozen: list[Process] = []

        self.sudden: dict[str, Callable[[], None]] = {
            **{f"kill {role}": partial(self._kill, role) for role in (*Role, "supervisor")},
            "kill a command": self._kill_command,
            "kill everything": rig.kill_everything,
            "restart Redis": self._restart_redis if rig.shared else partial(self._kill, "valkey"),
            "wipe Redis": self._wipe_redis,
        }
        self.aimed: dict[str, Callable[[], None]] = {
            "kill a worker in a job": self._kill_busy_worker,
            "cut a segment short": self._cut_segment,
        }
        self.slow: dict[str, Callable[[], None]] = {
            "freeze a supervisor for good": self._freeze_for_good,
            "wipe Redis during a Retry-After": self._wipe_during_pause,
        }
        self.freezes: dict[str, Callable[[], AbstractContextManager[None]]] = {
            f"freeze {role}": partial(self._frozen, role) for role in (*Role, "supervisor")
        }
        self.outages: dict[str, Callable[[], AbstractContextManager[None]]] = (
            {"database away": rig.database.cut, "object store away": rig.object_store.cut, "Redis away": self._no_redis}
            if rig.shared
            else {"database locked": self._locked, "disk full": self._full if rig.has_own_disk else self._unwritable}
        )

    def _await(self, look: Callable[[], T | None], every: float = 0.05) -> T:
        if found := self._traffic.wait_until(look, _CHANCE_SECONDS, every):
            return found
        raise NoChance

    def _one(self, role: str) -> Process:
        return self._chance.choice(self._await(partial(self._rig.named, role)))

    def _kill(self, role: str) -> None:
        self._one(role).send(signal.SIGKILL)

    def _kill_command(self) -> None:
        self._chance.choice(self._rig.launched).kill()

    def _wipe_redis(self) -> None:
        try:
            self._runtime.redis.flushall()
        except RedisError:
            raise NoChance from None

    def _wipe_during_pause(self) -> None:
        section = self._web.new_throttled_section()
        self._traffic.hand_in(section)
        self._await(lambda: section.seeds[0] in self._web.fetched())
        self._traffic.wait(_RECORDING_SECONDS)
        self._wipe_redis()

    def _freeze_for_good(self) -> None:
        supervisor = self._one("supervisor")
        with _stopped([supervisor]):
            if not self._traffic.wait_until(lambda: supervisor not in self._rig.processes(), _GIVE_UP_SECONDS, 0.25):
                self.left_frozen.append(supervisor)

    def _restart_redis(self) -> None:
        """It comes back with keys that are out of date."""
        with suppress(RedisError):
            self._runtime.redis.save()
        time.sleep(self._chance.random())
        self._rig.valkey.kill()
        self._rig.valkey.start()

    def _segment(self, name: str) -> Segment | None:
        with self._runtime.corpus.database.read() as connection:
            return segments.find(connection, name)

    def _kill_busy_worker(self) -> None:
        def kill_if_busy() -> Segment | None:
            with suppress(RedisError):
                for beat in living(self._runtime.redis, self._runtime.keys).values():
                    if beat["role"] == Role.WORKER and beat["job"] and (worker := workers.get(beat["pid"])):
                        worker.send(signal.SIGKILL)
                        segment = self._segment(beat["job"])
                        return segment if segment and segment.state == SegmentState.QUEUED else None
            workers.update({worker.pid: worker for worker in self._rig.named(Role.WORKER)})
            return None

        workers: dict[int, Process] = {}
        left, killed_at = self._await(kill_if_busy, 0.01), time.monotonic()
        self._traffic.wait_until(lambda: self._segment(left.name) != left, _GIVE_UP_SECONDS)
        self.recoveries.append(time.monotonic() - killed_at)

    def _cut_segment(self) -> None:
        """The workers are held still until a segment waits for them."""

        def waiting() -> list[str]:
            with self._runtime.corpus.database.read() as connection:
                return sorted(set(segments.unfinished(connection)) - self.cut_segments)

        archive = self._runtime.corpus.archive
        with _stopped(self._rig.named(Role.WORKER)):
            name = self._await(waiting)[-1]
            data = archive.get(name)
            archive.put(name, data[: self._chance.randrange(len(data) - 100)])
        self.cut_segments.add(name)

    def _frozen(self, role: str) -> AbstractContextManager[None]:
        return _stopped([self._one(role)])

    @contextmanager
    def _no_redis(self) -> Iterator[None]:
        self._rig.valkey.kill()
        yield
        self._rig.valkey.kill()
        self._rig.valkey.start()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with self._runtime.corpus.database.write():
            yield

    @contextmanager
    def _full(self) -> Iterator[None]:
        filler = self._rig.disk / "filler"
        with suppress(OSError), filler.open("wb", buffering=0) as file:
            while True:
                file.write(bytes(2**20))
        yield
        filler.unlink()

    @contextmanager
    def _unwritable(self) -> Iterator[None]:
        """Where no disk can be mounted, the services may write to no file."""
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        self._limit_files(0, usual[1])
        yield
        self._limit_files(*usual)

    def _limit_files(self, soft: int, hard: int) -> None:
        # The supervisors go first, since their children inherit the limit.
        for find in (partial(self._rig.named, "supervisor"), self._rig.processes):
            for process in find():
                with suppress(ProcessLookupError):
                    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (soft, hard))


@contextmanager
def _stopped(processes: list[Process]) -> Iterator[None]:
    """A handle, unlike an id, cannot come to mean another process in the meantime."""
    handles = []
    for process in processes:
        with suppress(ProcessLookupError):
            handles.append(os.pidfd_open(process.pid))
            signal.pidfd_send_signal(handles[-1], signal.SIGSTOP)
    try:
        yield
    finally:
        for handle in handles:
            with suppress(ProcessLookupError):
                signal.pidfd_send_signal(handle, signal.SIGCONT)
            os.close(handle)
