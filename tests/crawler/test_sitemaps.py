import gzip
from contextlib import suppress
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from veracity.corpus.errors import Unreadable
from veracity.crawler.sitemaps import MAX_SITEMAP_BYTES, MAX_SITEMAP_URLS, parse_sitemap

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


def test_a_broken_sitemap_gives_what_came_before_the_fault():
    assert parse_sitemap(urlset(["http://a.example/1", "http://a.example/2"])[:-60], URL).pages == [
        "http://a.example/1"
    ]


@pytest.mark.parametrize(
    "body",
    [b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', b"<html><p>not found</html>", b"\x1f\x8bjunk" * 9],
)
def test_unreadable(body):
    with pytest.raises(Unreadable):
        parse_sitemap(body, URL)


def test_limits():
    with pytest.raises(Unreadable, match="limit"):
        parse_sitemap(gzip.compress(b" " * (MAX_SITEMAP_BYTES + 1), 1), URL)
    assert len(parse_sitemap(urlset([URL] * (MAX_SITEMAP_URLS + 5)), URL).pages) == MAX_SITEMAP_URLS
    assert parse_sitemap(b"<a>" * 100_000, URL).pages == []


@given(st.binary(max_size=80))
def test_junk_gives_web_addresses_or_a_clear_error(junk):
    with suppress(Unreadable):
        assert all(url.startswith("http") for url in parse_sitemap(b"<urlset><url><loc>" + junk + b"</loc>", URL).pages)
