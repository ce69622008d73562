"""Scores one page at a time for a server, off its event loop and with no queue in between."""

import asyncio
import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, contextmanager
from operator import attrgetter

from veracity.corpus.archive.entries import Dropped, Response
from veracity.corpus.ledgers import pauses
from veracity.corpus.ledgers.blocks import Blocklist
from veracity.corpus.model_store import last_choice
from veracity.corpus.page_fields import Page
from veracity.crawler.fetching.client import Client
from veracity.crawler.fetching.lone_fetcher import LoneFetcher
from veracity.crawler.links import LinkPolicy
from veracity.crawler.options import CrawlRules
from veracity.io.documents import Input
from veracity.operations.gathering.items import Item
from veracity.operations.gathering.submitting import QueueFull
from veracity.operations.score import result_of
from veracity.workers.assessing.model_choice import SHIPPED, choose_assessor
from veracity.workers.assessing.pool import Pool
from veracity.workers.assessing.steps import to_show
from veracity.workers.options import WorkerOptions
from veracity.workers.services.runtime import Runtime

MAX_WAITING = 256


def pages_at_once(options: WorkerOptions) -> int:
    """Two or more, so that one slow page holds up no other caller."""
    return max(options.processes, 2)


class Scorer(AbstractAsyncContextManager["Scorer"]):
    def __init__(self, runtime: Runtime, pool: Pool) -> None:
        self._runtime, self._settings = runtime, runtime.settings
        self._client = Client(runtime.settings.fetch)
        self._rules = CrawlRules.of(self._settings.crawl.hurried())
        self._fetcher: tuple[Blocklist, LoneFetcher] | None = None
        self._pool = pool
        self._threads = ThreadPoolExecutor(pages_at_once(self._settings.workers), "score")
        self._waiting: Counter[str] = Counter()

    async def __aexit__(self, *_: object) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._pool.close()
        await self._client.__aexit__()

    async def score(self, item: Item) -> Page:
        """A page that could not be read has an `error`, and a `code` for its kind. Cancelling this stops the work."""
        if (given := item.supplied()) is None:
            with self._in_line("fetched"):
                given = Input(await self._fetch(item.address()))
        left = threading.Event()
        try:
            with self._in_line("scored"):
                result = await asyncio.get_running_loop().run_in_executor(self._threads, self._judge, given, left)
        finally:
            left.set()
        page = result_of(given, result) | ({"code": result.reason} if isinstance(result, Dropped) else {})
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

    def _judge(self, given: Input, left: threading.Event) -> Page | Dropped:
        def attend() -> None:
            if left.is_set():
                raise CancelledError

        # Through the open connection: left to find the model itself, `choose_assessor` would open another.
        model = self._settings.scoring.model or self._runtime.corpus.database.ask(last_choice).model_id or SHIPPED
        choice, limits = choose_assessor(self._settings, model), self._settings.workers
        ((_, result),) = self._pool.assess(choice, limits, to_show, [given], attrgetter("entry"), attend=attend)
        return result

    async def _fetch(self, url: str) -> Response | Dropped:
        blocklist = await asyncio.to_thread(self._runtime.corpus.database.ask, Blocklist.load)
        if self._fetcher is None or self._fetcher[0] != blocklist:
            policy = LinkPolicy(self._rules, blocklist=blocklist)
            self._fetcher = blocklist, LoneFetcher(self._client, self._settings.fetch, policy, self._paused_until)
        return await self._fetcher[1].fetch(url)

    def _paused_until(self, host: str) -> float | None:
        return self._runtime.corpus.database.ask(pauses.of_hosts, [host]).get(host)
