import pytest
from pydantic import ValidationError

from tests.standins import HANG, Reply, StandIn, dataforseo, unreachable, wikipedia, with_session
from veracity.corpus.records import InlinkList
from veracity.crawler.inlinks.lookup import look_up_inlinks
from veracity.crawler.inlinks.options import InlinkOptions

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
    assert articles(outcome.lists[0]) == ["Common_cold", "Caf%C3%A9%3F_Yes", "Relative"]
    assert outcome.lists[1:] == [InlinkList("https://uncited.example/", "wikipedia", ())]
    assert outcome.problems == []


@pytest.mark.parametrize("url", ["http://a.example/", "http://a.example/x*y?z=1&w", "http://127.0.0.1:81/x"])
def test_wikipedia_finds_awkward_addresses(url):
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
    assert len(server.requests) == 4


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
    assert len(server.requests) == 1 + 3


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
        ({"status_code": 20000, "tasks": [{"status_code": 20000, "result": None}]}, "the reply has no result"),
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
        ("wikipedia", wikipedia([]), {"error": {"code": "ratelimited"}}),
    ],
)
def test_throttling_inside_http_200_is_retried(provider, stand_in, throttled):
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
