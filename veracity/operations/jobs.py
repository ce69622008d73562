"""Work that is handed to the daemon and looked in on later."""

import asyncio
import logging
from collections.abc import Sequence

from corpus.errors import VeracityError, describe
from veracity.operations.search import DEFAULT_TOP
from workers import requests
from workers.lookups import add_inlinks, find_hits
from workers.runtime import Runtime

log = logging.getLogger(__name__)

_lookups: set[asyncio.Task[None]] = set()
"""The event loop keeps only weak references to its tasks."""


class QueueFull(VeracityError):
    """Too much is waiting already. The same request may be accepted later."""


class NoSuchJob(VeracityError):
    pass


class SearchFailed(VeracityError):
    """No search engine answered."""


async def start_search(
    runtime: Runtime, queries: Sequence[str], top: int = DEFAULT_TOP, *, inlinks: bool = True
) -> str:
    """Returns the job's id once the engines have answered. Its pages and inlinks are fetched in the background."""
    found = await find_hits(runtime.settings, queries, top)
    job_id = await asyncio.to_thread(requests.start_search, runtime, found.hits, runtime.settings.crawl)
    if inlinks and found.hits:
        lookup = asyncio.create_task(_look_up(runtime, job_id, [hit.url for hit in found.hits]))
        _lookups.add(lookup)
        lookup.add_done_callback(_lookups.discard)
    return job_id


async def _look_up(runtime: Runtime, job_id: str, urls: Sequence[str]) -> None:
    try:
        problems = await add_inlinks(runtime, job_id, urls)
    except VeracityError as error:
        problems = [describe(error)]
    for problem in problems:
        log.warning(problem, extra={"crawl": job_id})
