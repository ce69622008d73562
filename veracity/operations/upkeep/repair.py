"""Mends a corpus: tries failed work again, or restores the database from the archive."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from veracity.corpus.archive.copies import LOST, Copy
from veracity.corpus.archive.members import members
from veracity.corpus.archive.segment_reader import DamagedArchive, check_format
from veracity.corpus.archive.storage import StorageUnavailable
from veracity.corpus.home import Corpus, require_corpus
from veracity.corpus.ledgers import crawls, segments, visits
from veracity.corpus.ledgers.crawls import CrawlState
from veracity.corpus.ledgers.segments import SegmentState
from veracity.corpus.page_fields import moment
from veracity.corpus.urls import WEB_SCHEMES
from veracity.crawler.options import CrawlRules
from veracity.operations.gathering.ingest import INGEST, INGEST_RULES
from veracity.operations.session import Outcome, Reporter, open_session
from veracity.settings import Settings
from veracity.workers.schedule import intake


def failed_work(corpus: Corpus) -> Iterator[dict[str, Any]]:
    """The segments that were set aside, and the URLs whose last try failed for a reason that may pass."""
    with corpus.database.read() as connection:
        for name, error in segments.failures(connection).items():
            is_mended = LOST in error and _is_whole(corpus, name)
            detail = "it is whole again, and `retry` stores it" if is_mended else error
            yield {"what": f"segment {name}", "reason": "set_aside", "detail": detail, "time": None}
        for visit in visits.failed(connection):
            yield {"what": visit.url, "reason": visit.reason, "detail": visit.detail, "time": moment(visit.visited_at)}


def _is_whole(corpus: Corpus, name: str) -> bool:
    with suppress(OSError, StorageUnavailable):
        return Copy.of(corpus.archive.get(name), corpus.database.ask(segments.find, name)).is_whole
    return False


def retry(settings: Settings, reporter: Reporter) -> tuple[int, list[Outcome]]:
    """Returns how many segments were queued again, and what became of the URLs. Ingested pages are never fetched."""
    with Corpus.open(settings) as corpus:
        again = _fetches_to_repeat(corpus)
        cut_off = _crawls_cut_off(corpus)
    with open_session(settings, reporter, fetching=bool(again or cut_off)) as session:
        reporter.stage("Retrying")
        with session.runtime.corpus.database.write() as connection:
            queued = segments.queue_again(connection, SegmentState.FAILED)
            for crawl_id in cut_off:
                crawls.reopen(connection, crawl_id)
        session.wait_for_segments()
        for crawl_id in cut_off:
            session.wait_for_pages(crawl_id)
        outcomes = []
        for rules, urls in again.items():
            crawl_id, _ = intake.accept(session.runtime, "retry", intake.label_of(urls), rules, urls)
            session.see_through(crawl_id)
            outcomes += session.outcomes(crawl_id)
        session.wait_for_facts()
    return queued, [outcome for outcome in outcomes if outcome.urls]


def _crawls_cut_off(corpus: Corpus) -> set[str]:
    """The crawls that ended without the links of a segment that was set aside."""
    with corpus.database.read() as connection:
        owners = {
            segment.crawl_id for name in segments.failures(connection) if (segment := segments.find(connection, name))
        }
        ended = (
            crawl for owner in owners if (crawl := crawls.find(connection, owner)) and crawl.state is CrawlState.DONE
        )
        return {crawl.id for crawl in ended if crawls.rules_of(connection, crawl.id)["depth"]}


def _fetches_to_repeat(corpus: Corpus) -> dict[CrawlRules, list[str]]:
    """Each URL keeps the rules of its crawl, and the depth that was left to it."""
    by_crawl: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
    again: defaultdict[CrawlRules, list[str]] = defaultdict(list)
    with corpus.database.read() as connection:
        for visit in visits.failed(connection):
            if visit.url.startswith(WEB_SCHEMES):
                by_crawl[visit.crawl_id, visit.depth].append(visit.url)
        for (crawl_id, depth), urls in by_crawl.items():
            crawl, rules = crawls.find(connection, crawl_id), CrawlRules(**crawls.rules_of(connection, crawl_id))
            if crawl and crawl.kind not in (INGEST, crawls.RESTORED):
                left = 0 if rules.max_pages and depth else max(rules.depth - depth, 0)
                again[CrawlRules.of(rules, depth=left, due_only=True, urgent=False)] += urls
    return again


def rebuild(settings: Settings, reporter: Reporter) -> dict[str, str]:
    """Store every segment again, with the current model. Nothing is removed. Returns the segments that failed."""
    require_corpus(settings, archive_will_do=True)
    with open_session(settings, reporter, fetching=False) as session:
        corpus = session.runtime.corpus
        reporter.stage("Rebuilding")
        with corpus.database.write() as connection:
            for state in (SegmentState.DONE, SegmentState.FAILED):
                segments.queue_again(connection, state)
        for name in corpus.archive.names():
            session.services.keep_up()
            if not _enter_if_unlisted(corpus, name):
                reporter.warn(f"segment {name} is damaged from its start, and is left out")
        session.wait_for_segments()
        session.wait_for_facts()
        return corpus.database.ask(segments.failures)


def _enter_if_unlisted(corpus: Corpus, name: str) -> bool:
    if corpus.database.ask(segments.find, name):
        return True
    data, headers = corpus.archive.get(name), []
    with suppress(DamagedArchive):
        for member in members(data):
            headers.append(member.headers)  # noqa: PERF401 (those before any damage are kept)
    if not headers or "Veracity-Crawl" not in headers[0]:
        return False
    check_format(headers[0].get("Veracity-Format"))
    crawl_id, at = headers[0]["Veracity-Crawl"], datetime.fromisoformat(headers[0]["WARC-Date"]).timestamp()
    with corpus.database.write() as connection:
        crawls.restore(connection, crawl_id, INGEST_RULES.model_dump(mode="json"), at)
        segments.enter(connection, name, crawl_id, len(headers) - 1, len(data), False, at)
    return True
