"""The parsers that this project wrote, each as a function of bytes that raises if the parser is at fault."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import orjson

from veracity.corpus.content_coding import decoded
from veracity.corpus.errors import Unreadable, VeracityError
from veracity.corpus.media import readable_type
from veracity.corpus.records import Document
from veracity.corpus.urls import normalise, origin_of, site_of
from veracity.crawler.fetching.catch_alls import CatchAlls
from veracity.crawler.fetching.cookies import cookie_header, with_cookies_set
from veracity.crawler.fetching.robots import parse_robots
from veracity.crawler.links import shape_fault
from veracity.crawler.sitemaps import opens_as_listing, parse_sitemap
from veracity.crawler.tasks import Task, offer
from veracity.demo.web import load_web
from veracity.scoring.claims import extract_claims, load_subjects
from veracity.scoring.parsing import parse
from veracity.scoring.signals import read_signals
from veracity.scoring.truth import Kind, format_people, read_people, reconcile
from veracity.scoring.truth.facts.matching import key_of
from veracity.scoring.values import read_together, recognise
from veracity.scoring.verify.statements import tidied, understand

_URL = "https://shop.example/books/1"
_subjects = cache(load_subjects)


@dataclass(frozen=True)
class Target:
    check: Callable[[bytes], None]
    seeds: Callable[[], list[str]]


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def names(data: bytes) -> None:
    format_people(read_people(_text(data))).encode()
    read_together(_text(data).split("|")[:8], Kind.PEOPLE)


def values(data: bytes) -> None:
    texts = _text(data).split("|")[:8]
    recognise("", texts)
    for kind in Kind:
        read_together(texts, kind)


def truth(data: bytes) -> None:
    claims = [(f"site {number}", "thing", "size", text) for number, text in enumerate(_text(data).split("|")[:8])]
    with suppress(VeracityError):
        assert all(0 <= fact.confidence <= 1 for fact in reconcile(claims).facts)


def _read(document: Document) -> None:
    with suppress(Unreadable):
        page = parse(document)
        claims = extract_claims(page, _subjects())
        # What cannot be serialised cannot be stored.
        orjson.dumps([page.title, page.text, read_signals(page), claims])
        for claim in claims:
            key_of(claim.object)
        for link in page.links:
            _check_address(link)


def markup(data: bytes) -> None:
    _read(Document(_URL, data))


def prose(data: bytes) -> None:
    about_health = b"A doctor can tell patients which medicine treats the symptoms of this disease. "
    _read(Document(_URL, about_health + data, "text/plain; charset=utf-8"))


def statements(data: bytes) -> None:
    with suppress(VeracityError):
        understand(tidied(_text(data)))


def _check_address(url: str) -> None:
    """It must pass through the frontier, whose lines are split at tabs, unchanged."""
    assert url.startswith(("http://", "https://")) and normalise(url) == url, url
    assert Task.decode(offer(url, 1).removeprefix(f"{site_of(url)}\t")).url == url
    shape_fault(url)


def sitemaps(data: bytes) -> None:
    opens_as_listing(data)
    with suppress(Unreadable):
        sitemap = parse_sitemap(data, _URL)
        for url in (*sitemap.pages, *sitemap.sitemaps):
            _check_address(url)


def replies(data: bytes) -> None:
    """The first line serves as each header, and the rest is the body."""
    line, _, body = data.partition(b"\n")
    header = line.decode(errors="surrogateescape")
    readable_type(header, _URL)
    with suppress(Unreadable):
        body = decoded(body, [header], 2**16)
    task = Task(_URL, hops=1, cookies=with_cookies_set((), _URL, header.split("|")))
    sent = cookie_header(Task.decode(task.encode()).cookies, _URL) or ""
    assert sent.isascii() and sent.isprintable(), sent
    catch_alls = CatchAlls()
    for name in "abc":
        catch_alls.recognises(normalise(f"./{header}{name}", _URL) or _URL, body)
    if probe := catch_alls.take_probe(origin_of(_URL)):
        _check_address(probe.url)


def robots(data: bytes) -> None:
    rules = parse_robots(data, _URL)
    assert not math.isnan(rules.delay) and rules.delay >= 0
    rules.allows(_URL + "a" * 200)
    for url in rules.sitemaps:
        _check_address(url)


def _pages() -> list[str]:
    pages = (page for site in load_web().values() for page in list(site.pages.values())[:3])
    return [f"<html><head><title>{page.title}</title>{page.head}</head><body>{page.body}" for page in pages]


def _sentences() -> list[str]:
    texts = (parse(Document(_URL, html.encode())).text for html in _pages())
    return [*_STATEMENTS, *(line for text in texts for line in text.splitlines() if len(line) > 60)]


_NAMES = [
    "Knuth, Donald E.|D. E. Knuth|Donald Ervin Knuth, Jr.",
    "Dr. María de la Cruz, PhD (Editor); O'Neil JK and van der Berg, T. et al.",
    "by J.R.R. TOLKIEN & Christopher Tolkien (ed.) / 李明 with Anne-Marie St. John III",
]
_VALUES = [
    "1 kg|1,000 g|2.2 lb|1.000,5|-3e5|1/2|½ cup|5'11\"",
    "$1.2 million|119.01 EUR|£5|45%|(12.5)|10-20 mg|98.6 °F|3 bn",
    "2021-03-04T12:30:00+01:00|4 March 2021|3/4/21|Mar. 4th, 2021 7:05 pm EST|12:30|1999|1h 30m",
    "978-0-201-89683-1|0201896834|AB-1234|n/a|yes|1e308|0",
]
_STATEMENTS = [
    "Does vitamin C cure the common cold?",
    "It is not true that zinc doesn't help with colds, flu or a sore throat in children",
    "Adults should not take more than 4,000 mg of paracetamol (acetaminophen) a day",
    "The normal body temperature is between 36.5 and 37.5 °C",
    "Who wrote The Salt Road? The author of The Salt Road is Ada Abbott",
]
_SITEMAPS = [
    '<?xml version="1.0" encoding="UTF-8"?><urlset><url><loc> https://a.example/x?a=1&amp;b=%41 </loc></url></urlset>',
    "<!DOCTYPE s><s:sitemapindex><sitemap><loc><![CDATA[//u:p@[::1]:80/../s.xml#x]]></loc></sitemap></s:sitemapindex>",
    '<!-- x --><rss><channel><item><link>/a&nbsp;</link><guid isPermaLink="true">http://a.example/b</guid></item>',
    '<feed xml:base="//b.example/c/"><entry xml:base="d/"><link rel="alternate" href="../e"/></entry></feed>',
    "https://bücher.example/ä\nhttp://xn--bcher-kva.example:8080/b",
]
_REPLIES = [
    'text/html; charset="utf-8", x-gzip, deflate, br, zstd\n<p>Nothing is at /a/b.php?c=1',
    "a=1; Path=/; Domain=.a.example; Max-Age=60; Secure|b=; Expires=Thu, 01 Jan 2970 00:00:00 GMT; Version=1; Port\n",
]
_ROBOTS = [
    "User-agent: *\nDisallow: /books/*a$\nAllow: /%7Ea # note\nCrawl-delay: 1.5\nSitemap: /sitemap.xml\n",
    "user agent: Veracity/1\r\ndisallow:/*1*a*b\r\ncrawl-delay: 1e3\r\n",
]

TARGETS = {
    "names": Target(names, lambda: _NAMES),
    "values": Target(values, lambda: _VALUES),
    "truth": Target(truth, lambda: _NAMES + _VALUES),
    "markup": Target(markup, _pages),
    "prose": Target(prose, _sentences),
    "statements": Target(statements, lambda: _STATEMENTS),
    "sitemaps": Target(sitemaps, lambda: _SITEMAPS),
    "replies": Target(replies, lambda: _REPLIES),
    "robots": Target(robots, lambda: _ROBOTS),
}
