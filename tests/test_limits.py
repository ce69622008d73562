"""Each limit of docs/limits.md, tried just past it through the command, under a cap on memory and CPU time."""

import gzip
import resource
import sys

import pytest

from tests.daemon import Daemon
from tests.scoring.parsing.samples import pdf_of
from tests.web import LEAFLET, Reply, page, redirect
from veracity.corpus.media import MAX_DOCUMENT_BYTES
from veracity.crawler.fetching.fetcher import MAX_REDIRECTS
from veracity.crawler.fetching.robots import MAX_CRAWL_DELAY
from veracity.crawler.links import MAX_URL_LENGTH
from veracity.crawler.options import CrawlOptions
from veracity.crawler.sitemaps import MAX_SITEMAP_BYTES, MAX_SITEMAP_URLS
from veracity.io.rows import tables
from veracity.scoring.parsing import limits
from veracity.scoring.verify.statements import LONGEST_STATEMENT
from veracity.settings import WebOptions
from veracity.web.api.bodies import MAX_ITEMS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")

_MEMORY_BYTES = 2**30
_CPU_SECONDS = 30
_PAGE_BYTES = CrawlOptions().max_bytes


def _cap():
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (_CPU_SECONDS, _CPU_SECONDS))


@pytest.fixture
def capped(command):
    """The caps hold for the command and for each service that it starts."""
    start = command.start
    command.start = lambda *arguments, **options: start(*arguments, preexec_fn=_cap, **options)
    return command


def test_documents_are_read_at_each_limit_and_refused_past_it(capped, tmp_path):
    text = f"<p>{LEAFLET}</p>".encode()
    pdf = pdf_of([LEAFLET.split(". ")])
    makers = {
        "size.html": (limits.MAX_TEXT_BYTES, lambda n: text.ljust(n), "larger than 20 MB"),
        "size.pdf": (MAX_DOCUMENT_BYTES, lambda n: pdf.replace(b"\n", b"\n%".ljust(n - len(pdf)) + b"\n", 1), "limit"),
        "tags.html": (limits.MAX_TAGS, lambda n: text + b"<br>" * (n - 2), "more than 250,000 tags"),
        "nesting.html": (limits.MAX_NESTING, lambda n: b"<div>" * n + LEAFLET.encode(), "nested more than 5,000"),
        "attributes.html": (
            limits.MAX_ATTRIBUTES,
            lambda n: b"<p %b>%b" % (b" ".join(b"a%d=1" % each for each in range(n)), text),
            "more than 2,000 attributes",
        ),
    }
    for name, (limit, make, _) in makers.items():
        (tmp_path / f"at-{name}").write_bytes(make(limit))
        (tmp_path / f"past-{name}").write_bytes(make(limit + 1))
    paths = [tmp_path / f"{side}-{name}" for name in makers for side in ("at", "past")]
    rows = capped.rows("score", *paths, "--workers", 1)
    for (name, (*_, cause)), at, past in zip(makers.items(), rows[::2], rows[1::2], strict=True):
        assert (name, at.get("error")) == (name, None)
        assert cause in past["error"]


def test_a_crawl_refuses_what_is_past_a_limit_and_goes_on(capped, web):
    def undeclared(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + b" " * (_PAGE_BYTES + 1))

    def packed(size):
        return gzip.compress(b" " * size, 1)

    def hops(name, count):
        web.pages |= {f"http://{name}.example/{n}": redirect(str(n + 1)) for n in range(count)}
        web.pages[f"http://{name}.example/{count}"] = page()
        return f"http://{name}.example/0"

    web.pages["http://slow.example/robots.txt"] = Reply(f"User-agent: *\nCrawl-delay: {MAX_CRAWL_DELAY + 1}")
    web.pages |= {
        "http://a.example/declared": Reply(headers={"Content-Length": _PAGE_BYTES + 1}),
        "http://b.example/undeclared": undeclared,
        "http://c.example/packed": Reply(packed(_PAGE_BYTES + 1), headers={"Content-Encoding": "gzip"}),
        "http://d.example/bomb": Reply(packed(2**24) * 128, headers={"Content-Encoding": "gzip"}),
        "http://e.example/sitemap.xml.gz": Reply(packed(MAX_SITEMAP_BYTES + 1)),
    }
    expected = {url: "too_large" for url in web.pages if "robots" not in url} | {
        "http://e.example/sitemap.xml.gz": "unreadable",
        "http://slow.example/": "crawl_delay_too_long",
        hops("near", MAX_REDIRECTS): "stored",
        hops("far", MAX_REDIRECTS + 1): "too_many_redirects",
    }
    capped("crawl", *expected)
    assert {row["url"]: row["outcome"] for row in capped.rows("export", "urls")} == expected


def test_links_past_a_limit_are_left_out_and_counted(capped, web):
    """The frontier has room for one URL, so nearly every link that is read is counted, and few are fetched."""
    listed = "".join(f"<url><loc>/listed/{n}</loc></url>" for n in range(MAX_SITEMAP_URLS + 1))
    longest = "http://a.example/".ljust(MAX_URL_LENGTH + 1, "x")
    web.pages["http://a.example/links"] = page(longest, *range(limits.MAX_LINKS))
    web.pages["http://a.example/sitemap.xml"] = Reply(f"<urlset>{listed}</urlset>")
    capped.env["VERACITY_CRAWL_MAX_QUEUED"] = "1"
    capped("crawl", *web.pages)
    (status,) = capped.rows("status")
    refused = status["links_not_followed"]
    admitted = len(web.fetched()) - 2
    assert admitted < 20
    assert refused == {"trap": 1, "frontier_full": MAX_SITEMAP_URLS + limits.MAX_LINKS - 1 - admitted}


def test_a_table_that_unpacks_past_the_limit_is_refused(capped, tmp_path):
    path = tmp_path / "claims.csv.gz"
    path.write_bytes(gzip.compress(b"a" * 2**24) * (tables.MAX_BYTES >> 24) + gzip.compress(b"a"))
    assert "unpacks to more than 200 times its size" in capped.error("truth", path)


def test_uploads_and_statements_past_a_limit_are_refused(capped):
    with Daemon(capped, "web") as daemon:
        body = b'{"text": "A cold."}'.ljust(WebOptions().max_body_bytes)
        post = lambda content: daemon.http.post("/score", content=content, headers={"Content-Type": "application/json"})  # noqa: E731
        assert [post(each).status_code for each in (body, body + b" ", iter([body, b" "]))] == [200, 413, 413]
        reply = daemon.http.post("/items", json={"items": [{"id": n, "text": "a"} for n in range(MAX_ITEMS + 1)]})
        assert (reply.status_code, "1000" in reply.json()["error"].replace(",", "")) == (422, True)
    assert f"{LONGEST_STATEMENT} characters at most" in capped.error("verify", "x" * (LONGEST_STATEMENT + 1))
