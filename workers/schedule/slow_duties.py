"""The scheduler's slow duties: watches, webhooks and the end of submitted crawls.

They have a thread of their own, so a slow engine or receiver holds up nothing else. They need no leader, since the
database gives each piece of work to one scheduler. They rest unless a daemon runs: `ingest` must not reach the network.
"""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from veracity.corpus.errors import describe
from veracity.crawler.fetching.client import Client
from veracity.workers.schedule import conclusion, watches, webhooks
from veracity.workers.services import locks
from veracity.workers.services.runtime import UNAVAILABLE, Runtime

T = TypeVar("T")

_WEBHOOKS_AT_ONCE = 32
_WATCHES_AT_ONCE = 4
_PAUSE_AFTER_ERROR = 2.0

log = logging.getLogger(__name__)


def start_slow_duties(runtime: Runtime) -> None:
    threading.Thread(target=lambda: asyncio.run(_perform(runtime)), daemon=True).start()


async def _perform(runtime: Runtime) -> None:
    async def repeat(duty: Callable[[], Awaitable[None]], every: float) -> None:
        while True:
            await _surviving(partial(while_serving, duty))
            await asyncio.sleep(every)

    async def while_serving(duty: Callable[[], Awaitable[None]]) -> None:
        if locks.is_held(runtime.settings.home, locks.SERVING):
            await duty()

    # Each name look-up that hangs keeps a thread.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2 * _WEBHOOKS_AT_ONCE))
    async with Client(runtime.settings.fetch) as client:
        deliver, search = partial(webhooks.deliver, runtime, client), partial(watches.run_search, runtime)
        await asyncio.gather(
            repeat(partial(asyncio.to_thread, conclusion.conclude_ended, runtime), 0.1),
            repeat(partial(asyncio.to_thread, conclusion.forget_old, runtime), 600),
            repeat(_side_by_side(partial(webhooks.claim_due, runtime), deliver, _WEBHOOKS_AT_ONCE), 0.2),
            repeat(_side_by_side(partial(watches.claim_due, runtime), search, _WATCHES_AT_ONCE), 0.5),
        )


def _side_by_side(
    claim: Callable[[int], Sequence[T]], perform: Callable[[T], Awaitable[None]], at_once: int
) -> Callable[[], Awaitable[None]]:
    """A duty that claims as much work as there is room for, and begins it without waiting for its end."""
    running: set[asyncio.Task[None]] = set()

    async def begin() -> None:
        for work in await asyncio.to_thread(claim, at_once - len(running)):
            task = asyncio.create_task(_surviving(partial(perform, work)))
            running.add(task)
            task.add_done_callback(running.discard)

    return begin


async def _surviving(work: Callable[[], Awaitable[None]]) -> None:
    try:
        await work()
    except Exception as error:
        log.error("will try again: %s", describe(error), exc_info=not isinstance(error, UNAVAILABLE))
        await asyncio.sleep(_PAUSE_AFTER_ERROR)
