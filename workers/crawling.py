"""The crawler process: joins the crawl loop to the queues, the archive and the database."""

import asyncio
import logging
import os
import shutil
import signal
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor

from veracity.corpus.archive.segment_writer import SegmentWriter
from veracity.corpus.ledgers import pauses
from veracity.corpus.pages.versions import Version, versions_of
from veracity.crawler.fetching.client import Client
from veracity.crawler.fetching.fetcher import Fetcher
from veracity.crawler.links import LinkPolicy
from veracity.crawler.loop import CrawlLoop, Intake
from veracity.workers.jobs.policies import Policies
from veracity.workers.services.heartbeat import Heartbeat
from veracity.workers.services.runtime import Runtime, patiently

_INTAKE_SECONDS = 0.25
_ROUND_SECONDS = 60.0

log = logging.getLogger(__name__)


class _Surroundings:
    def __init__(self, runtime: Runtime, heartbeat: Heartbeat) -> None:
        self._runtime, self._heartbeat = runtime, heartbeat
        self._policies = Policies(runtime.corpus.database)
        self._intake, self._intake_at = Intake.ALL, -_INTAKE_SECONDS

    def crawl_of(self, run: str) -> tuple[str, LinkPolicy] | None:
        crawl_id = self._runtime.frontier.crawl_of(run)
        return (crawl_id, self._policies.of(crawl_id)) if crawl_id else None

    def versions(self, urls: Iterable[str]) -> Mapping[str, Version]:
        return self._runtime.corpus.database.ask(versions_of, urls)

    def pauses(self, hosts: Iterable[str]) -> Mapping[str, float]:
        return self._runtime.corpus.database.ask(pauses.of_hosts, hosts)

    def record_pauses(self, until: Mapping[str, float]) -> None:
        patiently(lambda: self._runtime.corpus.database.apply(pauses.record, until), self._heartbeat.expect_progress)

    def intake(self) -> Intake:
        self._heartbeat.expect_progress(_ROUND_SECONDS)
        if time.monotonic() - self._intake_at >= _INTAKE_SECONDS:
            self._intake, self._intake_at = self._measure_intake(), time.monotonic()
        return self._intake

    def submit(self, segment: SegmentWriter, urgent: bool) -> None:
        patiently(lambda: self._runtime.submit(segment, urgent), self._heartbeat.expect_progress)

    def _measure_intake(self) -> Intake:
        settings = self._runtime.settings
        if shutil.disk_usage(settings.home).free < settings.workers.min_free_mb * 2**20:
            if self._intake is not Intake.NOTHING:
                log.warning("crawling is paused: less than %d MB is free on disk", settings.workers.min_free_mb)
            return Intake.NOTHING
        return Intake.ALL if self._runtime.queues.bulk.count < settings.workers.backlog else Intake.URGENT


def run_crawler(runtime: Runtime, heartbeat: Heartbeat) -> None:
    options = runtime.settings.fetch
    heartbeat.start()

    def start_afresh() -> None:
        """Its hosts are no longer its own. Its successor reads robots.txt anew, and so restores each Crawl-delay."""
        log.info("Redis has forgotten this crawler, so it is replaced")
        os._exit(0)

    heartbeat.when_forgotten = start_afresh

    async def crawl() -> None:
        stop = asyncio.Event()
        running = asyncio.get_running_loop()
        running.add_signal_handler(signal.SIGTERM, stop.set)
        # Name look-ups block a thread each, and must not keep the loop's own calls waiting.
        running.set_default_executor(ThreadPoolExecutor(options.connections + 4))
        async with Client(options) as client:
            around = _Surroundings(runtime, heartbeat)
            await CrawlLoop(heartbeat.name, runtime.frontier, Fetcher(client), around, options.connections).run(stop)

    asyncio.run(crawl())
