"""How long work and its results look in a terminal."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from veracity.corpus.errors import VeracityError
from veracity.io.output import Format, write_rows
from veracity.operations.session import EARLIER_VERSION, REPLACED, Outcome, Reporter
from veracity.terminal.messages import tell

_LINE_EVERY_SECONDS = 15.0


class _Bar(Reporter):
    """A progress bar, or a line now and then where standard error is no terminal."""

    def __init__(self, bar: Progress) -> None:
        self._bar = bar
        self._task = bar.add_task("Starting", total=None)
        self._told_at = time.monotonic()
        self._warned: set[str] = set()

    def stage(self, name: str) -> None:
        self._bar.update(self._task, description=name)

    def progress(self, done: int, total: int) -> None:
        self._bar.update(self._task, completed=done, total=total or None)
        if self._bar.disable and time.monotonic() - self._told_at > _LINE_EVERY_SECONDS:
            self._told_at = time.monotonic()
            tell(f"{self._bar.tasks[0].description}: {done:,} of {total:,}")

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            tell(f"warning: {message}")


@contextmanager
def progress_bar(*, resumes: bool = True) -> Iterator[Reporter]:
    columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    quiet = not sys.stderr.isatty()
    try:
        with Progress(*columns, console=Console(stderr=True), transient=True, disable=quiet) as bar:
            yield _Bar(bar)
    except KeyboardInterrupt:
        tell("Stopped. What was done is kept, and the same command resumes." if resumes else "Stopped.")
        raise


def show_outcomes(outcomes: Sequence[Outcome], form: Format) -> None:
    """Raises if no page was stored, since the crawl then did nothing that was wanted."""
    stored, *dropped = outcomes
    if not stored.urls and not any(other.outcome in (REPLACED, EARLIER_VERSION) for other in dropped):
        cause = next((f"{drop.example}: {drop.detail}" for drop in dropped if drop.detail), "there were no documents")
        raise VeracityError(f"no page was stored; {cause}")
    write_rows(map(asdict, outcomes), form)
