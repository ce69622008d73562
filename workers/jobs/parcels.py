"""The RQ job that scores a parcel of supplied content. Like the others, it may be run twice or killed at any point."""

from veracity.corpus.archive.entries import Captured, Drop
from veracity.corpus.archive.segment_reader import read_segment
from veracity.corpus.errors import Unreadable
from veracity.corpus.jobs import items
from veracity.corpus.jobs.items import Failure, Parcel
from veracity.corpus.page_fields import Page
from veracity.corpus.pages.unstored import scored_page
from veracity.scoring.groups import in_groups
from veracity.workers.isolation import Crashed
from veracity.workers.jobs.segments import MAX_ATTEMPTS, JobContext, assess_for, context
from veracity.workers.services.runtime import patiently


def score_parcel(name: str) -> None:
    job = context.get()
    database = job.runtime.corpus.database

    def take() -> Parcel | None:
        with database.write() as connection:
            return items.take_parcel(connection, name)

    def store(parcel: Parcel, outcomes: list[Page | Failure]) -> None:
        with database.write() as connection:
            items.settle(connection, parcel.crawl_id, dict(zip(parcel.positions, outcomes, strict=True)))
            items.drop_parcel(connection, name)

    if parcel := patiently(take, job.heartbeat.expect_progress):
        outcomes = _score(job, parcel)
        patiently(lambda: store(parcel, outcomes), job.heartbeat.expect_progress)


def _score(job: JobContext, parcel: Parcel) -> list[Page | Failure]:
    if parcel.attempts >= MAX_ATTEMPTS:
        return [Failure(Drop.CRASHED, f"scoring failed {parcel.attempts} times; see the log") for _ in parcel.positions]
    assess = assess_for(job, parcel.attempts)
    entries = (entry for entry in read_segment(parcel.content) if isinstance(entry, Captured))
    return [
        Failure(Drop.CRASHED if isinstance(result, Crashed) else Drop.UNREADABLE, str(result))
        if isinstance(result, Unreadable)
        else scored_page(entry.visit, result)
        for group in in_groups(entries, lambda entry: len(entry.document.body))
        for entry, result in zip(group, assess([entry.document for entry in group]), strict=True)
    ]
