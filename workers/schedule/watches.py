"""Starts the watches that are due. The database decides which scheduler starts each run."""

import asyncio
import logging

from veracity.corpus.errors import VeracityError, describe
from veracity.corpus.ledgers import crawls, watches
from veracity.corpus.ledgers.crawls import CrawlState
from veracity.corpus.ledgers.watches import Watch
from veracity.crawler.options import CrawlRules
from veracity.crawler.search.merging import SearchOutcome
from veracity.workers.schedule import intake
from veracity.workers.schedule.lookups import find_hits
from veracity.workers.services.runtime import Runtime

# A search that failed, or whose scheduler died, is tried again this soon at the latest.
_RETRY_SECONDS = 600.0

log = logging.getLogger(__name__)


def claim_due(runtime: Runtime, limit: int) -> list[Watch]:
    """Starts the crawls that are due, and returns the searches that are now ours to run."""
    database = runtime.corpus.database
    due = database.ask(watches.due, limit)
    searches = []
    for watch in due:
        with database.write() as connection:
            claimed = watches.claim(connection, watch, _RETRY_SECONDS)
            if claimed and watch.kind == "search":
                searches.append(claimed)
            elif claimed:
                label = intake.label_of(watch.targets)
                crawl_id, _ = crawls.accept(connection, "crawl", label, watch.rules, watch.targets)
                watches.start(connection, claimed, crawl_id)
                log.info("watch %s started", watch.id, extra={"crawl": crawl_id})
    return searches


async def run_search(runtime: Runtime, watch: Watch) -> None:
    try:
        found = await find_hits(runtime.settings, watch.targets, watch.top)
    except VeracityError as error:
        problem, pause = describe(error), min(watch.every, _RETRY_SECONDS)
        log.warning("watch %s: %s", watch.id, problem)
        await asyncio.to_thread(runtime.corpus.database.apply, watches.postpone, watch, problem, pause)
    else:
        await asyncio.to_thread(_start, runtime, watch, found)


def _start(runtime: Runtime, watch: Watch, found: SearchOutcome) -> None:
    rules = CrawlRules(**watch.rules)
    crawl_id = intake.accept_search(runtime, found.hits, rules, urgent=False, queries=watch.targets)
    with runtime.corpus.database.write() as connection:
        if watches.start(connection, watch, crawl_id, "; ".join(found.problems) or None):
            log.info("watch %s started", watch.id, extra={"crawl": crawl_id})
        elif (crawl := crawls.find(connection, crawl_id)) and crawl.run is None and crawl.state is CrawlState.PAUSED:
            crawls.finish(connection, crawl_id, CrawlState.CANCELLED)
