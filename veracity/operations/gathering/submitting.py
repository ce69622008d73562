"""Work that is handed to the daemon and looked in on later. A crawl is accepted once the database has all of it."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from veracity.corpus.archive.entries import Searched
from veracity.corpus.database import advance
from veracity.corpus.errors import VeracityError, describe
from veracity.corpus.facts import generations
from veracity.corpus.ledgers import crawls
from veracity.corpus.ledgers.crawls import UNFINISHED, CrawlState
from veracity.corpus.pages.storing import store_replies
from veracity.corpus.submitted import items, submissions, webhooks
from veracity.corpus.submitted.items import Failure, Result
from veracity.corpus.submitted.submissions import SCORE
from veracity.corpus.submitted.webhooks import Webhook
from veracity.crawler.options import CrawlRules
from veracity.crawler.search.merging import SearchOutcome
from veracity.crawler.search.options import tidy_queries
from veracity.operations.gathering.search import DEFAULT_TOP
from veracity.workers.evidence.kept_reader import claim_reader
from veracity.workers.schedule import intake
from veracity.workers.schedule.conclusion import CrawlReport, report_of
from veracity.workers.schedule.lookups import add_inlinks, find_hits
from veracity.workers.services.runtime import Runtime

log = logging.getLogger(__name__)

_lookups: set[asyncio.Task[None]] = set()
"""The event loop keeps only weak references to its tasks."""


class QueueFull(VeracityError):
    """Too much is waiting already. The same request may be accepted later."""


class SearchFailed(VeracityError):
    """No search engine answered."""


@dataclass(frozen=True, slots=True)
class Results:
    items: list[Result]
    next: str
    finished: bool


async def start_search(
    runtime: Runtime,
    queries: Sequence[str],
    top: int = DEFAULT_TOP,
    *,
    inlinks: bool = True,
    webhook: Webhook | None = None,
) -> str:
    """Returns the crawl's id once the engines have answered. Its pages and inlinks are fetched in the background."""
    queries = tidy_queries(queries)
    await asyncio.to_thread(runtime.corpus.database.ask, require_room, runtime)
    try:
        found = await find_hits(runtime.settings, queries, top)
    except VeracityError as error:
        raise SearchFailed(describe(error)) from error
    crawl_id = await asyncio.to_thread(_accept_search, runtime, queries, found, webhook)
    if inlinks and found.hits:
        lookup = asyncio.create_task(_look_up(runtime, crawl_id, [hit.url for hit in found.hits]))
        _lookups.add(lookup)
        lookup.add_done_callback(_lookups.discard)
    return crawl_id


def start_crawl(runtime: Runtime, seeds: Sequence[str], rules: CrawlRules, webhook: Webhook | None = None) -> str:
    """While the same crawl is unfinished, this returns its id again."""
    seeds = list(dict.fromkeys(seeds))
    with runtime.corpus.database.write() as connection:
        queue_up(connection)
        crawl_id, repeated = crawls.accept(connection, "crawl", intake.label_of(seeds), rules.model_dump(), seeds)
        if not repeated:
            require_room(connection, runtime)
        begin(connection, crawl_id, webhook)
    return crawl_id


def get_report(runtime: Runtime, crawl_id: str) -> CrawlReport:
    with runtime.corpus.database.read() as connection:
        return report_of(runtime, connection, crawl_id)


def cancel(runtime: Runtime, crawl_id: str) -> CrawlReport:
    """Results so far stay, and each item that has none fails as `cancelled`. One that has ended is left as it is."""
    with runtime.corpus.database.write() as connection:
        if crawls.finish(connection, crawl_id, CrawlState.CANCELLED):
            items.fail_rest(connection, crawl_id, Failure("cancelled", "the job was cancelled"))
    return get_report(runtime, crawl_id)


def read_results(runtime: Runtime, crawl_id: str | None, after: int, limit: int) -> Results:
    """Those of one crawl, or of every list of items. `next` can be asked with at any later time."""
    with (
        claim_reader(runtime.corpus.database, runtime.settings.scoring) as read,
        runtime.corpus.database.read() as connection,
    ):
        report = None if crawl_id is None else report_of(runtime, connection, crawl_id)
        if report and report["kind"] != SCORE:
            found = items.visit_results(connection, report["id"], after, limit + 1, read)
        else:
            found = items.results(connection, crawl_id, after, limit + 1, read)
    has_ended = report is not None and report["state"] not in UNFINISHED and not report["waiting"]
    shown = found[:limit]
    return Results(shown, shown[-1]["cursor"] if shown else str(after), has_ended and len(found) <= limit)


def queue_up(connection: Connection) -> None:
    """Puts the transactions that accept crawls in one order, so that two copies of one find each other."""
    advance(connection, "submissions")


def require_room(connection: Connection, runtime: Runtime, new_items: int = 0) -> None:
    limits = runtime.settings.jobs
    if new_items > limits.max_items:
        raise VeracityError(f"{new_items:,} items are more than the queue holds (jobs.max_items)")
    if submissions.count_open(connection) >= limits.max_open:
        raise QueueFull(f"{limits.max_open:,} jobs are unfinished, which is the limit (jobs.max_open)")
    if new_items and (waiting := items.count_waiting(connection)) + new_items > limits.max_items:
        raise QueueFull(f"{waiting:,} items are waiting, and the limit is {limits.max_items:,} (jobs.max_items)")


def begin(
    connection: Connection,
    crawl_id: str,
    webhook: Webhook | None,
    problems: Sequence[str] = (),
    fingerprint: str | None = None,
) -> None:
    """From the commit on, the daemon sees the crawl through. Doing this again changes nothing."""
    submissions.add(connection, crawl_id, problems, fingerprint)
    if webhook:
        webhooks.add(connection, crawl_id, webhook)
    crawls.start(connection, crawl_id)


def _accept_search(runtime: Runtime, queries: Sequence[str], found: SearchOutcome, webhook: Webhook | None) -> str:
    crawl_id = intake.accept_search(runtime, found.hits, runtime.settings.crawl, queries=queries)
    with runtime.corpus.database.write() as connection:
        # A worker would store the hits soon, but the caller may list them before that.
        generations.record_change(connection)
        store_replies(connection, crawl_id, [Searched(found.hits, time.time())])
        begin(connection, crawl_id, webhook, found.problems)
    return crawl_id


async def _look_up(runtime: Runtime, crawl_id: str, urls: Sequence[str]) -> None:

    try:
        if problems := await add_inlinks(runtime, crawl_id, urls):
            await asyncio.to_thread(runtime.corpus.database.apply, submissions.add_problems, crawl_id, problems)
    except VeracityError as error:
        log.warning("inlinks were not looked up: %s", error, extra={"crawl": crawl_id})
