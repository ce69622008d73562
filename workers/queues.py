"""The RQ queues. A job only points at a segment: the database, not Redis, knows what is left to do."""

from collections.abc import Iterable, Sequence

from redis import Redis
from rq import Queue
from rq.serializers import JSONSerializer

from veracity.corpus.database import batches
from veracity.crawler.keys import Keys

PERIODIC_JOB = "periodic"
_KEEP_FAILURE_SECONDS = 3600
# So few that a segment never waits long for a worker.
_STATEMENTS_A_JOB = 4
# These take less time than another process needs to load the reader.
_UNSHARED = 20


class Queues:
    def __init__(self, redis: Redis, keys: Keys) -> None:
        self.urgent, self.bulk, self.reading, self.periodic = (
            Queue(keys.queue(name), connection=redis, serializer=JSONSerializer)
            for name in ("urgent", "bulk", "reading", "periodic")
        )

    def add_segment(self, name: str, urgent: bool) -> None:
        _enqueue(self.urgent if urgent else self.bulk, "veracity.workers.jobs.segments.store_segment", name, [name])

    def add_parcel(self, name: str, urgent: bool) -> None:
        _enqueue(self.urgent if urgent else self.bulk, "veracity.workers.jobs.parcels.score_parcel", name, [name])

    def add_periodic(self) -> None:
        _enqueue(self.periodic, "veracity.workers.jobs.segments.reconcile", PERIODIC_JOB, [])

    def share_reading(self, statements: Sequence[str]) -> None:
        """Idle workers start from the end of the list, and the periodic job from its start. It waits for none."""
        self.reading.empty()  # type: ignore[no-untyped-call]
        for number, some in enumerate(batches(statements[_UNSHARED:][::-1], _STATEMENTS_A_JOB)):
            _enqueue(self.reading, "veracity.workers.jobs.reading.read_for", f"reading-{number}", some)

    def waiting(self) -> set[str]:
        """The ids of the queued jobs. A segment's job has the segment's name."""
        return {job for queue in (self.urgent, self.bulk, self.periodic) for job in queue.get_job_ids()}


def _enqueue(queue: Queue, function: str, job_id: str, arguments: Iterable[str]) -> None:
    # RQ's own timeout cannot stop native code, so the supervisor's deadline is the only one.
    queue.enqueue_call(
        function, tuple(arguments), job_id=job_id, timeout=-1, result_ttl=0, failure_ttl=_KEEP_FAILURE_SECONDS
    )
