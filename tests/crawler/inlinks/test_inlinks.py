import time

import pytest
from pydantic import ValidationError

from tests.standins import HANG, Reply, StandIn, dataforseo, rationed, unreachable, wikipedia, with_session
from veracity.corpus.records import InlinkList
from veracity.crawler.fetching.client import user_agent
from veracity.crawler.inlinks.lookup import look_up_inlinks
from veracity.crawler.inlinks.options import InlinkOptions
from veracity.crawler.options import FetchOptions

PAGE = "https://www.a.example/cold"
ACCOUNT = {"dataforseo_login": "me@mail.example", "dataforseo_password": "s3cret"}


def run(urls, options=None, **addresses):
    """Ask the named providers alone, each at the given address."""
    at = {f"{provider}_url": url for provider, url in addresses.items()}
    options = InlinkOptions(providers=list(addresses), wikipedia_rate=60_000, **at, **(ACCOUNT | (options or {})))
    return with_session(look_up_inlinks, urls, options)


def articles(inlinks):
    return [source.partition("/wiki/")[2] for source in inlinks.sources]


def test_wikipedia_lists_each_article_that_cites_the_very_page():
    links = [
        ("Common cold", PAGE),
        ("Common cold", f"{PAGE}#treatment"),
        ("Café? Yes", "http://a.example/cold/"),
        ("Relative", "//a.example/cold"),
        ("Longer path", f"{PAGE}-sores"),
        ("Subdomain", "https://shop.a.example/cold"),
    ]
    with StandIn(wikipedia(links, page_size=2)) as server:
        outcome = run([PAGE, "https://uncited.example/", PAGE], wikipedia=server.url)
    assert articles(outcome.lists[0]) == ["Caf%C3%A9%3F_Yes", "Relative", "Common_cold"]
    assert outcome.lists[1:] == [InlinkList("https://uncited.example/", "wikipedia", ())]
    assert outcome.problems == []


@pytest.mark.parametrize("host", ["a.example", "www.a.example", "www.b.a.example:81", "127.0.0.1:81"])
@pytest.mark.parametrize("path", ["/", "/x/", "/?x=1", "/*x", "/x*y?z=1&w"])
def test_wikipedia_finds_awkward_addresses(host, path):
    url = f"http://{host}{path}"
    with StandIn(wikipedia([("Cited", url)])) as server:
        assert articles(run([url], wikipedia=server.url).lists[0]) == ["Cited"]


def test_an_empty_page_of_links_is_not_the_end():
    empty = Reply({"query": {"exturlusage": []}, "continue": {"eucontinue": "0"}})
    with StandIn(wikipedia([("Cited", PAGE)]), first=[empty]) as server:
        assert articles(run([PAGE], wikipedia=server.url).lists[0]) == ["Cited"]


def test_a_list_too_long_to_read_is_unknown_not_empty():
    with StandIn(wikipedia([("Other", f"{PAGE}/{n}") for n in range(50)], page_size=2)) as server:
        outcome = run([PAGE], wikipedia=server.url)
    assert outcome.lists == []
    assert "too many links" in outcome.problems[0]
    assert len(server.requests) == 1 + 4


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply({"error": {"code": "badquery", "info": "Invalid query"}}), "badquery: Invalid query"),
        (Reply({}), "the reply has no list of links"),
        (Reply("<html>"), "the reply is not the JSON that this service sends"),
    ],
)
def test_a_failed_url_has_no_list_and_the_others_go_on(reply, cause):
    def answer(request):
        return reply if "bad" in request.params["euquery"] else wikipedia([])(request)

    with StandIn(answer) as server:
        outcome = run(["http://bad.example/", PAGE], wikipedia=server.url)
    assert [inlinks.url for inlinks in outcome.lists] == [PAGE]
    assert outcome.problems == [f"wikipedia: {cause} (1 of 2 URLs unanswered)"]


def test_the_time_limit_keeps_what_was_found_and_three_requests_at_most_are_open():
    def answer(request):
        return HANG if "slow" in request.params["euquery"] else wikipedia([])(request)

    with StandIn(answer) as server:
        outcome = run([PAGE, *(f"http://slow.example/{n}" for n in range(9))], {"time_limit": 1}, wikipedia=server.url)
    assert [inlinks.url for inlinks in outcome.lists] == [PAGE]
    assert outcome.problems == ["wikipedia: the time limit was reached (9 of 10 URLs unanswered)"]
    assert len(server.requests) == 2 + 3


def test_one_provider_failing_spares_the_other():
    backlinks = {PAGE: ["http://b.example/#x", "http://b.example/", "not a URL"]}
    with unreachable() as dead, StandIn(dataforseo(backlinks, *ACCOUNT.values())) as server:
        outcome = run([PAGE, "http://lonely.example/"], wikipedia=dead, dataforseo=server.url)
    assert outcome.lists == [
        InlinkList(PAGE, "dataforseo", ("http://b.example/",), 3),
        InlinkList("http://lonely.example/", "dataforseo", (), 0),
    ]
    [problem] = outcome.problems
    assert problem.startswith("wikipedia: cannot reach")


@pytest.mark.parametrize(("wanted", "got", "requests"), [(100, 100, 1), (1500, 1500, 2), (9000, 2500, 3)])
def test_dataforseo_pages_up_to_the_limit(wanted, got, requests):
    sources = [f"http://b.example/{n}" for n in range(2500)]
    with StandIn(dataforseo({PAGE: sources}, *ACCOUNT.values())) as server:
        outcome = run([PAGE], {"dataforseo_links": wanted}, dataforseo=server.url)
    assert outcome.lists == [InlinkList(PAGE, "dataforseo", tuple(sources[:got]), 2500)]
    assert len(server.requests) == requests


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"status_code": 40104, "status_message": "Verify me@mail.example"}, "error 40104: Verify ***"),
        ({"status_code": 20000, "tasks": [{"status_code": 40501, "status_message": "Bad"}]}, "error 40501: Bad"),
        ({"status_code": 20000, "tasks": None}, "the reply has no task"),
    ],
)
def test_dataforseo_errors_inside_http_200_are_not_zero_links(body, cause):
    with StandIn(lambda _: Reply(body)) as server:
        outcome = run([PAGE], dataforseo=server.url)
    assert (outcome.lists, outcome.problems) == ([], [f"dataforseo: {cause}"])


@pytest.mark.parametrize(
    ("provider", "stand_in", "throttled"),
    [
        ("dataforseo", dataforseo({}, *ACCOUNT.values()), {"status_code": 40202}),
        ("dataforseo", dataforseo({}, *ACCOUNT.values()), {"status_code": 20000, "tasks": [{"status_code": 40101}]}),
        ("wikipedia", wikipedia([]), {"error": {"code": "ratelimited"}}),
    ],
)
def test_a_passing_error_inside_http_200_is_retried(provider, stand_in, throttled):
    with StandIn(stand_in, first=[Reply(throttled)]) as server:
        outcome = run([PAGE], **{provider: server.url})
    assert (len(outcome.lists), outcome.problems) == (1, [])


def test_a_refused_account_is_not_tried_on_every_url():
    with StandIn(dataforseo({}, "someone", "else")) as server:
        outcome = run([f"{PAGE}/{n}" for n in range(50)], dataforseo=server.url)
    assert outcome.lists == []
    assert "check inlinks.dataforseo_login" in outcome.problems[0]
    assert len(server.requests) <= 5


def test_an_empty_provider_list_asks_nobody():
    with StandIn(wikipedia([])) as server:
        outcome = run([PAGE], {"wikipedia_url": server.url, "dataforseo_url": server.url})
    assert (outcome.lists, outcome.problems, server.requests) == ([], [], [])


def test_dataforseo_joins_the_default_once_configured():
    assert InlinkOptions().chosen == ("wikipedia",)
    assert InlinkOptions(**ACCOUNT).chosen == ("wikipedia", "dataforseo")
    with pytest.raises(ValidationError, match="needs both"):
        InlinkOptions(dataforseo_login="me")


def run_at_the_default_rate(server, count, contact=None, **options):
    urls, headers = [f"{PAGE}/{n}" for n in range(count)], {"User-Agent": user_agent(FetchOptions(contact=contact))}
    return with_session(look_up_inlinks, urls, InlinkOptions(wikipedia_url=server.url, **options), headers=headers)


@pytest.mark.parametrize(("contact", "allowed", "advice"), [(None, 10, True), ("lab@uni.example", 200, False)])
def test_wikipedia_is_asked_as_often_as_it_allows_and_no_time_is_spent_in_vain(contact, allowed, advice):
    started = time.monotonic()
    with StandIn(rationed(wikipedia([]), allowed)) as server:
        outcome = run_at_the_default_rate(server, 110, contact)
    assert len(server.requests) == allowed
    assert len(outcome.lists) >= allowed // 2 - 1
    assert ("set fetch.contact" in outcome.problems[0]) is advice
    assert time.monotonic() - started < 20


def test_a_longer_time_limit_waits_for_wikipedias_next_minute(monkeypatch):
    monkeypatch.setattr("veracity.crawler.pacing.MINUTE", 1.3)
    with StandIn(rationed(wikipedia([]), 10, 1)) as server:
        outcome = run_at_the_default_rate(server, 12)
    assert (len(outcome.lists), outcome.problems, len(server.requests)) == (12, [], 24)
