"""Asks the search and inlink providers."""

import time
from collections.abc import Sequence

from veracity.corpus.archive.entries import LookedUp
from veracity.crawler.fetching.client import service_session
from veracity.crawler.inlinks.lookup import look_up_inlinks
from veracity.crawler.search.merging import SearchOutcome, search
from veracity.workers.options import ServiceSettings
from veracity.workers.schedule.intake import add_entries
from veracity.workers.services.runtime import Runtime


async def find_hits(settings: ServiceSettings, queries: Sequence[str], top: int) -> SearchOutcome:
    async with service_session(settings.fetch) as session:
        return await search(queries, top, settings.search, session)


async def add_inlinks(runtime: Runtime, crawl_id: str, urls: Sequence[str]) -> list[str]:
    """Archive who links to the URLs, which are sent to the providers. Returns a line for each provider that failed."""
    async with service_session(runtime.settings.fetch) as session:
        outcome = await look_up_inlinks(urls, runtime.settings.inlinks, session)
    if outcome.lists:
        add_entries(runtime, crawl_id, [LookedUp(outcome.lists, time.time())], urgent=True)
    return outcome.problems
