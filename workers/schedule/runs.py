"""Keeps the frontier in step with the database: builds each running crawl's run, and ends crawls that are done."""

import logging
import time
from typing import Any

from veracity.corpus.archive.entries import Drop
from veracity.corpus.ledgers import crawls, segments
from veracity.corpus.ledgers.crawls import Crawl, CrawlState
from veracity.corpus.ledgers.segments import SegmentState
from veracity.corpus.packing import unpack
from veracity.corpus.submitted import items
from veracity.crawler.frontier import RunState
from veracity.crawler.links import is_sitemap
from veracity.crawler.options import CrawlRules
from veracity.crawler.tasks import offer
from veracity.workers.services.heartbeat import BEAT_SECONDS
from veracity.workers.services.runtime import Runtime

# By then each crawler has found that Redis has forgotten it, and has dropped its requests.
_SETTLING_SECONDS = 2 * BEAT_SECONDS

log = logging.getLogger(__name__)


class Runs:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._database = runtime.corpus.database
        self._frontier = runtime.frontier
        self._build_at: dict[Crawl, float] = {}
        self._settled_at = 0.0

    def tend(self) -> None:
        # Read first, so that a run made in between cannot look abandoned.
        existing = self._frontier.runs()
        running = self._database.ask(crawls.in_state, CrawlState.RUNNING)
        for run in existing - {crawl.run for crawl in running}:
            self._frontier.close_run(run)
        self._build_at = {crawl: self._build_at[crawl] for crawl in running if crawl in self._build_at}
        if not running:
            return
        # A Redis that restarted from a snapshot has the keys, but not their latest state.
        about: Any = self._runtime.redis.info("server")
        server = str(about.get("run_id", ""))
        for crawl in running:
            state = self._frontier.state(crawl.run)
            if state is None or state.server != server:
                self._build(crawl, server)
            elif state.outstanding <= 0:
                self._finish_if_done(crawl, state)

    def _build(self, crawl: Crawl, server: str) -> None:
        with self._database.read() as connection:
            rules = CrawlRules(**crawls.rules_of(connection, crawl.id))
            unstored = segments.count_of(connection, crawl.id, SegmentState.QUEUED)
        if crawl.run:
            self._frontier.close_run(crawl.run)
        # Pages on their way in would be fetched twice.
        if not self._hosts_have_rested(crawl, rules.delay) or (crawl.run and unstored):
            return
        del self._build_at[crawl]
        if crawl.run:
            log.info("rebuilding the frontier", extra={"crawl": crawl.id})

        run = self._frontier.open_run(crawl.id, rules)
        with self._database.read() as connection:
            self._frontier.remember(run, crawls.visited(connection, crawl.id))
            seeds = (offer(url, 0, is_sitemap(url)) for url in crawls.seeds_of(connection, crawl.id))
            refused = self._frontier.add(run, seeds, seeds=True)
        # A worker commits its links and then reads the run; we set the run and then read the links. One sees the other.
        with self._database.write() as connection:
            crawls.set_run(connection, crawl.id, run)
            crawls.add_tallies(connection, crawl.id, "urls", {} if crawl.run else refused)
        with self._database.read() as connection:
            for links in segments.links_of(connection, crawl.id):
                self._frontier.add(run, unpack(links))
        self._frontier.mark_built(run, server)

    def _hosts_have_rested(self, crawl: Crawl, delay: float) -> bool:
        """With a run, Redis may have lost when each host was last asked. A crawl that begins just then waits too."""
        now = time.monotonic()
        if crawl not in self._build_at:
            if crawl.run:
                self._settled_at = now + _SETTLING_SECONDS
            self._build_at[crawl] = self._settled_at + delay if now < self._settled_at else now
        return now >= self._build_at[crawl]

    def _finish_if_done(self, crawl: Crawl, state: RunState) -> None:
        with self._database.read() as connection:
            waiting = segments.entries_waiting(connection, crawl.id) or items.waiting_parcels(connection, crawl.id)
            if waiting or crawls.find(connection, crawl.id) != crawl:
                return
        # The last segment may have given new links since the frontier was found empty.
        if self._frontier.state(crawl.run) != state:
            return
        with self._database.write() as connection:
            if crawls.finish(connection, crawl.id):
                crawls.add_tallies(connection, crawl.id, "urls", {Drop.MAX_PAGES: state.spare})
        log.info("%s finished", crawl.kind, extra={"crawl": crawl.id})
