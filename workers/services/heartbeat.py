"""Each process says that it is alive, and by when it expects to have made progress.

The sweep takes back the work of a process whose beats have stopped. The supervisor kills one that misses its deadline,
or is frozen.
"""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from ctypes import c_double
from typing import Any

import orjson
from redis import Redis, RedisError

from veracity.crawler.keys import Keys

BEAT_SECONDS = 1.0
DEAD_AFTER_SECONDS = 10
SLOW_STEP_SECONDS = 240.0
"""Longer than the database and the archive wait before they fail by themselves."""
FROZEN_AFTER_SECONDS = 20.0


class Heartbeat:
    def __init__(self, redis: Redis, keys: Keys, name: str, role: str, deadline: c_double) -> None:
        self.name = name
        self.frozen_after = FROZEN_AFTER_SECONDS
        """Seconds without a beat after which the supervisor kills the process."""
        self.when_forgotten: Callable[[], object] = lambda: None
        """Called on finding that Redis was wiped or restarted, or has taken this process for dead."""
        self._redis, self._keys, self._role = redis, keys, role
        self._deadline = deadline
        self._progress_by = time.monotonic() + SLOW_STEP_SECONDS
        self._server: str | None = None
        self._job: str | None = None
        self._sending = threading.Lock()

    def start(self) -> None:
        self.beat()
        threading.Thread(target=self._keep_beating, args=(os.getppid(),), daemon=True).start()

    def expect_progress(self, within: float = SLOW_STEP_SECONDS) -> None:
        self._progress_by = time.monotonic() + within
        self._move_deadline()

    def working_on(self, job: str | None) -> None:
        self._job = job
        self.expect_progress()
        with suppress(RedisError):
            self.beat()

    def beat(self) -> None:
        with self._sending, self._redis.pipeline() as pipeline:
            state = orjson.dumps({"role": self._role, "pid": os.getpid(), "job": self._job})
            pipeline.set(self._keys.heartbeat(self.name), state, ex=DEAD_AFTER_SECONDS, get=True)
            pipeline.sadd(self._keys.processes, self.name)
            pipeline.info("server")
            last_beat, _, about = pipeline.execute()
            known_to, self._server = self._server, str(about.get("run_id", ""))
        if known_to is not None and (last_beat is None or known_to != self._server):
            self.when_forgotten()

    def _move_deadline(self) -> None:
        self._deadline.value = min(self._progress_by, time.monotonic() + self.frozen_after)

    def _keep_beating(self, supervisor: int) -> None:
        while os.getppid() == supervisor:
            self._move_deadline()
            time.sleep(BEAT_SECONDS)
            with suppress(RedisError):
                self.beat()
        os._exit(1)


def living(redis: Redis, keys: Keys) -> dict[str, dict[str, Any]]:
    """Each live process's `role`, `pid` and `job`, by name."""
    members: Any = redis.smembers(keys.processes)
    names = sorted(member.decode() for member in members)
    beats: Any = redis.mget([keys.heartbeat(name) for name in names]) if names else []
    alive = {name: orjson.loads(beat) for name, beat in zip(names, beats, strict=True) if beat}
    if dead := set(names) - set(alive):
        redis.srem(keys.processes, *dead)
    return alive
