import gzip
from contextlib import suppress
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from veracity.corpus.errors import Unreadable
from veracity.crawler.sitemaps import MAX_SITEMAP_BYTES, MAX_SITEMAP_URLS, opens_as_listing, parse_sitemap

URL = "http://a.example/sitemap.xml"


def urlset(urls):
    entries = "".join(f"<url><loc> {escape(url)}\n</loc><lastmod>2020</lastmod></url>" for url in urls)
    return f'\n<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'.encode()


@given(st.lists(st.from_regex(r"http://a\.example/[a-z]{1,5}\?a=1&b=[0-9]", fullmatch=True), max_size=5))
def test_every_form_gives_the_same_addresses(urls):
    for body in (urlset(urls), gzip.compress(urlset(urls)), "\ufeff".encode() + "\r\n".join(urls).encode()):
        assert parse_sitemap(body, URL).pages == urls


def test_an_index_lists_sitemaps_and_images_are_not_pages():
    index = b"<sitemapindex><sitemap><loc>http://a.example/1.xml</loc></sitemap></sitemapindex>"
    assert parse_sitemap(index, URL).sitemaps == ["http://a.example/1.xml"]
    images = (
        b"<urlset><url><loc><![CDATA[/p]]></loc><image:image><image:loc>/i</image:loc></image:image></url></urlset>"
    )
    assert parse_sitemap(images, URL).pages == ["http://a.example/p"]


RSS = """<?xml version="1.0"?><!-- made by a blog --><rss xmlns:atom="http://www.w3.org/2005/Atom"><channel>
<link>http://a.example/</link><atom:link rel="self" href="/feed"/><image><link>/logo</link></image>
<item><title>Q&nbsp;A</title><guid>http://a.example/?p=1</guid><link> /1 </link><enclosure url="/1.mp3"/></item>
<item><guid>http://a.example/2</guid><comments>/talk</comments></item>
<item><guid isPermaLink="false">http://a.example/id</guid></item></channel></rss>"""
RDF = """<rdf:RDF><channel><link>/</link></channel><item><link>/1</link></item><item><link>/2</link></item></rdf:RDF>"""
ATOM = """\ufeff<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/news/"><link href="/"/>
<entry><link rel="edit" href="/edit"/><link href="../1"/><source><link href="/elsewhere"/></source></entry>
<entry xml:base="../"><link rel="alternate" href="2"/><link rel="enclosure" href="/2.mp3"/></entry></feed>"""


@pytest.mark.parametrize("feed", [RSS, RDF, ATOM])
def test_a_feed_gives_its_entries_and_nothing_else(feed):
    assert opens_as_listing(feed.encode())
    assert parse_sitemap(feed.encode(), URL).pages == ["http://a.example/1", "http://a.example/2"]


@pytest.mark.parametrize(
    "text", [b"<!DOCTYPE html><html><rss>", b"<?xml?><svg>", b"<feedback>", b"rss", b"<!--" * 9999]
)
def test_other_documents_are_not_taken_for_feeds(text):
    assert not opens_as_listing(text)


def test_a_broken_sitemap_gives_what_came_before_the_fault():
    assert parse_sitemap(urlset(["http://a.example/1", "http://a.example/2"])[:-60], URL).pages == [
        "http://a.example/1"
    ]


@pytest.mark.parametrize(
    "body",
    [
        b'<!DOCTYPE rss [<!ENTITY b "c">]><rss>&b;</rss>',
        b"<html><p>not found</html>",
        b"<html><p>not found</p></html>",
        b"Not found",
        b"\x1f\x8bjunk" * 9,
    ],
)
def test_unreadable(body):
    with pytest.raises(Unreadable):
        parse_sitemap(body, URL)


def test_limits():
    with pytest.raises(Unreadable, match="limit"):
        parse_sitemap(gzip.compress(b" " * (MAX_SITEMAP_BYTES + 1), 1), URL)
    assert len(parse_sitemap(urlset([URL] * (MAX_SITEMAP_URLS + 5)), URL).pages) == MAX_SITEMAP_URLS
    assert parse_sitemap(b"<urlset>" + b"<a>" * 100_000, URL).pages == []


@given(st.binary(max_size=80))
def test_junk_gives_web_addresses_or_a_clear_error(junk):
    with suppress(Unreadable):
        assert all(url.startswith("http") for url in parse_sitemap(b"<urlset><url><loc>" + junk + b"</loc>", URL).pages)


@pytest.mark.parametrize("encoding", ["UTF-8", "Shift_JIS", "EUC-JP", "GB2312", "Big5"])
@pytest.mark.parametrize("title", ["日本", "Q&nbsp;A", "Q & A", "Q&A", "a\x0bb"])
@pytest.mark.parametrize("standalone", ["yes", "no"])
def test_a_feeds_slips_and_encoding_cost_no_address(encoding, title, standalone):
    links = ["/日本", "/?a=1&copy=2", "/?a=1&amp;b=2", "<![CDATA[/?a=1&c=2]]>"]
    items = "".join(f"<item><title>{title}</title><link>{link}</link></item>" for link in links)
    feed = f'<?xml version="1.0" encoding="{encoding}" standalone="{standalone}"?><rss><channel>{items}</channel></rss>'
    paths = ["%E6%97%A5%E6%9C%AC", "?a=1&copy=2", "?a=1&b=2", "?a=1&c=2"]
    assert parse_sitemap(feed.encode(encoding), URL).pages == [f"http://a.example/{path}" for path in paths]
