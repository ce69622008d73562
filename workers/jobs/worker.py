"""The worker processes: RQ's in-process worker, under our own heartbeat."""

import logging
import os
import signal
from typing import Any

from rq import Queue, SimpleWorker
from rq.job import Job
from rq.serializers import JSONSerializer

from veracity.corpus.errors import describe
from veracity.workers.assessing.pool import Pool
from veracity.workers.jobs import parcels, segments  # noqa: F401 (loaded before the fork, for all workers)
from veracity.workers.jobs.context import JobContext, context
from veracity.workers.jobs.policies import Policies
from veracity.workers.services.heartbeat import Heartbeat
from veracity.workers.services.runtime import Runtime

# A fresh process costs one fork, and gives back whatever memory a huge page left behind.
_JOBS_PER_PROCESS = 500
# RQ blocks on its queues for 15 seconds less than this.
_WORKER_TTL = 17
# One native call over all of a large corpus's claims can keep the heartbeat's thread waiting.
_RECONCILER_FROZEN_AFTER = 120.0
# The crawler and the web server answer to clocks; workers only need whatever time is left.
_NICENESS = 5

log = logging.getLogger(__name__)


class _Worker(SimpleWorker):
    max_connection_wait_time = 2.0

    def execute_job(self, job: Job, queue: Queue) -> None:
        heartbeat = context.get().heartbeat
        heartbeat.working_on(job.id)
        try:
            super().execute_job(job, queue)
        finally:
            heartbeat.working_on(None)

    def handle_exception(self, job: Job, *failure: Any) -> None:
        log.error("job failed: %s", describe(failure[1]), exc_info=failure, extra={"job": job.id})

    def check_for_suspension(self, burst: bool) -> None:
        context.get().heartbeat.expect_progress(float("inf"))

    def subscribe(self) -> None:
        """We send workers no commands, and RQ's listener can hold up an exit for a minute."""

    def unsubscribe(self) -> None:
        """There is no listener to stop."""

    def run_maintenance_tasks(self) -> None:
        """The sweep recovers jobs. RQ's own clean-up would mark a recovered one as failed."""


def run_worker(runtime: Runtime, heartbeat: Heartbeat) -> None:
    os.nice(_NICENESS)
    with Pool(may_fork=True) as pool:
        pool.start()
        _work(
            runtime,
            heartbeat,
            pool,
            [runtime.queues.urgent, runtime.queues.bulk, runtime.queues.reading],
            _JOBS_PER_PROCESS,
        )


def run_reconciler(runtime: Runtime, heartbeat: Heartbeat) -> None:
    heartbeat.frozen_after = _RECONCILER_FROZEN_AFTER
    # Reading for the facts yields even to the workers.
    os.nice(2 * _NICENESS)
    _work(runtime, heartbeat, Pool(), [runtime.queues.periodic], 1)


def _work(runtime: Runtime, heartbeat: Heartbeat, pool: Pool, queues: list[Queue], max_jobs: int) -> None:
    heartbeat.start()
    context.set(JobContext(runtime, heartbeat, Policies(runtime.corpus.database), pool))
    worker = _Worker(
        queues, heartbeat.name, connection=runtime.redis, serializer=JSONSerializer, worker_ttl=_WORKER_TTL
    )
    # RQ registers a worker only at its birth, so this one ends its job and makes way for another.
    heartbeat.when_forgotten = lambda: os.kill(os.getpid(), signal.SIGTERM)
    worker.work(max_jobs=max_jobs, logging_level="WARNING")
