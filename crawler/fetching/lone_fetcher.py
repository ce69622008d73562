"""Fetches a few URLs with no frontier and no archive, under the same rules as a crawl."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from veracity.corpus.archive.entries import Dropped, Response, Unchanged
from veracity.corpus.urls import origin_of
from veracity.crawler.fetching.client import Client
from veracity.crawler.fetching.fetcher import Fetcher
from veracity.crawler.links import LinkPolicy
from veracity.crawler.options import FetchOptions
from veracity.crawler.tasks import Task


class LoneFetcher:
    """Keeps robots.txt and each host's delay from one call to the next."""

    def __init__(
        self, client: Client, options: FetchOptions, policy: LinkPolicy, paused_until: Callable[[str], float | None]
    ) -> None:
        """`paused_until` gives the end of a Retry-After that a host has given to a crawl."""
        self._paused_until = paused_until
        self._fetcher = Fetcher(client)
        self._policy = policy
        self._slots = asyncio.Semaphore(options.connections)
        self._busy: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def fetch(self, url: str) -> Response | Dropped:
        task = Task(url)
        while True:
            name = origin_of(task.url).partition("://")[2]
            host = self._busy[name]
            await host.acquire()
            rest = self._policy.rules.delay
            try:
                async with self._slots:
                    if (left := (await asyncio.to_thread(self._paused_until, name) or 0.0) - time.time()) > 0:
                        self._fetcher.keep_pause(task.url, left)
                    step = await self._fetcher.step(task, self._policy)
                rest = step.rest
            finally:
                asyncio.get_running_loop().call_later(rest, host.release)
            if not isinstance(step.outcome, Task):
                break
            task = step.outcome
            await asyncio.sleep(step.wait)
        assert not isinstance(step.outcome, Unchanged)
        limit = self._policy.rules.max_bytes
        return step.outcome if isinstance(step.outcome, Dropped) else replace(step.outcome, limit=limit)
