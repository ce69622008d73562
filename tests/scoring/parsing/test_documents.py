import codecs
import random
import time

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.scoring.parsing.samples import ARTICLE, PROSE, page_of, pdf_of, text_page
from veracity.corpus.errors import Unreadable
from veracity.corpus.records import Document
from veracity.scoring.features import FeatureExtractor
from veracity.scoring.parsing import limits, parse
from veracity.scoring.parsing.language import language_of
from veracity.scoring.signals import read_signals


@pytest.mark.parametrize(
    ("body", "content_type", "text"),
    [
        (codecs.BOM_UTF8 + "<p>café".encode(), "text/html; charset=cp1251", "café"),
        ("<p>café".encode("utf-16"), "text/html", "café"),
        ("<meta charset=utf-8><p>Привет".encode("cp1251"), "text/html; charset=cp1251", "Привет"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=gbk"><p>健康'.encode("gbk"), "text/html", "健康"),
        (b"<p>+2AA- ok", "text/html; charset=utf-7", "+2AA- ok"),
        ("<p>café".encode(), "text/html; charset=no-such-label", "café"),
        (b"<p>a\xff b &#xD800;", "text/html; charset=utf-8", "a\ufffd b \ufffd"),
        ("<p>café".encode(), "", "café"),
        ("a < b: café".encode("cp1252"), "text/plain; charset=latin1", "a < b: café"),
    ],
)
def test_encodings(body, content_type, text):
    assert parse(Document(None, body, content_type)).text == text


def test_plain_text_has_its_wrapped_lines_joined_and_no_markup():
    page = text_page("Asthma\r\n\r\nMost people keep their asthma under control with\r\nan inhaler.\r\nSee a nurse.")
    assert page.text == "Asthma\nMost people keep their asthma under control with an inhaler.\nSee a nurse."
    assert page.tree is None


def test_a_pdf_is_known_by_its_content():
    body = pdf_of([["Most people keep their asthma under control with", "an inhaler."], ["See a nurse."]])
    page = parse(Document(None, body, "text/html", headers={"x-robots-tag": "noindex"}))
    assert page.text == "Most people keep their asthma under control with an inhaler.\nSee a nurse."
    assert (page.title, page.opt_outs) == ("Living with asthma", ("noindex",))
    signals = read_signals(page)
    assert (signals.author, signals.published) == ("Mira Holt", "2021-03-04")


def test_pdf_pages_past_the_limit_are_left_out():
    body = pdf_of([[f"Page {number}."] for number in range(1, limits.MAX_PDF_PAGES + 5)])
    assert parse(Document(None, body, "application/pdf")).text.endswith(f"Page {limits.MAX_PDF_PAGES}.")


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
HOSTILE = {
    "nested": (lambda: b"<div>" * 100_000, "text/html", "nested"),
    "nested and closed": (lambda: b"<DIV>" * 20_000 + b"</DIV>" * 20_000, "text/html", "nested"),
    "nested among stray ends": (lambda: b"<blockquote></x>" * 20_000, "text/html", "nested"),
    "attributes": (lambda: b"<a " + b" ".join(b"a%d=1" % n for n in range(100_000)) + b">", "text/html", "attributes"),
    "nested, with ends in comments": (lambda: b"<div><!--</div>-->" * 20_000, "text/html", "nested"),
    "deep and long": (lambda: b"<b>" * 4000 + b"<br>" * 30_000, "text/html", "nested"),
    "attributes that hold tags": (lambda: b"<a " + b'a="<" ' * 20_000 + b">", "text/html", "attributes"),
    "body tags": (lambda: b"<body a b c d e f g h i j>" * 3000, "text/html", "attributes"),
    "reopened": (lambda: b"".join(b"<p><b id=%d>" % n for n in range(2000)), "text/html", "unclosed"),
    "tags": (lambda: b"<br>" * (limits.MAX_TAGS + 1), "text/html", "tags"),
    "size": (lambda: b"a" * (limits.MAX_TEXT_BYTES + 1), "text/plain", "larger"),
    "junk": (lambda: random.Random(0).randbytes(5000), "text/html", "binary"),
    "image": (lambda: b"GIF89a", "image/gif", "not HTML"),
    "broken pdf": (lambda: b"%PDF-1.4\nnothing more", "application/pdf", "damaged"),
    "locked pdf": (lambda: pdf_of([["Secret"]], LOCK), "application/pdf", "password"),
    "large pdf": (lambda: b"%PDF-" + bytes(limits.MAX_PDF_BYTES), "application/pdf", "larger"),
}


@pytest.mark.parametrize(("make", "content_type", "cause"), HOSTILE.values(), ids=HOSTILE)
def test_unreadable_documents_name_the_cause(make, content_type, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(Document(None, make(), content_type))


@pytest.mark.parametrize(
    "before",
    [
        "<div>" * (limits.MAX_NESTING - 10),
        "<font size=2>" * 2000,
        "<li><br>" * 6000,
        "<svg>" + '<path d="M0"/>' * 6000 + "</svg>",
        f"<script>if (a<b {'x ' * 9000}) write('{'<div>' * 9000}')</script>",
        f'<div data-icon="<g {"1 2 " * 5000}"></div>',
    ],
    ids=["deep", "old editor", "optional ends", "drawing", "script", "quoted drawing"],
)
def test_untidy_pages_within_the_limits_are_read(before):
    assert PROSE in page_of(before + ARTICLE).text


def test_json_ld_is_unpacked_and_bad_scripts_are_left_out():
    scripts = [
        '{"@graph": [{"@type": "A"}, 3]}',
        '//<![CDATA[\n[{"@type": "B", "name": "two\nlines"}]\n//]]>',
        "{broken",
        '{"a":' * 100 + "1" + "}" * 100,
        "[" * 100_000 + "]" * 100_000,
    ]
    page = page_of(head="".join(f'<script type="application/ld+json">{script}</script>' for script in scripts))
    assert page.json_ld == [{"@type": "A"}, {"@type": "B", "name": "two lines"}]
    assert not page.has_scripts


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (PROSE, "en"),
        ("Aspirin reduces fever. Ibuprofen relieves pain.", "en"),
        ("Diabetes mellitus\nHypertension\nAsthma\nOsteoporosis\nMigraine\nPsoriasis", "en"),
        ("La diabetes es una enfermedad crónica que afecta a la forma en que el cuerpo usa los alimentos.", "es"),
        ("Asthma ist eine Erkrankung der Atemwege, die sich oft schon in der Kindheit zeigt und bleibt.", "de"),
        ("Диабет — это хроническое заболевание обмена веществ, которое требует лечения", "ru"),
        ("404", None),
    ],
)
def test_language(text, language):
    assert language_of(text) == language


FRAGMENTS = [
    *(
        f"<{slash}{tag}>"
        for tag in ("p", "h1", "b", "td", "table", "svg", "nav", "time", "script")
        for slash in ("", "/")
    ),
    *("<a href=/x>", "<a href>", "<frameset>", "<meta name=author content>", "<i class=author>", "<!--", "\0", "\xa0"),
    *("By Ann Lee ", "Updated 31/02/2020 ", "published 0000-00-00 ", "May 2020", " ", "é健", PROSE),
    '<script type="application/ld+json">{"@type":["Article"],"author":[{"@id":[]},null],"datePublished":7}</script>',
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join))
def test_any_markup_goes_through_every_stage(extractor, html):
    page = parse(Document("https://a.example/", f"<html>{' ' * 1024}{html}".encode()))
    signals = read_signals(page)
    assert page.text == "" or all(line and line == " ".join(line.split()) for line in page.text.split("\n"))
    assert len(orjson.loads(orjson.dumps(signals))["checklist"]) == 4
    assert len(extractor.extract([page], [signals])) == 1


@pytest.fixture(scope="module")
def extractor():
    return FeatureExtractor.load()


def test_words_that_english_shares_with_another_language_do_not_make_a_text_english():
    assert language_of("Diabetes is een ziekte waarbij het lichaam te veel of te weinig van de suiker at.") != "en"


LONG = "x" * 3_000_000
REREAD = {
    "parent's class": lambda: f'<div class="{LONG}">' + "<p hidden>a</p><button>b</button>" * 20_000,
    "parent's tag": lambda: f"<{LONG}>" + '<a href="#a">b</a>' * 50_000,
    "text before marks": lambda: f"<p>{LONG}<b>y</b>" + "<sup><i></i></sup>" * 50_000,
    "title": lambda: f'<title>{LONG}</title><script>{{"title": "xxy", "body": [' + '"abc",' * 50_000,
}


@pytest.mark.parametrize("make", REREAD.values(), ids=REREAD)
def test_one_long_part_is_not_read_again_for_each_of_many(make):
    start = time.process_time()
    page_of(make())
    assert time.process_time() - start < 5
