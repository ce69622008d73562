"""When each outside service may be asked next."""

import asyncio
import time
from collections import defaultdict, deque
from dataclasses import dataclass

MINUTE = 61.0
"""A little long, since one request takes longer to arrive than another."""
LONGEST_WAIT = 10.0
"""Someone is waiting for the answer, so a service that asks for a longer pause counts as unavailable."""
LONGEST_PAUSE = 3600.0
"""However long a service asks to be left alone, it is tried again after this many seconds."""

# By address, on the monotonic clock. They outlive a search, since a daemon's searches share one quota.
_starts: defaultdict[str, deque[float]] = defaultdict(deque)
_paused_until: defaultdict[str, float] = defaultdict(float)


class TooLongAWait(Exception):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"rate limit reached; the next request is allowed in {seconds:.0f} s")


@dataclass(frozen=True, slots=True)
class Pace:
    """No more than `requests` start in any span of `seconds`."""

    seconds: float = 0.0
    requests: int = 1
    patience: float = LONGEST_WAIT
    """A request fails if the next turn is further off than this."""

    async def take_turn(self, url: str) -> None:
        starts = _starts[url]
        while (turn := max(_paused_until[url], self._free_at(starts))) > (now := time.monotonic()):
            if turn - now > self.patience:
                raise TooLongAWait(turn - now)
            await asyncio.sleep(turn - now)
        starts.append(now)
        while len(starts) > self.requests:
            starts.popleft()

    def _free_at(self, starts: deque[float]) -> float:
        return starts[-self.requests] + self.seconds if len(starts) >= self.requests else 0.0


def quota(requests_a_minute: int, patience: float = MINUTE) -> Pace:
    """The quota may be spent at once, so that a short list never waits."""
    return Pace(MINUTE, requests_a_minute, patience)


def pause(url: str, seconds: float) -> None:
    _paused_until[url] = max(_paused_until[url], time.monotonic() + min(seconds, LONGEST_PAUSE))
