import socket
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from protego import Protego
from selectolax.lexbor import LexborHTMLParser

from tests.standins import with_session
from veracity.corpus.records import Document
from veracity.corpus.urls import host_of, normalise, origin_of, site_of
from veracity.crawler.inlinks.lookup import look_up_inlinks
from veracity.crawler.search.merging import search
from veracity.demo import sample_web
from veracity.demo.services import LinkList
from veracity.scoring.claims import extract_claims, load_subjects
from veracity.scoring.parsing import parse
from veracity.scoring.truth import reconcile


@pytest.fixture(scope="module")
def web():
    with sample_web() as served:
        yield served


def get(web, url):
    connection = HTTPConnection(urlsplit(web.proxy).netloc)
    connection.request("GET", url)
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


@pytest.fixture(scope="module")
def crawled(web):
    """Every address that links and redirects lead to, with its response."""
    responses, waiting = {}, list(web.seeds)
    while waiting:
        if (url := waiting.pop()) not in responses:
            response = responses[url] = get(web, url)
            links = [anchor.attributes["href"] for anchor in LexborHTMLParser(response.text).css("a[href]")]
            waiting += filter(None, (normalise(link, url) for link in [*links, response.getheader("Location", "")]))
    return responses


def test_links_stay_inside_the_sample_web(web, crawled):
    assert len(web.seeds) >= 12
    assert all(host_of(seed).endswith(".example") for seed in web.seeds)
    assert {f"{origin_of(url)}/" for url in crawled} == set(web.seeds)


def test_robots_meet_one_dead_link_some_redirects_and_a_closed_page(web, crawled):
    rules = {seed: Protego.parse(get(web, f"{seed}robots.txt").text) for seed in web.seeds}
    allowed = {url for url in crawled if rules[f"{origin_of(url)}/"].can_fetch(url, "any")}
    assert [url for url in allowed if crawled[url].status == 404] == [
        "http://health-service.example/leaflets/winter-2019"
    ]
    assert crawled["http://health-service.example/colds"].status == 301
    assert [url for url in crawled.keys() - allowed if crawled[url].status == 200] == [
        "http://health-service.example/staff/rota"
    ]


def test_the_sitemap_leads_to_a_page_that_nothing_links_to(web, crawled):
    [sitemap] = Protego.parse(get(web, "http://health-service.example/robots.txt").text).sitemaps
    [orphan] = {loc.text() for loc in LexborHTMLParser(get(web, sitemap).text).css("loc")} - crawled.keys()
    assert get(web, orphan).status == 200


@pytest.mark.parametrize("url", ["http://unknown.example/", "http://vitablast.example/../web.py", "/"])
def test_anything_else_is_not_found(web, url):
    assert get(web, url).status == 404


def test_search_and_inlinks_work_through_the_proxy_without_a_name_lookup(web, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **kwargs: pytest.fail("a name was looked up"))

    def found(query):
        return [hit.url for hit in with_session(search, [query], 50, web.search, proxy=web.proxy).hits]

    urls = found(web.query)
    assert 12 <= len(urls) <= 20
    assert found("argyria") == ["http://evidence-desk.example/"]
    assert found("zeppelin") == found("rota") == []
    outcome = with_session(look_up_inlinks, urls, web.inlinks, proxy=web.proxy)
    sources = {inlinks.url: inlinks.sources for inlinks in outcome.lists}
    assert sources["http://evidence-desk.example/"] == ("http://encyclopedia.example/wiki/Common_cold",)
    assert sources["http://hidden-cures.example/silver-cures-colds"] == ()
    assert outcome.problems == []


def test_voting_drops_co_authors_where_the_other_methods_do_not(crawled):
    subjects = load_subjects()
    claims = [
        (site_of(url), claim.identifier, claim.attribute, claim.value)
        for url, response in sorted(crawled.items())
        if "/books/" in url
        for claim in extract_claims(parse(Document(url, response.text.encode())), subjects)
        if claim.attribute == "author"
    ]

    def authors(method):
        return {fact.object: fact.value.count(";") + 1 for fact in reconcile(claims, method=method).facts}

    birds, bridges = "isbn:9786990000022", "isbn:9786990000053"
    assert len({claim[0] for claim in claims}) == 6
    assert len(authors("voting")) == 8 and all(claim[1] for claim in claims)
    assert len(claims) == sum("/books/" in url for url in crawled)
    assert [authors("voting")[book] for book in (birds, bridges)] == [1, 1]
    for method in ("truthfinder", "auto"):
        assert [authors(method)[book] for book in (birds, bridges)] == [3, 4]


@pytest.mark.parametrize(
    ("pattern", "found"), [("*.a.example", 1), ("a.example", 0), ("*.a.example/x", 0), ("www.a.example/x", 1)]
)
def test_the_link_list_drops_a_wildcard_before_a_path_as_mediawiki_does(pattern, found):
    article = SimpleNamespace(title="Cited", body='<a href="https://www.a.example/xy">source</a>')
    links = LinkList(SimpleNamespace(pages={"/": article}))
    assert len(links.answer({"euquery": pattern})["query"]["exturlusage"]) == found
