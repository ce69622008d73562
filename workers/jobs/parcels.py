"""The RQ job that scores a parcel of supplied content. Like the others, it may be run twice or killed at any point."""

from veracity.corpus.archive.entries import Captured, Drop, Dropped
from veracity.corpus.archive.segment_reader import read_segment
from veracity.corpus.page_fields import Page
from veracity.corpus.submitted import items
from veracity.corpus.submitted.items import Failure, Parcel
from veracity.workers.assessing.steps import to_show
from veracity.workers.jobs.context import MAX_ATTEMPTS, JobContext, context
from veracity.workers.services.runtime import patiently


def score_parcel(name: str) -> None:
    job = context.get()
    database = job.runtime.corpus.database

    def store(parcel: Parcel, outcomes: list[Page | Failure]) -> None:
        with database.write() as connection:
            items.settle(connection, parcel.crawl_id, dict(zip(parcel.positions, outcomes, strict=True)))
            items.drop_parcel(connection, name)

    if parcel := patiently(lambda: database.apply(items.take_parcel, name), job.heartbeat.expect_progress):
        outcomes = _score(job, parcel)
        patiently(lambda: store(parcel, outcomes), job.heartbeat.expect_progress)


def _score(job: JobContext, parcel: Parcel) -> list[Page | Failure]:
    if parcel.attempts >= MAX_ATTEMPTS:
        return [Failure(Drop.CRASHED, f"scoring failed {parcel.attempts} times; see the log") for _ in parcel.positions]
    entries = (entry for entry in read_segment(parcel.content) if isinstance(entry, Captured))
    results = job.assess(to_show, entries, lambda entry: entry)
    return [Failure(page.reason, page.detail) if isinstance(page, Dropped) else page for _, page in results]
