"""A running count on standard error, for work whose length is not known."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from typing import TypeVar

from veracity.io.destination import Destination

T = TypeVar("T")

_REDRAW_SECONDS = 0.2
_CLEAR_LINE = "\r\x1b[K"


class Counter(AbstractContextManager["Counter"]):
    """Shown on a terminal only, and not if the results go there too. It starts no thread, as the caller may fork."""

    def __init__(self, doing: str, to: Destination) -> None:
        self.count = 0
        self._doing = doing
        self._is_shown = sys.stderr.isatty() and not (to.path is None and sys.stdout.isatty() and to.form != "table")
        self._is_drawn = False

    def __exit__(self, *_: object) -> None:
        self._clear()

    def over(self, items: Iterable[T]) -> Iterator[T]:
        started = drawn_at = time.monotonic()
        for self.count, item in enumerate(items, 1):
            if self._is_shown and (now := time.monotonic()) - drawn_at > _REDRAW_SECONDS:
                line = f"{self._doing}: {self.count:,} ({self.count / (now - started):,.0f} a second)"
                # The cursor goes back to the margin, so a table on the same terminal writes over the count.
                print(f"{_CLEAR_LINE}{line}\r", end="", file=sys.stderr, flush=True)
                self._is_drawn, drawn_at = True, now
            yield item
        self._clear()

    def _clear(self) -> None:
        if self._is_drawn:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
            self._is_drawn = False
