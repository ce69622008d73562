import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from tests.standins import Reply, StandIn, brave, marginalia, medlineplus, rationed, searxng, unreachable, with_session
from veracity.corpus.errors import VeracityError
from veracity.corpus.records import SearchHit
from veracity.crawler.search.merging import merge, search
from veracity.crawler.search.options import SearchOptions
from veracity.settings import load_settings

KEY = "s3cret-key"


def pages(site, count):
    return [f"http://{site}.example/{number}" for number in range(1, count + 1)]


def run(queries=("cold",), top=10, keys=None, **urls):
    """Search the named engines alone, each at the given address."""
    addresses = {f"{engine}_url": url for engine, url in urls.items()}
    options = SearchOptions(engines=list(urls), **addresses, **{"brave_key": KEY, **(keys or {})})
    return with_session(search, queries, top, options)


def found(outcome):
    return [hit.url for hit in outcome.hits]


def test_two_engines_are_merged_in_turn_and_a_shared_url_keeps_both_hits():
    topic, shared = "http://topics.example/cold", "http://shared.example/"
    with (
        StandIn(medlineplus([(topic, [shared, *pages("listed", 9)])])) as curated,
        StandIn(marginalia([*pages("open", 2), "HTTP://Shared.example:80/#top", "http://late.example/"])) as open_web,
    ):
        outcome = run(top=4, medlineplus=curated.url, marginalia=open_web.url)
    assert [(hit.url, hit.engine, hit.rank, hit.curated) for hit in outcome.hits] == [
        (topic, "medlineplus", 1, True),
        ("http://open.example/1", "marginalia", 1, False),
        (shared, "medlineplus", 2, True),
        (shared, "marginalia", 3, False),
        ("http://open.example/2", "marginalia", 2, False),
    ]
    assert outcome.problems == []


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from("abcdefghijkl"), unique=True), min_size=1, max_size=4), st.integers(1, 14))
def test_merging_is_full_and_fair(lists, top):
    hits = [[SearchHit("q", str(n), rank, url) for rank, url in enumerate(urls, 1)] for n, urls in enumerate(lists)]
    merged = merge(hits, top)
    kept = {hit.url for hit in merged}
    assert len(kept) == min(top, len(set().union(*lists)))
    assert set(merged) == {hit for engine in hits for hit in engine if hit.url in kept}
    assert all(set(urls[: top // len(lists)]) <= kept for urls in lists)


@pytest.mark.parametrize(
    ("engine", "stand_in", "top", "expected", "requests"),
    [
        ("searxng", searxng(pages("a", 35)), 25, 25, 3),
        ("searxng", searxng(pages("a", 15)), 100, 15, 3),
        ("marginalia", marginalia(pages("a", 250)), 150, 150, 2),
        ("marginalia", marginalia(pages("a", 7)), 150, 7, 1),
        ("brave", brave(pages("a", 50), KEY), 100, 50, 3),
        ("brave", brave(pages("a", 300), KEY), 300, 200, 10),
        ("medlineplus", medlineplus([(url, []) for url in pages("a", 10)]), 20, 10, 2),
    ],
)
def test_paging_stops_when_there_is_enough_or_no_more(engine, stand_in, top, expected, requests):
    with StandIn(stand_in) as server:
        outcome = run(top=top, **{engine: server.url})
    assert [(hit.rank, hit.url) for hit in outcome.hits] == list(enumerate(pages("a", expected), 1))
    assert len(server.requests) == requests


def test_an_engine_that_repeats_its_page_is_not_asked_for_ever():
    with StandIn(lambda _: Reply({"results": [{"url": "http://a.example/"}]})) as server:
        assert found(run(searxng=server.url)) == ["http://a.example/"]
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("engine", "stand_in"),
    [
        ("searxng", searxng([])),
        ("marginalia", marginalia([])),
        ("brave", brave([], KEY)),
        ("medlineplus", medlineplus([])),
    ],
)
def test_no_results_is_not_an_error(engine, stand_in):
    with StandIn(stand_in) as server:
        outcome = run(**{engine: server.url})
    assert (outcome.hits, outcome.problems) == ([], [])


@pytest.mark.parametrize("engine", ["searxng", "marginalia", "brave", "medlineplus"])
@pytest.mark.parametrize("body", ["", "<html>Sign in to the Wi-Fi</html>", "{}", '{"results": 3}', "[" * 100_000])
def test_a_malformed_reply_is_an_error_not_an_empty_result(engine, body):
    with StandIn(lambda _: Reply(body)) as server, pytest.raises(VeracityError, match=f"{engine}: the reply is not"):
        run(**{engine: server.url})


def test_useless_results_are_dropped_but_keep_their_places():
    urls = [None, "javascript:alert(1)", "http://a..example/", "http://a.example/", "http://a.example/#again"]
    reply = Reply({"results": [{"url": url, "title": " Two\nlines\x1b"} for url in urls]})
    with StandIn(searxng([]), first=[reply]) as server:
        assert run(searxng=server.url).hits == [SearchHit("cold", "searxng", 4, "http://a.example/", "Two lines")]


def test_each_query_has_its_own_results_and_reaches_the_engine_as_typed():
    odd = "größe & format=html #1"
    with StandIn(searxng({"cold": pages("a", 3), odd: pages("b", 3)})) as server:
        outcome = run(["cold", odd, " cold "], top=1, searxng=f"{server.url}/search/")
    assert [(hit.query, hit.url) for hit in outcome.hits] == [("cold", *pages("a", 1)), (odd, *pages("b", 1))]


def test_medlineplus_prefers_close_titles_varied_hosts_and_the_first_topic():
    listed = [
        ("http://a.example/1", "Anatomy"),
        ("http://a.example/2", "Cold treatment"),
        ("http://a.example/3", "Treatment of a cold in children"),
        ("http://b.example/1", "Cold facts"),
    ]
    with StandIn(medlineplus([("http://t.example/1", listed), ("http://t.example/2", pages("c", 3))])) as server:
        outcome = run(["cold treatment"], top=6, medlineplus=server.url)
    assert found(outcome) == [f"http://{page[0]}.example/{page[1]}" for page in ["t1", "a2", "b1", "a3", "t2", "a1"]]
    assert (outcome.hits[1].title, outcome.hits[1].snippet) == ("Cold treatment", "A charity")


def test_one_engine_failing_is_reported_once_and_the_other_goes_on():
    with StandIn(searxng(pages("a", 2))) as good, StandIn(marginalia([], key="another")) as bad:
        outcome = run(["cold", "flu"], keys={"marginalia_key": KEY}, marginalia=bad.url, searxng=good.url)
    assert found(outcome) == pages("a", 2) * 2
    assert outcome.problems == ["marginalia: HTTP 401: the key is unknown; check search.marginalia_key"]
    assert len(bad.requests) == 1


def test_all_engines_failing_is_one_clear_error():
    with unreachable() as first, unreachable() as second, pytest.raises(VeracityError) as error:
        run(["cold", "flu"], medlineplus=first, marginalia=second)
    assert str(error.value).startswith("no search engine answered. medlineplus: cannot reach 127.0.0.1")
    assert "; marginalia: cannot reach" in str(error.value)


def test_one_query_failing_spares_the_others():
    with StandIn(searxng(pages("a", 1)), first=[Reply({"error": "bad"}, 400)]) as server:
        outcome = run(["cold", "flu"], searxng=server.url)
    assert [hit.query for hit in outcome.hits] == ["flu"]
    assert outcome.problems == ['searxng: HTTP 400: {"error": "bad"} (1 of 2 queries unanswered)']


def test_earlier_pages_survive_a_later_failure():
    with StandIn(searxng(pages("a", 30)), first=[None, Reply(status=500)]) as server:
        outcome = run(top=30, searxng=server.url)
    assert (found(outcome), outcome.problems) == (pages("a", 10), ["searxng: HTTP 500"])


@pytest.mark.parametrize(
    ("engine", "reply", "message"),
    [
        ("searxng", Reply(status=403), "add json to search.formats"),
        ("searxng", Reply({"results": [], "unresponsive_engines": [["one", "CAPTCHA"]]}), "are down: one"),
        ("brave", Reply({"error": {"detail": KEY}}, 422), "check search.brave_key"),
    ],
)
def test_a_refusal_names_its_cause(engine, reply, message):
    with StandIn(lambda _: reply) as server, pytest.raises(VeracityError, match=message) as error:
        run(**{engine: server.url})
    assert KEY not in str(error.value)


def test_brave_is_left_alone_once_the_month_is_used_up():
    spent = {"X-RateLimit-Limit": "1, 2000", "X-RateLimit-Remaining": "0, 0", "X-RateLimit-Reset": "1, 86400"}
    last = Reply({"query": {}, "web": {"results": [{"url": "http://a.example/", "title": "Q &amp; A"}]}}, headers=spent)
    with StandIn(lambda _: last) as server:
        outcome = run(["cold", "flu"], brave=server.url)
    assert [hit.title for hit in outcome.hits] == ["Q & A"]
    assert "rate limit reached" in outcome.problems[0]
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("queries", "top", "message"),
    [([], 5, "empty"), (["cold", " "], 5, "empty"), (["cold"], 0, "at least 1"), (["word " * 51], 5, "50 words")],
)
def test_a_bad_request_is_refused_before_it_is_sent(queries, top, message):
    with StandIn(brave([], KEY)) as server, pytest.raises(VeracityError, match=message):
        run(queries, top, brave=server.url)
    assert server.requests == []


def test_engines_join_the_default_once_configured():
    assert SearchOptions().chosen == ("medlineplus", "marginalia")
    options = SearchOptions(searxng_url="http://127.0.0.1:8888", brave_key=f" {KEY}\n")
    assert options.chosen == ("medlineplus", "marginalia", "searxng", "brave")
    assert options.brave_key.get_secret_value() == KEY
    assert KEY not in repr(options) + options.model_dump_json()


def test_engines_can_be_typed_in_a_variable(monkeypatch, tmp_path):
    monkeypatch.setenv("VERACITY_SEARCH_ENGINES", "Brave, marginalia")
    monkeypatch.setenv("VERACITY_SEARCH_BRAVE_KEY", "12345")
    assert load_settings(tmp_path).search.chosen == ("brave", "marginalia")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"engines": []}, "at least one"),
        ({"engines": ["brave"]}, "needs brave_key"),
        ({"engines": ["searxng"]}, "needs searxng_url"),
        ({"engines": ["altavista"]}, "'medlineplus'"),
        ({"searxng_url": "localhost:8888"}, "starts with http"),
        ({"searxng_url": "http://me:pw@localhost/"}, "password"),
        ({"brave_key": "two\nlines"}, "one line"),
    ],
)
def test_bad_options_name_the_cause(options, message):
    with pytest.raises(ValidationError, match=message):
        SearchOptions(**options)


def test_the_options_do_not_load_the_http_client():
    code = "import sys, veracity.crawler.search.options, veracity.crawler.inlinks.options"
    code += "; sys.exit('aiohttp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_long_list_of_queries_keeps_to_marginalias_quota_and_loses_none(monkeypatch):
    monkeypatch.setattr("veracity.crawler.pacing.MINUTE", 2.3)
    queries = [f"cold {number}" for number in range(40)]
    with StandIn(marginalia(pages("a", 1), minute=2)) as server:
        outcome = run(queries, marginalia=server.url)
    assert ([hit.query for hit in outcome.hits], outcome.problems, len(server.requests)) == (queries, [], 40)


def test_a_personal_key_waits_for_the_quota_that_an_earlier_command_used(monkeypatch):
    monkeypatch.setattr("veracity.crawler.pacing.MINUTE", 2.3)
    with StandIn(rationed(marginalia(pages("a", 1), KEY), 1, 2)) as server:
        for command in ("first", "second"):
            outcome = run(keys={"marginalia_key": KEY}, marginalia=f"{server.url}/{command}")
            assert (found(outcome), outcome.problems) == (pages("a", 1), [])


def test_a_query_that_marginalia_would_drop_is_reported_and_not_sent():
    longest, phrase, too_long = "word " * 10 + "end", f'"{"word " * 20}" end', "word " * 11 + "end"
    with StandIn(marginalia(pages("a", 1))) as server:
        outcome = run([too_long, longest, phrase], marginalia=server.url)
    assert [hit.query for hit in outcome.hits] == [longest, phrase]
    assert outcome.problems == ["marginalia: a query may have at most 11 terms (1 of 3 queries unanswered)"]
    assert len(server.requests) == 2


def test_brave_is_paged_even_if_it_does_not_say_whether_more_follow():
    def without_query(request):
        reply = brave(pages("a", 45), KEY)(request)
        reply.body.pop("query", None)
        return reply

    with StandIn(without_query) as server:
        assert found(run(top=100, brave=server.url)) == pages("a", 45)
    assert len(server.requests) == 3
