"""Asks the chosen inlink providers side by side, under one time limit."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Protocol

from aiohttp import ClientSession

from veracity.corpus.records import InlinkList
from veracity.crawler.inlinks.dataforseo import DataForSEO
from veracity.crawler.inlinks.options import InlinkOptions, ProviderName
from veracity.crawler.inlinks.wikipedia import Wikipedia
from veracity.crawler.provider_client import Tally


class InlinkProvider(Protocol):
    at_once: int
    """How many look-ups may be in flight."""

    async def look_up(self, url: str) -> InlinkList:
        """Raises `ServiceError` if the answer is unknown. An empty list means that there are no inlinks."""


PROVIDERS: Mapping[ProviderName, Callable[[InlinkOptions, ClientSession], InlinkProvider]] = {
    "wikipedia": Wikipedia,
    "dataforseo": DataForSEO,
}


async def ask_providers(
    urls: Sequence[str], options: InlinkOptions, session: ClientSession
) -> tuple[list[InlinkList], list[str]]:
    """The lists in the order of `urls`, and a line for each provider that failed."""
    tallies = {name: Tally(name, len(urls), "URLs") for name in options.chosen}
    found: dict[tuple[str, str], InlinkList] = {}

    async def work(provider: InlinkProvider, waiting: Iterator[str], tally: Tally) -> None:
        while not tally.hopeless and (url := next(waiting, None)) is not None:
            with tally.attempt():
                found[url, tally.provider] = await provider.look_up(url)

    with suppress(TimeoutError):
        async with asyncio.timeout(options.time_limit), asyncio.TaskGroup() as tasks:
            for name, tally in tallies.items():
                provider, waiting = PROVIDERS[name](options, session), iter(urls)
                for _ in range(provider.at_once):
                    tasks.create_task(work(provider, waiting, tally))

    lists = [found[url, name] for url in urls for name in tallies if (url, name) in found]
    return lists, [problem for tally in tallies.values() if (problem := tally.problem())]
