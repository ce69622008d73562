"""Hands work to the services. A crawl is accepted once the database has it, whether or not they are running."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from redis import RedisError
from sqlalchemy import Connection

from veracity.corpus.archive.entries import Entry, Response, Searched
from veracity.corpus.archive.segment_writer import SegmentWriter
from veracity.corpus.ledgers import crawls, segments
from veracity.corpus.ledgers.crawls import Crawl, CrawlState
from veracity.corpus.records import SearchHit
from veracity.crawler.options import CrawlOptions, CrawlRules
from veracity.workers.services.runtime import Runtime


@dataclass(frozen=True, slots=True)
class Progress:
    crawl: Crawl
    stored: int
    dropped: int
    waiting: int
    """URLs in the frontier and entries in unstored segments."""

    @property
    def finished(self) -> bool:
        return self.crawl.state is CrawlState.DONE and not self.waiting

    def as_row(self) -> dict[str, str | int]:
        about = {"id": self.crawl.id, "kind": self.crawl.kind, "label": self.crawl.label, "state": self.crawl.state}
        return about | {"stored": self.stored, "dropped": self.dropped, "waiting": self.waiting}


def accept(runtime: Runtime, kind: str, label: str, rules: CrawlRules, seeds: Sequence[str] = ()) -> tuple[str, bool]:
    """Record a crawl, to be begun by `crawls.start`. Returns its id, and whether it resumes an unfinished one."""
    with runtime.corpus.database.write() as connection:
        return crawls.accept(connection, kind, label, rules.model_dump(mode="json"), list(dict.fromkeys(seeds)))


def add_entries(runtime: Runtime, crawl_id: str, entries: Iterable[Entry | Response], urgent: bool) -> None:
    """Archive entries that need no fetch, and queue them. If `entries` raises, those before the error are kept."""
    segment = SegmentWriter(crawl_id)
    try:
        for entry in entries:
            segment.add(entry)
            if segment.is_full:
                full, segment = segment, SegmentWriter(crawl_id)
                runtime.submit(full, urgent)
    finally:
        if segment.entries:
            runtime.submit(segment, urgent)


def accept_search(
    runtime: Runtime, hits: Sequence[SearchHit], options: CrawlOptions, urgent: bool = True, queries: Sequence[str] = ()
) -> str:
    """Archive a search's hits, to be fetched after `crawls.start`. `queries` name a search that may have no hits."""
    rules = CrawlRules.of(options.hurried() if urgent else options, depth=0, max_pages=None, urgent=urgent)
    label = "; ".join(dict.fromkeys(queries or (hit.query for hit in hits)))
    crawl_id, _ = accept(runtime, "search", label, rules, [hit.url for hit in hits])
    add_entries(runtime, crawl_id, [Searched(hits, time.time())], urgent)
    return crawl_id


def progress_of(runtime: Runtime, crawl_id: str) -> Progress:
    with runtime.corpus.database.read() as connection:
        crawl = crawls.get(connection, crawl_id)
        outcomes = crawls.tally(connection, "urls", crawl_id)
        waiting = urls_waiting(runtime, connection, crawl)
    stored = outcomes.pop(crawls.STORED, 0)
    return Progress(crawl, stored, outcomes.total(), waiting)


def urls_waiting(runtime: Runtime, connection: Connection, crawl: Crawl) -> int:
    waiting = segments.entries_waiting(connection, crawl.id)
    if crawl.state is CrawlState.RUNNING:
        with suppress(RedisError):
            state = runtime.frontier.state(crawl.run)
            waiting += state.outstanding if state else 0
    return waiting


def label_of(things: Sequence[str]) -> str:
    return f"{things[0]} and {len(things) - 1:,} more" if len(things) > 1 else things[0]
