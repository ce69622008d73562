"""The schedule. Any number of schedulers may run; one leads, and another takes over when its heartbeat stops."""

import logging
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from veracity.corpus.errors import describe
from veracity.corpus.upkeep.retention import expire
from veracity.workers.schedule.runs import Runs
from veracity.workers.schedule.slow_duties import start_slow_duties
from veracity.workers.schedule.sweep import Sweep
from veracity.workers.services.heartbeat import Heartbeat
from veracity.workers.services.machines import SIGN_SECONDS, give_sign
from veracity.workers.services.runtime import UNAVAILABLE, Runtime

_TICK_SECONDS = 0.05
_PAUSE_AFTER_ERROR = 2.0

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Duty:
    perform: Callable[[], None]
    every: float
    due: float = 0.0


def _duties(runtime: Runtime) -> list[_Duty]:
    """A duty must be quick, since the others wait for it."""
    sweep = Sweep(runtime)
    return [
        _Duty(Runs(runtime).tend, 0.1),
        _Duty(sweep.recover, 1.0),
        _Duty(partial(give_sign, runtime), SIGN_SECONDS),
        _Duty(sweep.start_periodic_job, 0.2),
        _Duty(partial(_apply_retention, runtime), 10.0),
    ]


def _apply_retention(runtime: Runtime) -> None:
    for name in expire(runtime.corpus, runtime.settings.archive):
        log.info("segment expired", extra={"job": name})


def run_scheduler(runtime: Runtime, heartbeat: Heartbeat) -> None:
    heartbeat.start()
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    duties = _duties(runtime)
    start_slow_duties(runtime)
    while not stop.is_set():
        heartbeat.expect_progress()
        due = [duty for duty in duties if duty.due <= time.monotonic()]
        if due and _leads(runtime, heartbeat.name):
            for duty in due:
                _perform(duty)
        time.sleep(_TICK_SECONDS)


def _perform(duty: _Duty) -> None:
    duty.due = time.monotonic() + duty.every
    try:
        duty.perform()
    except Exception as error:
        log.error("will try again: %s", describe(error), exc_info=not isinstance(error, UNAVAILABLE))
        duty.due = max(duty.due, time.monotonic() + _PAUSE_AFTER_ERROR)


def _leads(runtime: Runtime, name: str) -> bool:
    def take_over_if_vacant(pipeline: Any) -> None:
        leader = pipeline.get(runtime.keys.leader)
        if not leader or not pipeline.exists(runtime.keys.heartbeat(leader.decode())):
            pipeline.multi()
            pipeline.set(runtime.keys.leader, name)

    if runtime.redis.get(runtime.keys.leader) == name.encode():
        return True
    return bool(runtime.redis.transaction(take_over_if_vacant, runtime.keys.leader))
