import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from veracity.crawler.fetching.robots import RobotsCache, parse_robots

ORIGIN = "http://a.example"


def robots(text):
    return parse_robots(text.encode(), f"{ORIGIN}/robots.txt")


@pytest.mark.parametrize(
    ("text", "path", "allowed"),
    [
        ("\ufeffUser-agent: *\nDisallow: /x", "/x", False),
        ("User-agent: *\nDisallow: /*/output/", "/a/output/b", False),
        ("User-agent: *\nDisallow: /*?*", "/a?b=1", False),
        ("User-agent: *\nDisallow: /*?*", "/a", True),
        ("User-agent: *\nDisallow: /\nAllow: /en/$", "/en/", True),
        ("User-agent: *\nDisallow: /\nAllow: /en/$", "/en/more", False),
        ("User-agent: *\nDisallow: /en/\nAllow: /en/geo/", "/en/geo/x", True),
        ("User-agent: *\nAllow: /en/\nDisallow: /en/geo/", "/en/geo/x", False),
        ("User-agent: *\nDisallow: /tie\nAllow: /tie", "/tie", True),
        ("User-agent: vera\nDisallow: /", "/x", True),
        ("User-agent: city\nDisallow: /", "/x", True),
        ("User-agent: veracity-other\nDisallow: /", "/x", True),
        ("user-agent: VERACITY/1.0\ndisallow: /", "/x", False),
        ("User-agent: other\nUser-agent: veracity\n\nDisallow: /x # note", "/x", False),
        ("User-agent: veracity\nDisallow: /a\nUser-agent: other\nDisallow: /x", "/x", True),
        ("User-agent: veracity\nDisallow:\nUser-agent: *\nDisallow: /", "/x", True),
        ("User-agent: *\r\nDisallow: /x\rDisallow: /y", "/y", False),
        ("User-agent: *\nDisallow: /", "/robots.txt", True),
        ("Disallow: /", "/x", True),
        ("User-agent: *\nDisallow: /café", "/caf%C3%A9", False),
    ],
)
def test_rules(text, path, allowed):
    assert robots(text).allows(ORIGIN + path) is allowed


def test_our_groups_are_merged_and_the_general_one_ignored():
    rules = robots(
        "User-agent: veracity\nDisallow: /a\nUser-agent: *\nDisallow: /b\nUser-agent: veracity\nDisallow: /c"
    )
    assert [rules.allows(f"{ORIGIN}/{name}") for name in "abc"] == [False, True, False]


@pytest.mark.parametrize(("value", "delay"), [("10", 10), ("0.5", 0.5), ("-3", 0), ("soon", 0), ("nan", 0)])
def test_crawl_delay(value, delay):
    assert robots(f"User-agent: *\nCrawl-delay: {value}").delay == delay


def test_sitemaps_belong_to_no_group():
    rules = robots("Sitemap: /a.xml\nUser-agent: other\nSitemap: http://b.example/b.xml\nSitemap: ftp://c/")
    assert rules.sitemaps == (f"{ORIGIN}/a.xml", "http://b.example/b.xml")


@given(st.binary(max_size=200))
def test_junk_before_a_group_changes_nothing(junk):
    assert not parse_robots(junk + b"\nAllow: /y\nUser-agent: veracity\nDisallow: /x", ORIGIN + "/").allows(
        ORIGIN + "/x"
    )


def test_the_cache_forgets_after_a_day(monkeypatch):
    cache = RobotsCache()
    cache.put(ORIGIN, robots(""))
    assert cache.get(ORIGIN)
    tomorrow = time.time() + 24 * 3600 + 1
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert cache.get(ORIGIN) is None


def test_the_cache_is_bounded_and_keeps_what_is_in_use():
    cache, rules = RobotsCache(), robots("User-agent: *\nDisallow: /" + "x" * 10_000)
    for number in range(1000):
        cache.put(f"http://{number}.example", rules)
        assert cache.get("http://0.example")
    assert cache.get("http://1.example") is None
