"""Waiting for work that the services do."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from corpus import crawls, generations, segments
from corpus.crawls import CrawlState
from corpus.errors import VeracityError
from veracity.settings import Settings
from workers import requests
from workers.requests import Progress
from workers.runtime import UNAVAILABLE, Runtime
from workers.services import LogLine, Services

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
    def attending(self, crawl_id: str) -> Iterator[None]:
        """If the block is interrupted, the crawl pauses until the same request is made again."""
        try:
            yield
        except BaseException:
            with suppress(*UNAVAILABLE), self.runtime.corpus.database.write() as connection:
                crawls.pause(connection, crawl_id)
            raise

    def look_in(self, crawl_id: str) -> Progress:
        self.services.keep_up()
        progress = requests.progress_of(self.runtime, crawl_id)
        done = progress.stored + progress.dropped
        self.reporter.progress(done, done + progress.waiting)
        return progress

    def wait_for_pages(self, crawl_id: str, patience: float = float("inf")) -> None:
        """Wait until the crawl is done. If no URL is settled for `patience` seconds, the rest are given up."""
        settled, settled_at = 0, time.monotonic()
        while not (progress := self.look_in(crawl_id)).finished:
            if progress.crawl.state is CrawlState.CANCELLED:
                raise VeracityError("the job was cancelled")
            if progress.crawl.state is CrawlState.PAUSED:
                requests.start(self.runtime, crawl_id)  # someone who made the same request has left
            if progress.stored + progress.dropped > settled:
                settled, settled_at = progress.stored + progress.dropped, time.monotonic()
            elif time.monotonic() - settled_at > patience:
                with self.runtime.corpus.database.write() as connection:
                    crawls.finish(connection, crawl_id)
            time.sleep(_POLL_SECONDS)

    def wait_for_segments(self) -> None:
        """Wait until the segments that are unfinished now, whoever made them, are stored."""
        database = self.runtime.corpus.database
        with database.read() as connection:
            awaited = left = set(segments.unfinished(connection))
        while left:
            self.services.keep_up()
            self.reporter.progress(len(awaited) - len(left), len(awaited))
            time.sleep(_POLL_SECONDS + len(left) / 10_000)
            with database.read() as connection:
                left = awaited.intersection(segments.unfinished(connection))

    def wait_for_facts(self) -> None:
        """Wait for a generation that covers every page stored so far."""
        self.reporter.stage("Reconciling")
        database = self.runtime.corpus.database
        revision = generations.ask_for_fresh(database)
        while True:
            self.services.keep_up()
            with database.read() as connection:
                state = generations.freshness(connection)
            if state.covered >= revision:
                return
            if state.wanted < revision:
                raise VeracityError("the pages are stored, but reconciling them failed; see the services' log")
            time.sleep(_POLL_SECONDS)

    def outcomes(self, crawl_id: str) -> list[Outcome]:
        with self.runtime.corpus.database.read() as connection:
            counts = crawls.tally(connection, "urls", crawl_id)
            for name, error in segments.failures(connection, crawl_id).items():
                self.reporter.warn(f"segment {name} was set aside: {error}")
            stored = Outcome(crawls.STORED, counts.pop(crawls.STORED, 0))
            return [stored] + [
                Outcome(reason, count, *(crawls.first_drop(connection, crawl_id, reason) or ()))
                for reason, count in counts.most_common()
            ]


@contextmanager
def open_session(settings: Settings, reporter: Reporter, *, fetching: bool) -> Iterator[Session]:
    """Without `fetching`, no crawler is started, so nothing reaches the network."""

    def pass_on(line: LogLine) -> None:
        if line["level"] != "info":
            reporter.warn(line["message"])

    with Runtime.open(settings) as runtime, Services(settings, fetching=fetching, on_log=pass_on) as services:
        yield Session(runtime, services, reporter)
