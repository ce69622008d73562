import time
from dataclasses import replace

import pytest
from sqlalchemy import update

from tests.veracity.corpus.pages.test_storing import A, B, C, pages_of, scored, store
from veracity.corpus.archive.entries import Response, Unchanged, Visit
from veracity.corpus.archive.segment_writer import SegmentWriter
from veracity.corpus.ledgers import segments
from veracity.corpus.options import ArchiveOptions
from veracity.corpus.pages.versions import versions_of
from veracity.corpus.schema.crawls import segments as ledger
from veracity.corpus.upkeep.audit import check
from veracity.corpus.upkeep.retention import expire
from veracity.operations.gathering.ingest import _news
from veracity.operations.learning.labels import add_labels, read_label

DAY = 86_400


@pytest.fixture
def names(corpus):
    """A segment for each of three pages, fetched 30, 20 and 10 days ago."""
    made = []
    for url, days in ((A, 30), (B, 20), (C, 10)):
        writer, at = SegmentWriter("crawl"), time.time() - days * DAY
        segments.seal(corpus, writer, urgent=False)
        store(corpus, replace(scored(url, time=at), segment=writer.name))
        with corpus.database.write() as connection:
            connection.execute(
                update(ledger).filter_by(name=writer.name).values(state="done", created_at=at, size=10**9)
            )
        made.append(writer.name)
    return made


def test_nothing_goes_unless_a_limit_is_set(corpus, names):
    assert expire(corpus, ArchiveOptions()) == []
    assert list(corpus.archive.names()) == names


@pytest.mark.parametrize("limit", [{"keep_days": 15}, {"max_gb": 1.5}])
def test_the_oldest_go_from_the_archive_and_the_database(corpus, names, limit):
    assert expire(corpus, ArchiveOptions(**limit)) == names[:2]
    assert (list(corpus.archive.names()), list(pages_of(corpus))) == (names[2:], [C])
    assert expire(corpus, ArchiveOptions(**limit)) == []
    assert not any("segment" in finding.problem for finding in check(corpus))


def test_a_page_lately_found_unchanged_or_labelled_keeps_its_segment(corpus, names):
    store(corpus, Unchanged(Visit(A, A, 0, time.time()), "sha1:text", 0), crawl="again")
    add_labels(corpus, [read_label(B, "rater", verdict="probably_reliable")])
    assert expire(corpus, ArchiveOptions(keep_days=5)) == names[2:]
    assert set(pages_of(corpus)) == {A, B}


def test_an_old_capture_that_is_ingested_again_keeps_its_page_from_that_moment(corpus, names):
    stored = corpus.database.ask(versions_of, [A, B])
    again = [Response(Visit(url, url, 0, stored[url].fetched_at), 200, [], b"text", "sha1:text") for url in (A, B)]
    assert [type(entry) for entry in _news(corpus.database, again[:1])] == [Unchanged]
    assert expire(corpus, ArchiveOptions(keep_days=5)) == names[1:]
    assert list(pages_of(corpus)) == [A]
    assert list(_news(corpus.database, again[1:])) == again[1:]
