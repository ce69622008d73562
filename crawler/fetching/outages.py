"""Hosts that are down or throttling us. Their URLs wait together instead of failing one by one."""

import time
from collections import OrderedDict
from dataclasses import dataclass

from veracity.corpus.archive.entries import Drop

_LONGEST_BACKOFF = 60.0
_FORGET_AFTER = 120.0
_MAX_HOSTS = 10_000


@dataclass(frozen=True, slots=True)
class Outage:
    reason: Drop
    detail: str
    since: float
    retry_at: float
    failures: int
    hopeless: bool
    """The host has never answered, so the address is more likely wrong than the host away."""

    def is_worth_waiting(self, patience: float) -> bool:
        return self.retry_at - self.since <= (min(patience, 5.0) if self.hopeless else patience)


class Outages:
    def __init__(self) -> None:
        self._by_origin: OrderedDict[str, Outage] = OrderedDict()

    def ongoing(self, origin: str) -> Outage | None:
        outage = self._by_origin.get(origin)
        return outage if outage and time.monotonic() < outage.retry_at else None

    def note(self, origin: str, reason: Drop, detail: str, wait: float | None = None, hopeless: bool = False) -> Outage:
        now = time.monotonic()
        earlier = self._by_origin.pop(origin, None)
        since, failures = now, 0
        if earlier and now < earlier.retry_at + _FORGET_AFTER:
            since, failures = earlier.since, earlier.failures
        wait = max(wait, 1.0) if wait is not None else min(2.0 ** min(failures, 10), _LONGEST_BACKOFF)
        outage = self._by_origin[origin] = Outage(reason, detail, since, now + wait, failures + 1, hopeless)
        if len(self._by_origin) > _MAX_HOSTS:
            self._by_origin.popitem(last=False)
        return outage

    def end(self, origin: str) -> None:
        self._by_origin.pop(origin, None)
