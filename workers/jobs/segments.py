"""The RQ jobs for segments and for reconciling. Either may be run twice, or killed at any point, without harm."""

import logging
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from redis import RedisError

from veracity.corpus.archive.copies import ANOTHER_SEGMENT, LOST, is_another
from veracity.corpus.archive.entries import Dropped, Unchanged
from veracity.corpus.archive.segment_reader import NewerArchive
from veracity.corpus.errors import describe
from veracity.corpus.facts import generations
from veracity.corpus.ledgers import crawls, deletions, segments
from veracity.corpus.ledgers.segments import Segment, SegmentState
from veracity.corpus.packing import pack, unpack
from veracity.corpus.pages.storing import store_outcomes, store_replies, stored_links
from veracity.corpus.submitted import items
from veracity.corpus.upkeep.deleting import without_deleted
from veracity.corpus.urls import url_id
from veracity.workers.jobs.context import MAX_ATTEMPTS, JobContext, context
from veracity.workers.jobs.periodic import write_generation
from veracity.workers.jobs.segment_work import SegmentWork, work_through
from veracity.workers.services.runtime import Runtime, patiently

_LONGEST_PERIODIC_JOB = 12 * 3600.0

log = logging.getLogger(__name__)


def store_segment(name: str) -> None:
    """Assess a segment's pages, store them in one transaction, and give their links to the frontier."""
    job = context.get()
    segment = patiently(lambda: _begin(job, name), job.heartbeat.expect_progress)
    if segment and segment.state == SegmentState.QUEUED:
        patiently(lambda: _store(job, segment), job.heartbeat.expect_progress)
    patiently(lambda: _deliver_links(job.runtime, name), job.heartbeat.expect_progress)


def reconcile() -> None:
    """Write the link graph and the facts as one new generation."""
    job = context.get()
    database = job.runtime.corpus.database

    def share(statements: Sequence[str]) -> None:
        with suppress(RedisError):
            job.runtime.queues.share_reading(statements)

    try:
        patiently(
            lambda: write_generation(database, share), lambda: job.heartbeat.expect_progress(_LONGEST_PERIODIC_JOB)
        )
    except Exception:
        generations.refuse_waiters(database)
        raise
    finally:
        share(())


def _begin(job: JobContext, name: str) -> Segment | None:
    with job.runtime.corpus.database.write() as connection:
        segment = segments.find(connection, name)
        segments.count_attempt(connection, name)
    return segment


def _store(job: JobContext, segment: Segment) -> None:
    if segment.attempts >= MAX_ATTEMPTS:
        _fail(job.runtime, segment, f"it failed {segment.attempts} times; see the log")
        return
    deleted = job.runtime.corpus.database.ask(deletions.changes)
    try:
        data = without_deleted(job.runtime.corpus, segment.name, segment.crawl_id)
    except FileNotFoundError:
        data = b""
    if is_another(data, segment):
        _fail(job.runtime, segment, f"its {LOST}: {ANOTHER_SEGMENT}")
        return
    try:
        work = work_through(job, segment.name, data, job.policies.of(segment.crawl_id))
    except NewerArchive as error:
        _fail(job.runtime, segment, describe(error))
        return
    job.heartbeat.expect_progress()
    if not _commit(job.runtime, segment, work, deleted):
        _store(job, segment)


def _commit(runtime: Runtime, segment: Segment, work: SegmentWork, deleted: int) -> bool:
    """Returns False, and stores nothing, if a deletion may have rewritten the segment since it was read."""
    unchanged = [outcome.visit for outcome in work.outcomes if isinstance(outcome, Unchanged)]
    with runtime.corpus.database.read() as connection:
        links_of = stored_links(connection, [visit.url for visit in unchanged])
        crawl = crawls.find(connection, segment.crawl_id)
    for visit in unchanged:
        work.links.add(visit, *links_of.get(url_id(visit.url), ([], frozenset())), visit.sitemaps)
    offers, passed_over = work.links.finish() if crawl and crawl.state in crawls.UNFINISHED else ([], Counter())
    lost = segment.entries - work.entries
    error = f"{lost} of its {segment.entries} {LOST}: {work.damage or 'it is cut short'}" if lost else None
    state = SegmentState.FAILED if lost else SegmentState.LINKING if offers else SegmentState.DONE
    stored = {"links": pack(offers) or None, "stored_at": time.time(), "error": error}

    with runtime.corpus.database.write() as connection:
        generations.record_change(connection)
        if deletions.changes(connection) != deleted:
            return False
        if not segments.move(connection, segment.name, SegmentState.QUEUED, state, **stored):
            return True
        store_replies(connection, segment.crawl_id, work.replies)
        store_outcomes(connection, segment.crawl_id, work.outcomes)
        items.settle_fetched(connection, segment.crawl_id)
        crawls.add_tallies(connection, segment.crawl_id, "links", passed_over)
        if lost:
            # The scheduler then rebuilds the crawl's frontier, which fetches the lost URLs again.
            crawls.set_run(connection, segment.crawl_id, "lost")

    where = {"job": segment.name, "crawl": segment.crawl_id}
    log.log(logging.ERROR if lost else logging.INFO, error or f"stored {work.entries} entries", extra=where)
    for outcome in work.outcomes:
        if isinstance(outcome, Dropped):
            log.info("%s: %s", outcome.reason, outcome.detail, extra=where | {"url": outcome.visit.url})
    return True


def _deliver_links(runtime: Runtime, name: str) -> None:
    with runtime.corpus.database.read() as connection:
        segment = segments.find(connection, name)
        if segment is None or segment.state != SegmentState.LINKING:
            return
        crawl = crawls.find(connection, segment.crawl_id)
    # If the run is gone, the next one is built from the links that the ledger keeps.
    refused = runtime.frontier.add(crawl.run, unpack(segment.links or b"")) if crawl and crawl.run else {}
    with runtime.corpus.database.write() as connection:
        if segments.move(connection, name, SegmentState.LINKING, SegmentState.DONE):
            crawls.add_tallies(connection, segment.crawl_id, "links", refused)


def _fail(runtime: Runtime, segment: Segment, error: str) -> None:
    with runtime.corpus.database.write() as connection:
        segments.move(connection, segment.name, SegmentState.QUEUED, SegmentState.FAILED, error=error)
    log.error("segment set aside: %s", error, extra={"job": segment.name, "crawl": segment.crawl_id})
