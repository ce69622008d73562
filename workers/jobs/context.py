"""What every RQ job is given by the worker that runs it."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass

from veracity.corpus.archive.entries import Dropped
from veracity.workers.assessing.model_choice import choose_assessor
from veracity.workers.assessing.pool import EntryOf, Item, Pool, Result
from veracity.workers.jobs.policies import Policies
from veracity.workers.services.heartbeat import Heartbeat
from veracity.workers.services.runtime import Runtime

MAX_ATTEMPTS = 8


@dataclass(frozen=True)
class JobContext:
    runtime: Runtime
    heartbeat: Heartbeat
    policies: Policies
    pool: Pool

    def assess(
        self, step: Callable[..., Iterable[Result]], items: Iterable[Item], entry_of: EntryOf[Item]
    ) -> Iterator[tuple[Item, Result | Dropped]]:
        settings, alive = self.runtime.settings, self.heartbeat.expect_progress
        return self.pool.assess(choose_assessor(settings), settings.workers, step, items, entry_of, attend=alive)


context: ContextVar[JobContext] = ContextVar("context")
