"""Fetches URLs for code that is not asynchronous. The event loop has its own thread, so the caller may run another."""

from collections import deque
from collections.abc import AsyncIterator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import asynccontextmanager

from anyio.from_thread import start_blocking_portal

from veracity.corpus.archive.entries import Dropped, Response
from veracity.corpus.peeking import peek
from veracity.corpus.urls import url_id
from veracity.crawler.fetching.client import Client
from veracity.crawler.fetching.lone_fetcher import LoneFetcher
from veracity.crawler.links import LinkPolicy
from veracity.crawler.options import CrawlRules
from veracity.settings import Settings


def fetch_in_order(settings: Settings, urls: Iterable[str]) -> Iterator[Response | Dropped]:
    """Several hosts at once, each under its robots.txt and delay."""
    # A host that is down is given up in seconds, but a slow one has its whole time.
    rules = CrawlRules.of(settings.crawl.hurried(), timeout=settings.crawl.timeout)

    def paused_until(host: str) -> float | None:
        until: float | None = peek(settings, "pauses", "SELECT until FROM pauses WHERE host_id = :id", id=url_id(host))
        return until

    @asynccontextmanager
    async def connected() -> AsyncIterator[LoneFetcher]:
        async with Client(settings.fetch) as client:
            yield LoneFetcher(client, settings.fetch, LinkPolicy(rules), paused_until)

    pending: deque[Future[Response | Dropped]] = deque()
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connected()) as fetcher:
        try:
            for url in urls:
                pending.append(portal.start_task_soon(fetcher.fetch, url))
                if len(pending) > settings.fetch.connections:
                    yield pending[0].result()
                    pending.popleft()
            while pending:
                yield pending[0].result()
                pending.popleft()
        finally:
            for future in pending:
                future.cancel()
