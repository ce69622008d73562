"""Asks the chosen inlink providers side by side, under one time limit."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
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


@dataclass(frozen=True, slots=True)
class InlinkOutcome:
    lists: list[InlinkList]
    """One for each URL and provider that answered. A failed look-up has none, since unknown is not zero."""
    problems: list[str]
    """One line for each provider that left any URL unanswered."""


async def look_up_inlinks(urls: Sequence[str], options: InlinkOptions, session: ClientSession) -> InlinkOutcome:
    """Who links to each normalised URL. Put the most important first: the time limit cuts off the last."""
    urls = list(dict.fromkeys(urls))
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
    return InlinkOutcome(lists, [problem for tally in tallies.values() if (problem := tally.problem())])
