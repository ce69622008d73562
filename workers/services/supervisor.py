"""Runs a home's services for as long as any command needs them, and replaces those that die or hang.

`launcher` starts it, with its settings on standard input. It loads the model once and forks each child.
"""

import gc
import json
import logging
import multiprocessing
import os
import secrets
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from ctypes import c_double
from dataclasses import dataclass, field
from multiprocessing.process import BaseProcess
from multiprocessing.sharedctypes import RawValue
from pkgutil import resolve_name
from typing import Any

from redis import RedisError
from redis import TimeoutError as RedisTimeout

from veracity.corpus.errors import VeracityError, describe
from veracity.corpus.home import Corpus
from veracity.crawler.keys import Keys
from veracity.workers.assessing.model_choice import choose_assessor, load_assessor
from veracity.workers.options import Role, ServiceSettings
from veracity.workers.processes import collect_seldom, die_with_parent, show_as
from veracity.workers.services import locks, logs, valkey
from veracity.workers.services.heartbeat import FROZEN_AFTER_SECONDS, SLOW_STEP_SECONDS, Heartbeat
from veracity.workers.services.pulse import Pulse
from veracity.workers.services.runtime import UNAVAILABLE, Runtime, connect

Main = Callable[[Runtime, Heartbeat], None]
"""It starts the heartbeat's thread itself, so that it can fork first."""

_MAINS = {
    Role.CRAWLER: "veracity.workers.crawling:run_crawler",
    Role.WORKER: "veracity.workers.jobs.worker:run_worker",
    Role.RECONCILER: "veracity.workers.jobs.worker:run_reconciler",
    Role.SCHEDULER: "veracity.workers.schedule.scheduler:run_scheduler",
}
_TICK_SECONDS = 0.05
_STOP_SECONDS = 8.0
_STEADY_SECONDS = 5.0
_LONGEST_PAUSE = 5.0
_RETRY_SECONDS = 3.0
_REDIS_SECONDS = 12.0
"""A call to Redis must fail before the supervisor is taken for frozen."""
_OLDEST_REDIS = (6, 2)

log = logging.getLogger("veracity.workers.services.supervisor")


@dataclass
class _Child:
    role: Role
    process: BaseProcess | None = None
    deadline: c_double = field(default_factory=lambda: RawValue(c_double))
    started_at: float = 0.0
    pause: float = 0.0
    start_at: float = 0.0


class Supervisor:
    def __init__(self, settings: ServiceSettings, roles: list[Role]) -> None:
        self._settings = settings
        self._pulse = Pulse(settings.home, SLOW_STEP_SECONDS)
        self._redis = connect(settings, _REDIS_SECONDS)
        self._valkey: subprocess.Popen[bytes] | None = None
        self._stopping = False
        with Corpus.open(settings) as corpus:
            self._keys = Keys(corpus.id)
        counts = {Role.WORKER: settings.workers.processes, Role.CRAWLER: settings.workers.crawlers}
        # A role runs while any command asks for it. Those asked for first are loaded once, for all children.
        self._children = [_Child(role) for role in Role for _ in range(counts.get(role, 1))]
        for role in roles:
            resolve_name(_MAINS[role])
        if Role.WORKER in roles:
            load_assessor(choose_assessor(settings))
        # Collections in a child would touch, and so copy, every page that it shares with us.
        gc.freeze()

    def run(self) -> None:
        home = self._settings.home
        signal.signal(signal.SIGTERM, lambda *_: setattr(self, "_stopping", True))
        try:
            self._keep_valkey()
            self._check_redis()
            while self._is_needed():
                self._keep_valkey()
                for child in self._children:
                    self._pulse.expect(FROZEN_AFTER_SECONDS)
                    self._keep(child)
                self._pulse.expect(FROZEN_AFTER_SECONDS)
                logs.rotate(home)
                time.sleep(_TICK_SECONDS)
        finally:
            self._stop()

    def _is_needed(self) -> bool:
        # Holding the users' lock until we exit makes a newcomer wait, and then start afresh.
        self._users_lock = locks.try_lock(self._settings.home, locks.USERS)
        return self._users_lock is None and not self._stopping

    def _keep_valkey(self) -> None:
        if self._settings.redis.url or self._valkey_lives():
            return
        with suppress(RedisError):
            self._redis.shutdown(nosave=True)  # one that outlived a killed supervisor
        command = valkey.server_command(valkey.socket_path(self._settings.home))
        self._valkey = subprocess.Popen(command, stdout=sys.stderr, preexec_fn=die_with_parent)
        while self._valkey.poll() is None:
            with suppress(RedisError):
                self._redis.ping()
                return
            time.sleep(0.005)
        if self._valkey.returncode > 0:
            raise VeracityError(f"{command[0]} did not start; see {logs.log_path(self._settings.home)}")

    def _valkey_lives(self) -> bool:
        if self._valkey is None or self._valkey.poll() is not None:
            return False
        with suppress(RedisError):
            try:
                self._redis.ping()
            except RedisTimeout:
                log.warning("Valkey is stuck")
                self._valkey.kill()
                self._valkey.wait()
        return self._valkey.returncode is None

    def _check_redis(self) -> None:
        about: Any = self._redis.info()
        if tuple(map(int, str(about["redis_version"]).split(".")[:2])) < _OLDEST_REDIS:
            raise VeracityError(f"Redis {about['redis_version']} is too old: 6.2 or later is needed")
        if about.get("maxmemory_policy", "noeviction") != "noeviction":
            log.warning("Redis evicts keys (%s), so queued URLs can vanish: set noeviction", about["maxmemory_policy"])

    def _keep(self, child: _Child) -> None:
        now = time.monotonic()
        wanted = locks.is_held(self._settings.home, child.role)
        if child.process is None:
            if wanted and now >= child.start_at:
                self._start(child)
        elif not child.process.is_alive():
            if child.process.exitcode and child.process.exitcode < 0:
                log.warning("%s died of signal %d, and is replaced", child.process.name, -child.process.exitcode)
            failing = child.process.exitcode != 0 and now - child.started_at < _STEADY_SECONDS
            child.pause = min(child.pause * 2 + 0.1, _LONGEST_PAUSE) if failing else 0.0
            child.start_at = now + child.pause
            self._bury(child)
        elif now > child.deadline.value:
            log.warning("%s is stuck", child.process.name)
            child.process.kill()
            child.process.join()
        elif not wanted:
            child.process.terminate()

    def _start(self, child: _Child) -> None:
        name = f"{child.role}-{socket.gethostname()}-{secrets.token_hex(3)}"
        child.started_at = time.monotonic()
        child.deadline.value = child.started_at + SLOW_STEP_SECONDS
        fork = multiprocessing.get_context("fork")
        child.process = fork.Process(target=_run_child, args=(child, name, self._settings, os.getpid()), name=name)
        child.process.start()

    def _bury(self, child: _Child) -> None:
        """Its heartbeat would lapse anyway; removing it lets the sweep act at once."""
        if child.process:
            with suppress(RedisError):
                self._redis.delete(self._keys.heartbeat(child.process.name))
            child.process.close()
            child.process = None

    def _stop(self) -> None:
        self._pulse.expect(_STOP_SECONDS + FROZEN_AFTER_SECONDS)
        running = [child.process for child in self._children if child.process]
        for process in running:
            process.terminate()
        deadline = time.monotonic() + _STOP_SECONDS
        for process in running:
            process.join(max(deadline - time.monotonic(), 0))
            process.kill()
            process.join()
        for child in self._children:
            self._bury(child)
        if self._valkey:
            self._valkey.kill()
            self._valkey.wait()
            valkey.socket_path(self._settings.home).unlink(missing_ok=True)


def _run_child(child: _Child, name: str, settings: ServiceSettings, supervisor: int) -> None:
    die_with_parent(supervisor)
    show_as(child.role)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    try:
        with Runtime.open(settings) as runtime:
            main: Main = resolve_name(_MAINS[child.role])
            main(runtime, Heartbeat(runtime.redis, runtime.keys, name, child.role, child.deadline))
    except Exception as error:
        log.error("%s stopped: %s", child.role, describe(error), exc_info=not isinstance(error, UNAVAILABLE))
        os._exit(1)
    # Waiting for a thread that is stuck in a name look-up would hold up everyone's exit.
    os._exit(0)


def main() -> None:
    orders = json.loads(sys.stdin.buffer.read())
    settings: ServiceSettings = resolve_name(orders["kind"])(**orders["settings"])
    logs.log_to_file(settings.home)
    show_as("supervisor")
    collect_seldom()
    try:
        Supervisor(settings, [Role(role) for role in orders["roles"]]).run()
    except Exception as error:
        cause = f"Redis cannot be reached: {error}" if isinstance(error, RedisError) else describe(error)
        if orders["taking_over"] and isinstance(error, UNAVAILABLE):
            # These settings have worked, so this is an outage. Whoever waits will start another supervisor.
            log.warning("will try again: %s", cause)
            time.sleep(_RETRY_SECONDS)
            os._exit(0)
        log.critical(cause, exc_info=not isinstance(error, VeracityError | RedisError))
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    main()
