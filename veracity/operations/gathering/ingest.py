"""Adds documents that the user already has. Nothing is fetched."""

import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from veracity.corpus.archive.entries import Captured, Dropped, Given, Response, Unchanged, size_of
from veracity.corpus.database import Database
from veracity.corpus.media import MAX_DOCUMENT_BYTES
from veracity.corpus.pages.versions import Version, versions_of
from veracity.corpus.urls import url_id
from veracity.crawler.options import CrawlRules
from veracity.io.documents import list_files, read_file
from veracity.operations.session import Outcome, Reporter, Session, open_session
from veracity.scoring.groups import in_groups
from veracity.settings import Settings
from veracity.workers.schedule import intake

INGEST = "ingest"
INGEST_RULES = CrawlRules(depth=0, delay=0, max_bytes=MAX_DOCUMENT_BYTES)

_LOOK_IN_SECONDS = 0.2


def ingest(settings: Settings, paths: Sequence[Path], reporter: Reporter) -> list[Outcome]:
    """Returns once the pages are scored and reconciled."""
    files = list_files(paths, reporter.warn)
    with open_session(settings, reporter, fetching=False) as session:
        label = intake.label_of([str(path.resolve()) for path in paths])
        crawl_id, resumed = intake.accept(session.runtime, INGEST, label, INGEST_RULES)
        reporter.stage("Resuming" if resumed else "Ingesting")
        with session.attending(crawl_id):
            # What was archived before the interruption is stored first, and so is not archived again.
            while resumed and session.look_in(crawl_id).waiting:
                time.sleep(_LOOK_IN_SECONDS)
            given = _watched(session, crawl_id, (item.entry for file in files for item in read_file(file)))
            intake.add_entries(session.runtime, crawl_id, _news(session.runtime.corpus.database, given), urgent=False)
        session.see_through(crawl_id)
        session.wait_for_facts()
        return session.outcomes(crawl_id)


def _watched(session: Session, crawl_id: str, entries: Iterable[Given]) -> Iterator[Given]:
    looked_at = time.monotonic()
    for entry in entries:
        yield entry
        if time.monotonic() - looked_at > _LOOK_IN_SECONDS:
            session.look_in(crawl_id)
            looked_at = time.monotonic()


def _news(database: Database, entries: Iterable[Given]) -> Iterator[Given | Unchanged]:
    """A document that the corpus already holds is noted as unchanged, not archived again."""
    given: set[int] = set()
    for group in in_groups(entries, size_of):
        stored = database.ask(versions_of, (entry.visit.url for entry in group))
        for entry in group:
            # An address given twice may be changing under our feet, so it is never taken as unchanged.
            version = None if url_id(entry.visit.url) in given else stored.get(entry.visit.url)
            given.add(url_id(entry.visit.url))
            if version and not isinstance(entry, Dropped) and _is_stored(entry, version):
                yield Unchanged(entry.visit, entry.digest, version.fetched_at)
            else:
                yield entry


def _is_stored(entry: Captured | Response, version: Version) -> bool:
    if entry.digest != version.payload_digest:
        return False
    if isinstance(entry, Response):
        return entry.visit.time == version.fetched_at  # another capture has other headers
    return entry.document.title in (None, version.title)
