"""The RQ queues. A job only points at a segment: the database, not Redis, knows what is left to do."""

from collections.abc import Iterable

from redis import Redis
from rq import Queue
from rq.serializers import JSONSerializer

from veracity.crawler.keys import Keys

PERIODIC_JOB = "periodic"
_KEEP_FAILURE_SECONDS = 3600


class Queues:
    def __init__(self, redis: Redis, keys: Keys) -> None:
        self.urgent, self.bulk, self.periodic = (
            Queue(keys.queue(name), connection=redis, serializer=JSONSerializer)
            for name in ("urgent", "bulk", "periodic")
        )

    def add_segment(self, name: str, urgent: bool) -> None:
        _enqueue(self.urgent if urgent else self.bulk, "veracity.workers.jobs.segments.store_segment", name, [name])

    def add_parcel(self, name: str, urgent: bool) -> None:
        _enqueue(self.urgent if urgent else self.bulk, "veracity.workers.jobs.parcels.score_parcel", name, [name])

    def add_periodic(self) -> None:
        _enqueue(self.periodic, "veracity.workers.jobs.segments.reconcile", PERIODIC_JOB, [])

    def waiting(self) -> set[str]:
        """The ids of the queued jobs. A segment's job has the segment's name."""
        return {job for queue in (self.urgent, self.bulk, self.periodic) for job in queue.get_job_ids()}


def _enqueue(queue: Queue, function: str, job_id: str, arguments: Iterable[str]) -> None:
    # RQ's own timeout cannot stop native code, so the supervisor's deadline is the only one.
    queue.enqueue_call(
        function, tuple(arguments), job_id=job_id, timeout=-1, result_ttl=0, failure_ttl=_KEEP_FAILURE_SECONDS
    )
