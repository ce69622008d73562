import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.scoring.parsing.samples import page_of
from veracity.corpus.records import Document
from veracity.corpus.urls import normalise
from veracity.scoring.parsing import parse
from veracity.scoring.parsing.limits import MAX_LINKS
from veracity.scoring.parsing.links import resolve_all

SITE = "https://clinic.example"
STARTS = ["", "/", "//", "http://", "https://", "http://a.example", "https://a.example/", "//a.example", "mailto:", "#"]
PIECES = [*"/?#.%:@\\ \t\n'\"<>^|`{}[]~=&-_+é", "..", "%2e", "%2E", "a", "B", "1", "0x", "xn--", ".com", ":80", "%41"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from(STARTS), st.lists(st.sampled_from(PIECES), max_size=6).map("".join)), max_size=9
    ),
    st.sampled_from([None, f"{SITE}/", f"{SITE}/a/b?c", "http://127.0.0.1:8080/x"]),
)
def test_the_fast_path_equals_the_url_standard(parts, base):
    references = [start + rest for start, rest in parts]
    assert resolve_all(references, base) == [normalise(reference, base) for reference in references]


def test_links_are_distinct_absolute_and_in_order():
    page = page_of('<a href="b#x">1</a><a href="/a">2</a><a href="b">3</a><map><area href="../c"></map><a name="n">')
    assert page.links == [f"{SITE}/guides/b", f"{SITE}/a", f"{SITE}/c"]


def test_a_bad_link_is_skipped_and_the_others_kept():
    page = page_of('<a href="http://[IP">1</a><a href="mailto:a@b.example">2</a><a href="/ok">3</a><a href>4</a>')
    assert (page.links, page.mail_links) == ([f"{SITE}/ok"], 1)


def test_paths_in_scripts_are_not_links():
    assert page_of("""<script>go("/next"); write('<a href="/hidden">x</a>')</script>""").links == []


@pytest.mark.parametrize(
    ("base", "link"),
    [("https://cdn.example/x/", "https://cdn.example/x/a"), ("/y/", f"{SITE}/y/a"), ("http://[", f"{SITE}/guides/a")],
)
def test_base(base, link):
    assert page_of('<a href="a">1</a>', f'<base target="_top"><base href="{base}">').links == [link]


@pytest.mark.parametrize("url", [None, "file:///saved/page.html"])
def test_without_a_web_address_only_absolute_links_are_known(url):
    assert page_of('<a href="/a">1</a><a href="http://b.example">2</a>', url=url).links == ["http://b.example/"]


def test_a_link_is_nofollow_only_if_every_mention_is():
    page = page_of('<a rel="ugc NoFollow" href="/a">1</a><a rel=nofollow href="/b">2</a><a href="/b#top">3</a>')
    assert page.nofollow == {f"{SITE}/a"}


@pytest.mark.parametrize("content", ["0; url=/new", "5;URL='/new'", "0, /new"])
def test_a_refresh_is_a_link(content):
    assert page_of(head=f'<meta http-equiv="Refresh" content="{content}">').links == [f"{SITE}/new"]
    assert page_of(head='<meta http-equiv="refresh" content="300">').links == []


def test_frames_are_links():
    page = parse(Document(f"{SITE}/", b'<frameset><frame src="menu.html"></frameset>'))
    assert (page.links, page.text) == ([f"{SITE}/menu.html"], "")


def test_links_past_the_limit_are_left_out():
    assert len(page_of("".join(f'<a href="/{n}">x</a>' for n in range(MAX_LINKS + 9))).links) == MAX_LINKS


@pytest.mark.parametrize(
    ("head", "headers", "nofollow", "opt_outs"),
    [
        ('<meta name="ROBOTS" content="NOINDEX, NOFOLLOW">', {}, True, ("noindex",)),
        ('<meta name="robots" content="all"><meta name="robots" content="noai">', {}, False, ("noai",)),
        ('<meta name="veracity" content="none">', {}, True, ("noindex",)),
        ('<meta name="otherbot" content="none">', {}, False, ()),
        ('<meta name="robots" content="max-image-preview:none, noimageai">', {}, False, ()),
        ('<meta name="tdm-reservation" content="1">', {}, False, ("tdm",)),
        ('<meta name="tdm-reservation" content="0">', {"tdm-reservation": "1"}, False, ("tdm",)),
        ("", {"tdm-reservation": "0"}, False, ()),
        ("", {"x-robots-tag": "max-snippet: 20, nofollow"}, True, ()),
        ("", {"x-robots-tag": "unavailable_after: 25 Jun 2010 15:00:00 PST, noai"}, False, ("noai",)),
        ("", {"x-robots-tag": "otherbot: noindex, nofollow"}, False, ()),
        ("", {"x-robots-tag": "otherbot: noindex, Veracity: nofollow"}, True, ()),
        ("", {"x-robots-tag": "otherbot: nofollow\nnoindex"}, False, ("noindex",)),
    ],
)
def test_directives(head, headers, nofollow, opt_outs):
    page = page_of('<a href="/a">1</a>', head, headers=headers)
    assert (bool(page.nofollow), page.opt_outs) == (nofollow, opt_outs)


def test_overlong_links_and_bases_are_left_out():
    long = "x" * 5000
    html = f'<base href="/{long}/"><a href=a>a</a><a href="{SITE}/{long}">b</a><a href="{SITE}/c">c</a>'
    assert parse(Document(f"{SITE}/", html.encode())).links == [f"{SITE}/c"]


def test_the_other_pages_of_a_series_are_links():
    head = """<base href="/b/"><link rel="Next" href="2"><link rel="prefetch prev" href="0"><link rel="next">
    <link rel="stylesheet" href="s"><link rel="next nofollow" href="3">"""
    header = '</font>; rel=preload, <4?a,b>; title="More"; rel="next last"\n<5>;rel=next'
    page = parse(Document(f"{SITE}/a/1", head.encode(), "text/html", headers={"link": header}))
    assert page.links == [f"{SITE}/{path}" for path in ("b/2", "b/0", "b/3", "a/4?a,b", "a/5")]
    assert page.nofollow == {f"{SITE}/b/3"}
