"""Waiting for work that the services do."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from sqlalchemy import Connection

from veracity.corpus.errors import VeracityError
from veracity.corpus.facts import generations
from veracity.corpus.ledgers import crawls, segments
from veracity.corpus.ledgers.crawls import CrawlState
from veracity.settings import Settings
from veracity.workers.schedule import intake
from veracity.workers.schedule.intake import Progress
from veracity.workers.services.launcher import LogLine, Services
from veracity.workers.services.runtime import UNAVAILABLE, Runtime, patiently

T = TypeVar("T")

LONGEST_OUTAGE = 600.0
"""Seconds that a waiting command gives a database that is away."""
REPLACED, EARLIER_VERSION = "replaced", "earlier_version"
"""Outcomes of an ingest that, like `stored`, keep the document."""
_POLL_SECONDS = 0.1


class Reporter:
    """Hears how the work is going. This one keeps quiet."""

    def stage(self, name: str) -> None:
        pass

    def progress(self, done: int, total: int) -> None:
        pass

    def warn(self, message: str) -> None:
        pass


@dataclass(frozen=True, slots=True)
class Outcome:
    """How many of a crawl's URLs were stored, or were not for one reason."""

    outcome: str
    urls: int
    example: str | None = None
    detail: str | None = None


@dataclass(frozen=True)
class Session:
    runtime: Runtime
    services: Services
    reporter: Reporter

    @contextmanager
    def attending(self, crawl_id: str, *, resumable: bool = True) -> Iterator[None]:
        """If the block is interrupted, the crawl pauses until it is asked for again, or ends if it cannot be."""
        try:
            yield
        except BaseException:
            with suppress(*UNAVAILABLE):
                if resumable:
                    self.runtime.corpus.database.apply(crawls.pause, crawl_id)
                else:
                    self.runtime.corpus.database.apply(crawls.finish, crawl_id, CrawlState.CANCELLED)
            raise

    def see_through(self, crawl_id: str, inlinks_of: Sequence[str] = (), patience: float = float("inf")) -> None:
        """Start a crawl and wait for its pages. Meanwhile `inlinks_of` are sent to the inlink providers."""
        with self.attending(crawl_id):
            self.runtime.corpus.database.apply(crawls.start, crawl_id)
            if inlinks_of:
                from veracity.workers.schedule.lookups import add_inlinks

                for problem in asyncio.run(add_inlinks(self.runtime, crawl_id, inlinks_of)):
                    self.reporter.warn(problem)
            self.wait_for_pages(crawl_id, patience)

    def look_in(self, crawl_id: str) -> Progress:
        progress = self._patiently(lambda: intake.progress_of(self.runtime, crawl_id))
        done = progress.stored + progress.dropped
        self.reporter.progress(done, done + progress.waiting)
        return progress

    def wait_for_pages(self, crawl_id: str, patience: float = float("inf")) -> None:
        """Wait until the crawl is done. If no URL is settled for `patience` seconds, the rest are given up."""
        database, settled, idle = self.runtime.corpus.database, 0, 0.0
        while not (progress := self.look_in(crawl_id)).finished:
            if progress.crawl.state is CrawlState.CANCELLED:
                raise VeracityError("the job was cancelled")
            if progress.crawl.state is CrawlState.PAUSED:
                # Someone who asked for the same crawl has left.
                self._patiently(lambda: database.apply(crawls.start, crawl_id))
            if progress.stored + progress.dropped > settled:
                settled, idle = progress.stored + progress.dropped, 0.0
            elif idle > patience:
                self._patiently(lambda: database.apply(crawls.finish, crawl_id))
            time.sleep(_POLL_SECONDS)
            idle += _POLL_SECONDS  # not by the clock, which would count an outage

    def wait_for_segments(self) -> None:
        """Wait until the segments that are unfinished now, whoever made them, are stored."""
        awaited = left = set(self._read(segments.unfinished))
        while left:
            self.reporter.progress(len(awaited) - len(left), len(awaited))
            time.sleep(_POLL_SECONDS + len(left) / 10_000)
            left = awaited.intersection(self._read(segments.unfinished))

    def wait_for_facts(self) -> None:
        """Wait for a generation that covers every page stored so far."""
        self.reporter.stage("Reconciling")
        revision = self._patiently(lambda: generations.ask_for_fresh(self.runtime.corpus.database))
        while (state := self._read(generations.freshness)).covered < revision:
            if state.wanted < revision:
                raise VeracityError("the pages are stored, but reconciling them failed; see the services' log")
            time.sleep(_POLL_SECONDS)

    def outcomes(self, crawl_id: str) -> list[Outcome]:
        def read(connection: Connection) -> list[Outcome]:
            counts = crawls.tally(connection, "urls", crawl_id)
            for name, error in segments.failures(connection, crawl_id).items():
                self.reporter.warn(f"segment {name} was set aside: {error}")
            stored = Outcome(crawls.STORED, counts.pop(crawls.STORED, 0))
            return [stored] + [
                Outcome(reason, count, *(crawls.first_drop(connection, crawl_id, reason) or ()))
                for reason, count in counts.most_common()
            ]

        return self._read(read)

    def _read(self, query: Callable[[Connection], T]) -> T:
        return self._patiently(lambda: self.runtime.corpus.database.ask(query))

    def _patiently(self, work: Callable[[], T]) -> T:
        return patiently(work, self.services.keep_up, self.reporter.warn, LONGEST_OUTAGE)


@contextmanager
def open_session(settings: Settings, reporter: Reporter, *, fetching: bool) -> Iterator[Session]:
    """Without `fetching`, no crawler is started, so nothing reaches the network."""

    def pass_on(line: LogLine) -> None:
        if line["level"] != "info":
            reporter.warn(line["message"])

    with (
        Runtime.open(settings) as runtime,
        Services(settings, fetching=fetching, on_log=pass_on, passing=True) as services,
    ):
        yield Session(runtime, services, reporter)
