"""Adds documents that the user already has. Nothing is fetched."""

import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from veracity.corpus.archive.entries import Captured, Drop, Dropped, Given, Response, Unchanged, Unread, size_of
from veracity.corpus.database import Database
from veracity.corpus.ledgers import crawls
from veracity.corpus.media import MAX_DOCUMENT_BYTES
from veracity.corpus.pages.replacing import parts_left, replacements
from veracity.corpus.pages.versions import Version, versions_of
from veracity.corpus.plurals import counted
from veracity.corpus.upkeep.retention import renew
from veracity.corpus.urls import url_id
from veracity.crawler.options import CrawlRules
from veracity.io.documents import Input, list_files, read_file
from veracity.io.streams import STANDARD_INPUT, name_of
from veracity.operations.gathering.addresses import Addresses
from veracity.operations.session import EARLIER_VERSION, REPLACED, Outcome, Reporter, Session, open_session
from veracity.scoring.groups import in_groups
from veracity.settings import Settings
from veracity.workers.schedule import intake

INGEST = "ingest"
INGEST_RULES = CrawlRules(depth=0, delay=0, max_bytes=MAX_DOCUMENT_BYTES)

_LOOK_IN_SECONDS = 0.2
_FAULTS_TOLD = 20


@dataclass(slots=True)
class Ingested:
    outcomes: Sequence[Outcome] = ()
    unread: int = 0
    """How many files, or stretches of them, could not be read."""


def ingest(settings: Settings, paths: Sequence[Path], reporter: Reporter) -> Ingested:
    """Returns once the pages are scored and reconciled."""
    files = list_files(paths, reporter.warn)
    with open_session(settings, reporter, fetching=False) as session:
        database, addresses, done = session.runtime.corpus.database, Addresses(), Ingested()
        is_piped = any(path == STANDARD_INPUT or not (path.is_file() or path.is_dir()) for path in paths)
        crawl_id, resumed = _accept(database, paths, is_piped)
        reporter.stage("Resuming" if resumed else "Ingesting")
        with session.attending(crawl_id, resumable=not is_piped):
            # What was archived before the interruption is stored first, and so is not archived again.
            while resumed and session.look_in(crawl_id).waiting:
                time.sleep(_LOOK_IN_SECONDS)
            given = addresses.distinct(_watched(session, crawl_id, _read(files, reporter.warn, done)))
            intake.add_entries(session.runtime, crawl_id, _news(database, given), urgent=False)
            session.see_through(crawl_id)
        session.wait_for_facts()
        if addresses.parts:
            parts = counted(addresses.parts, "document")
            reporter.warn(f"an address was taken, so it was numbered for {parts}: {addresses.first_part}")
        if (left := database.ask(parts_left, crawl_id)).pages:
            parts = counted(left.pages, "more part")
            reporter.warn(f"these addresses keep {parts} from an earlier ingest: {left.example}")
        done.outcomes = _outcomes(session, crawl_id, addresses)
        return done


def _accept(database: Database, paths: Sequence[Path], is_piped: bool) -> tuple[str, bool]:
    """The same files resume their job. A pipe brings something else each time."""
    names = [name_of(path if path == STANDARD_INPUT else path.resolve()) for path in paths]
    key = secrets.token_hex(8) if is_piped else "\0".join(names[1:])
    return database.apply(crawls.accept, INGEST, intake.label_of(names), INGEST_RULES.model_dump(mode="json"), key=key)


def _read(files: Sequence[Path], warn: Callable[[str], None], done: Ingested) -> Iterator[Input]:
    faults = 0
    for item in (item for file in files for item in read_file(file, warn)):
        if isinstance(item.entry, Dropped) and item.entry.reason is Drop.UNREADABLE:
            faults += 1
            done.unread += isinstance(item.entry, Unread)
            warn(item.entry.detail if faults <= _FAULTS_TOLD else "more was not read; `veracity export urls` lists it")
        yield item


def _watched(session: Session, crawl_id: str, items: Iterable[Input]) -> Iterator[Input]:
    looked_at = time.monotonic()
    for item in items:
        yield item
        if time.monotonic() - looked_at > _LOOK_IN_SECONDS:
            session.look_in(crawl_id)
            looked_at = time.monotonic()


def _news(database: Database, entries: Iterable[Given]) -> Iterator[Given | Unchanged]:
    """A document that the corpus already holds is noted as unchanged, not archived again."""
    given: set[int] = set()
    is_kept: dict[str, bool] = {}
    for group in in_groups(entries, size_of):
        stored = database.ask(versions_of, (entry.visit.url for entry in group))
        for segment in {version.segment for version in stored.values()}.difference(is_kept):
            is_kept[segment] = database.apply(renew, segment)
        for entry in group:
            # An address given twice may be changing under our feet, so it is never taken as unchanged.
            version = None if url_id(entry.visit.url) in given else stored.get(entry.visit.url)
            given.add(url_id(entry.visit.url))
            if version and is_kept[version.segment] and not isinstance(entry, Dropped) and _is_stored(entry, version):
                yield Unchanged(entry.visit, entry.digest, version.fetched_at)
            else:
                yield entry


def _is_stored(entry: Captured | Response, version: Version) -> bool:
    if entry.digest != version.payload_digest:
        return False
    if isinstance(entry, Response):
        return entry.visit.time == version.fetched_at  # another capture has other headers
    return entry.document.title in (None, version.title)


def _outcomes(session: Session, crawl_id: str, addresses: Addresses) -> list[Outcome]:
    stored, *dropped = session.outcomes(crawl_id)
    found = session.runtime.corpus.database.ask(replacements, crawl_id, addresses.has_capture)
    others = [
        Outcome(REPLACED, found.replaced.pages, found.replaced.example, "the address had other content before"),
        Outcome(EARLIER_VERSION, found.earlier.pages, found.earlier.example, "a later version is the current one"),
        *dropped,
        Outcome("duplicate", addresses.repeats, addresses.first_repeat, "the same document was given before"),
    ]
    stored = replace(stored, urls=stored.urls - found.replaced.pages - found.only_earlier)
    return [stored, *(outcome for outcome in others if outcome.urls)]
