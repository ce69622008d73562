"""Takes back what dead processes held, queues again what Redis has lost, and starts the periodic job."""

import logging
import time

from veracity.corpus.facts import generations
from veracity.corpus.ledgers import segments
from veracity.corpus.submitted import items
from veracity.workers.queues import PERIODIC_JOB
from veracity.workers.services.heartbeat import living
from veracity.workers.services.runtime import Runtime

_PERIODIC_RETRY_SECONDS = 3.0
PERIODIC_TRIES = 5

log = logging.getLogger(__name__)


class Sweep:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._missing: set[str] = set()
        self._resting_since = time.time()
        self._last_finished_at: float | None = None
        self._tries: list[float] = []
        """When the periodic job was queued, since it last gave a generation."""

    def recover(self) -> None:
        runtime = self._runtime
        owners = runtime.frontier.owners()
        with runtime.corpus.database.read() as connection:
            parcels = items.waiting_parcels(connection)
            unfinished = segments.unfinished(connection) | parcels
        for owner in owners - set(living(runtime.redis, runtime.keys)):
            log.info("taking back the URLs of %s", owner)
            runtime.frontier.reclaim(owner)
        missing = set(unfinished) - self._jobs_in_hand()
        # A job is in neither place for a moment as it is queued or taken up, so it must be missed twice.
        for name in sorted(missing & self._missing):
            log.info("queueing the segment again", extra={"job": name})
            (runtime.queues.add_parcel if name in parcels else runtime.queues.add_segment)(name, unfinished[name])
        self._missing = missing - self._missing

    def start_periodic_job(self) -> None:
        """When there are changes, and either its time has come or someone waits."""
        state = self._runtime.corpus.database.ask(generations.freshness)
        interval = self._runtime.settings.workers.reconcile_every
        due = time.time() >= max(state.finished_at or 0, self._resting_since) + interval
        if state.revision <= state.covered or not (due or state.wanted > state.covered):
            return
        if state.finished_at != self._last_finished_at:
            self._last_finished_at, self._tries = state.finished_at, []
        # The last try is still being taken up, or it failed.
        if self._tries and time.time() < self._tries[-1] + _PERIODIC_RETRY_SECONDS:
            return
        if PERIODIC_JOB in self._jobs_in_hand():
            return
        if len(self._tries) < PERIODIC_TRIES:
            self._runtime.queues.add_periodic()
            self._tries.append(time.time())
        else:
            # A job that is killed, say for want of memory, cannot tell those who wait for it.
            generations.refuse_waiters(self._runtime.corpus.database)
            log.error("reconciling failed %d times running; the next try is in %g s", len(self._tries), interval)
            self._resting_since, self._tries = time.time(), []

    def _jobs_in_hand(self) -> set[str]:
        waiting = self._runtime.queues.waiting()
        return waiting | {beat["job"] for beat in living(self._runtime.redis, self._runtime.keys).values()}
