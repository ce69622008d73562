"""The RQ job that reads ahead for the periodic job. It only keeps readings, so it may be lost or repeated."""

from veracity.workers.evidence.treatments import read_ahead
from veracity.workers.jobs.context import context


def read_for(*statements: str) -> None:
    job = context.get()
    job.heartbeat.expect_progress()
    read_ahead(job.runtime.corpus.database, statements)
