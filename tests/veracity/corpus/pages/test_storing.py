from itertools import permutations

import pytest
from sqlalchemy import func, select

from veracity.corpus.archive.entries import Drop, Dropped, LookedUp, Scored, Searched, Unchanged, Visit
from veracity.corpus.facts import generations
from veracity.corpus.ledgers import crawls
from veracity.corpus.pages.graph import link_contexts
from veracity.corpus.pages.listing import PageFilter, list_pages
from veracity.corpus.pages.search_results import search_results
from veracity.corpus.pages.storing import store_outcomes, store_replies
from veracity.corpus.pages.versions import FIRST_INTERVAL, versions_of
from veracity.corpus.records import Assessment, Claim, InlinkList, Judgement, LinkContext, PageType, SearchHit, Verdict
from veracity.corpus.schema.graph import page_links, sites
from veracity.corpus.schema.pages import history
from veracity.corpus.urls import url_id
from veracity.workers.jobs.link_graph import write_link_graph

A, B, C = (f"http://{name}.example/" for name in "abc")


def visit(url, time, requested=None):
    return Visit(url, requested or url, 0, time)


def scored(url, text="text", time=1.0, requested=None, reliability=0.9, links=(), nofollow=()):
    judgement = Judgement(reliability, Verdict.PROBABLY_RELIABLE, PageType.LEAFLET, ())
    claims = [Claim("book", "Title", "author", text, text)]
    signals = {"author": None, "published": None}
    assessment = Assessment(
        url, "Title\0", text, "en", judgement, signals, claims, (), links, frozenset(nofollow), b"", b"", text, "m", "f"
    )
    return Scored(visit(url, time, requested), assessment, f"sha1:{text}", '"tag"', segment="segment")


def store(corpus, *outcomes, crawl="crawl"):
    with corpus.database.write() as connection:
        store_outcomes(connection, crawl, outcomes)


def pages_of(corpus):
    with corpus.database.read() as connection:
        return {page["url"]: page for page in list_pages(connection, PageFilter(), text=True)}


def version_of(corpus, url):
    with corpus.database.read() as connection:
        return versions_of(connection, [url])[url]


def test_the_latest_version_wins_in_any_order_and_the_history_keeps_all(corpus):
    for number, order in enumerate(permutations([1.0, 2.0, 3.0])):
        url = f"{A}{number}"
        for time in order * 2:
            store(corpus, scored(url, f"version {time}", time))
        page = pages_of(corpus)[url]
        assert (page["text"], [claim["value"] for claim in page["claims"]]) == ("version 3.0", ["version 3.0"])
    with corpus.database.read() as connection:
        assert connection.scalar(select(func.count()).select_from(history)) == 18
        assert crawls.tally(connection, "urls") == {"stored": 6}


@pytest.mark.parametrize("end", [Dropped(visit(A, 2.0), Drop.GONE, "HTTP 404"), scored(B, time=2.0, requested=A)])
def test_a_page_that_goes_loses_its_claims_and_regains_them(corpus, end):
    store(corpus, scored(A))
    store(corpus, end, crawl="second")
    page = pages_of(corpus)[A]
    assert (page["claims"], page["text"], bool(page["gone_at"])) == ([], "text", True)
    assert version_of(corpus, A).etag is None
    store(corpus, scored(A, time=3.0), crawl="third")
    assert pages_of(corpus)[A]["claims"]


def test_a_page_stored_after_the_news_that_it_went_is_gone_too(corpus):
    store(corpus, Dropped(visit(A, 2.0), Drop.GONE, "HTTP 404"), crawl="second")
    store(corpus, scored(A))
    assert (pages_of(corpus)[A]["claims"], bool(pages_of(corpus)[A]["gone_at"])) == ([], True)


def test_a_page_takes_the_place_of_its_reason(corpus):
    store(
        corpus, Dropped(visit(A, 1.0), Drop.CRASHED, "it crashed"), Dropped(visit(B, 1.0), Drop.TIMEOUT, ""), scored(B)
    )
    store(corpus, scored(A))
    with corpus.database.read() as connection:
        assert crawls.tally(connection, "urls") == {"stored": 2}


def test_a_failure_that_may_pass_takes_nothing_away(corpus):
    store(corpus, scored(A))
    store(corpus, Dropped(visit(A, 2.0), Drop.SERVER_ERROR, "HTTP 500"), crawl="second")
    assert pages_of(corpus)[A]["claims"]


def test_the_interval_follows_how_often_a_page_changes(corpus):
    store(corpus, scored(A))
    for _ in range(2):
        store(corpus, Unchanged(visit(A, 2.0), "sha1:text", 1.0))
    assert version_of(corpus, A).revisit_after == FIRST_INTERVAL * 2
    store(corpus, scored(A, "new", 3.0))
    assert version_of(corpus, A).revisit_after == FIRST_INTERVAL


def test_results_rank_by_reliability_and_keep_every_hit(corpus):
    found = [("one", 1, A), ("one", 2, B), ("two", 1, B + "old"), ("two", 2, C), ("two", 3, C + "slow")]
    with corpus.database.write() as connection:
        reply = Searched([SearchHit("q", engine, rank, url) for engine, rank, url in found], 1.0)
        store_replies(connection, "crawl", [reply, reply, LookedUp([InlinkList(B + "old", "p", (C,), 9)], 1.0)])
    store(corpus, scored(A, reliability=0.2), scored(B), scored(B, requested=B + "old"))
    store(corpus, Dropped(visit(C, 1.0), Drop.ROBOTS, "no"))
    with corpus.database.read() as connection:
        results = [(row["url"], row["engines"], row["left_out"]) for row in search_results(connection, "crawl")]
        assert link_contexts(connection, [url_id(B), url_id(A)]) == [
            LinkContext((C,), 9, 1),
            LinkContext(None, None, 1),
        ]
    assert results == [
        (B, {"one": 2, "two": 1}, None),
        (A, {"one": 1}, None),
        (C, {"two": 2}, "robots_disallowed"),
        (C + "slow", {"two": 3}, "pending"),
    ]


def test_of_equally_reliable_results_the_more_linked_goes_first(corpus):
    hits = Searched([SearchHit("q", "engine", 1, A), SearchHit("q", "engine", 2, B)], 1.0)
    with corpus.database.write() as connection:
        store_replies(connection, "crawl", [hits, LookedUp([InlinkList(B, "p", (C,))], 1.0)])
    store(corpus, scored(A), scored(B))
    with corpus.database.read() as connection:
        assert [row["url"] for row in search_results(connection, "crawl")] == [B, A]


def write_graph(corpus):
    with generations.new_generation(corpus.database) as generation:
        write_link_graph(corpus.database, generation)


def test_the_link_graph_follows_redirects_and_ignores_nofollow(corpus):
    store(corpus, scored(A, links=[A, C + "old", B], nofollow=[B]), scored(B, links=[C]))
    store(corpus, scored(C, requested=C + "old"), scored(C + "x", links=[C], reliability=None))
    write_graph(corpus)
    with corpus.database.read() as connection:
        rows = {row.page_id: row for row in connection.execute(select(page_links))}
        site = connection.execute(select(sites).where(sites.c.site == "c.example")).one()
        assert link_contexts(connection, [url_id(C)])[0].inlinks[-1] == C + "x"
    assert [(rows[url_id(url)].inlinks, rows[url_id(url)].inlinking_sites) for url in (A, B, C)] == [
        (0, 0),
        (0, 0),
        (3, 2),
    ]
    assert rows[url_id(C)].pagerank > 1 > rows[url_id(A)].pagerank
    assert (site.pages, site.reliability, site.inlinking_sites) == (2, 0.9, 2)


def test_readers_keep_the_old_generation_until_the_new_one_is_whole(corpus):
    store(corpus, scored(A))
    write_graph(corpus)
    store(corpus, scored(B))

    def shown(connection):
        return connection.scalar(select(func.count()).where(sites.c.generation == generations.current(connection)))

    with pytest.raises(RuntimeError), generations.new_generation(corpus.database) as generation:
        write_link_graph(corpus.database, generation)
        raise RuntimeError
    with corpus.database.read() as early:
        assert shown(early) == 1
        write_graph(corpus)
        assert shown(early) == 1
    with corpus.database.read() as connection:
        assert shown(connection) == connection.scalar(select(func.count()).select_from(sites)) == 2


@pytest.mark.parametrize("order", [1, -1])
def test_a_version_dated_in_the_future_gives_way_to_any_other(corpus, order):
    for version in [scored(A, "future", 1e11), scored(A, "real", 5.0)][::order]:
        store(corpus, version)
    assert (pages_of(corpus)[A]["text"], version_of(corpus, A).checked_at) == ("real", 5.0)
