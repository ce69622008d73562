"""Scores one page at a time for a server, off its event loop and with no queue in between."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Self

from veracity.corpus.archive.entries import Captured, Drop, Dropped
from veracity.corpus.model_store import last_choice
from veracity.corpus.page_fields import Page
from veracity.corpus.upkeep.blocks import Blocklist
from veracity.crawler.alone import LoneFetcher
from veracity.crawler.client import Client
from veracity.crawler.links import LinkPolicy
from veracity.crawler.options import CrawlRules
from veracity.io.documents import Input
from veracity.operations.gathering.items import Item
from veracity.operations.gathering.jobs import QueueFull
from veracity.operations.score import score_inputs
from veracity.workers.model_choice import SHIPPED, current_assessor
from veracity.workers.preload import warm_up
from veracity.workers.schedule.intake import short_waits
from veracity.workers.services.runtime import Runtime

MAX_WAITING = 256


class Scorer:
    """Use as an asynchronous context manager."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._settings = runtime, runtime.settings
        self._client = Client(runtime.settings.fetch)
        self._rules = CrawlRules.of(self._settings.crawl, **short_waits(self._settings.crawl))
        self._fetcher: tuple[Blocklist, LoneFetcher] | None = None
        # More threads would only share the interpreter, and the PDF library allows just one.
        self._thread = ThreadPoolExecutor(1, "score")
        self._waiting: Counter[str] = Counter()

    async def __aenter__(self) -> Self:
        warm_up(current_assessor(self._settings))
        return self

    async def __aexit__(self, *_: object) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        await self._client.__aexit__()

    async def score(self, item: Item) -> Page:
        """A page that could not be read has an `error`, as with the command, and a `code` that names its kind."""
        if (given := item.supplied()) is None:
            with self._in_line("fetched"):
                given = Input(await self._fetch(item.address()))
        with self._in_line("scored"):
            page = await asyncio.get_running_loop().run_in_executor(self._thread, self._judge, given)
        if page.get("error"):
            page["code"] = given.entry.reason if isinstance(given.entry, Dropped) else Drop.UNREADABLE
        return page if item.id is None else page | {"id": item.id}

    @contextmanager
    def _in_line(self, step: str) -> Iterator[None]:
        """Each step has its own line, so that slow hosts cannot keep supplied pages out."""
        if self._waiting[step] >= MAX_WAITING:
            raise QueueFull(f"{MAX_WAITING} pages are waiting to be {step}")
        self._waiting[step] += 1
        try:
            yield
        finally:
            self._waiting[step] -= 1

    def _judge(self, given: Input) -> Page:
        # Through the open connection: left to find the model itself, `current_assessor` would open another.
        with self._runtime.corpus.database.read() as connection:
            model = self._settings.scoring.model or last_choice(connection).model_id or SHIPPED
        return score_inputs(current_assessor(self._settings, model), [given])[0]

    async def _fetch(self, url: str) -> Captured | Dropped:
        blocklist = await asyncio.to_thread(self._blocklist)
        if self._fetcher is None or self._fetcher[0] != blocklist:
            policy = LinkPolicy(self._rules, blocklist=blocklist)
            self._fetcher = blocklist, LoneFetcher(self._client, self._settings.fetch, policy)
        return await self._fetcher[1].fetch(url)

    def _blocklist(self) -> Blocklist:
        with self._runtime.corpus.database.read() as connection:
            return Blocklist.load(connection)
