import orjson
import pytest

from tests.scoring.parsing.samples import ARTICLE, PROSE, page_of, text_page
from veracity.scoring.signals import read_signals
from veracity.scoring.signals.dates import iso_date
from veracity.scoring.signals.readability import readability, syllables
from veracity.scoring.text.tokens import Tokens


def grades_of(text):
    return readability(Tokens(text))


def json_ld(*items):
    return f'<script type="application/ld+json">{orjson.dumps(items).decode()}</script>'


def signals_of(markup, **options):
    return read_signals(page_of(f"<h1>Asthma</h1>{markup}{ARTICLE}", **options))


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("2020-03-04T23:00:00Z", "2020-03-04"),
        ("March 4th, 2020", "2020-03-04"),
        ("Wed, 04 Mar 2020 10:00:00 GMT", "2020-03-04"),
        ("4th of MARCH 2020", "2020-03-04"),
        ("04-Mar-2020", "2020-03-04"),
        ("04.03.2020", "2020-03-04"),
        ("3/24/2020", "2020-03-24"),
        ("24/3/2020", "2020-03-24"),
        ("Sept. 2020", "2020-09"),
        ("03/04/2020", None),
        ("February 30, 2020", None),
        ("1970-01-01", None),
        ("2020", None),
    ],
)
def test_date_spellings(text, day):
    assert iso_date(text) == day


@pytest.mark.parametrize(
    ("markup", "published", "reviewed"),
    [
        (
            json_ld({"@type": "Article", "datePublished": "2020-03-04", "dateModified": "2021-05-06"}),
            "2020-03-04",
            "2021-05-06",
        ),
        (json_ld({"@type": "MedicalWebPage", "lastReviewed": "2021-05-06"}), None, "2021-05-06"),
        (json_ld({"@type": "WebPage", "datePublished": "2020-03-04"}), None, None),
        ('<meta name="DC.date.issued" content="2020-03-04">', "2020-03-04", None),
        ('<meta property="article:published_time" content="2020-03-05T01:00:00Z"><p>March 4, 2020', "2020-03-04", None),
        (f"{ARTICLE}<p>Posted on 4 March 2020. Page last reviewed: 6 May 2021", "2020-03-04", "2021-05-06"),
        (f"{ARTICLE}<p>Reviewed by Dr. Ann Lee, MD on May 6, 2021", None, "2021-05-06"),
        (f'{ARTICLE}<time datetime="2020-03-04">Wednesday</time>', "2020-03-04", None),
        (f"{ARTICLE}<p>A trial published in May 2019 found none. Copyright 2020", None, None),
        (ARTICLE + "".join(f'<time datetime="2020-03-0{day}"></time>' for day in (9, 7, 5, 3)), None, None),
    ],
)
def test_dates(markup, published, reviewed):
    signals = signals_of(markup)
    assert (signals.published, signals.reviewed) == (published, reviewed)


def test_a_date_in_the_address():
    assert signals_of("", url="https://a.example/2020/03/04/asthma").published == "2020-03-04"


@pytest.mark.parametrize(
    ("markup", "author"),
    [
        (json_ld({"@type": "Article", "author": [{"name": "Ann Lee"}, "Bo O&#39;Hara"]}), "Ann Lee; Bo O'Hara"),
        (json_ld({"@type": "Article", "author": {"@id": "#a"}}, {"@id": "#a", "name": "Ann Lee"}), "Ann Lee"),
        ('<meta name="author" content="By Ann Lee | Health desk">', "Ann Lee"),
        ('<div class="post-byline">Posted by <a href="/ann">Ann Lee</a> on Monday</div>', "Ann Lee"),
        ("<p>By Dr. Ann van Lee and Bo Hart</p>", "Dr. Ann van Lee and Bo Hart"),
        ("<p>Written by Ann Lee Updated today</p>", "Ann Lee"),
        ('<meta name="author" content="admin">', None),
        ('<meta property="article:author" content="https://social.example/ann">', None),
        ('<span class="comment-author">Ann Lee</span>', None),
        ("<p>It was first described in a book written by Henry Salter.</p>", None),
        ("<p>Reviewed by Ann Lee</p>", None),
    ],
)
def test_author(markup, author):
    assert signals_of(markup).author == author


def test_reviewer():
    assert signals_of("<p>Medically reviewed by Ann Lee, MD</p>").reviewer == "Ann Lee, MD"


def test_the_checklist_quotes_its_evidence():
    signals = signals_of(
        f"<p>By Ann Lee</p>{ARTICLE}<p>Hart B. Thorax 2019;74(2):101.</p>"
        "<footer>She has no conflicts of interest. Last updated 6 May 2021</footer>"
    )
    checklist = orjson.loads(orjson.dumps(signals))["checklist"]
    wanted = {"authorship": "Ann Lee", "attribution": "Thorax", "disclosure": "conflicts of", "currency": "6 May 2021"}
    assert [(check["benchmark"], check["state"]) for check in checklist] == [(name, "found") for name in wanted]
    assert all(wanted[check["benchmark"]] in check["evidence"] for check in checklist)


@pytest.mark.parametrize(
    ("page", "state"), [(page_of(ARTICLE), "not_found"), (text_page(PROSE), "unknown"), (page_of("<div>"), "unknown")]
)
def test_absence_is_known_only_on_a_whole_page(page, state):
    assert {(check.state, check.evidence) for check in read_signals(page).checklist} == {(state, None)}


def test_counts():
    signals = signals_of(
        "<p>BUY NOW for $19.99, not $3 million, with free-shipping. We may earn a commission. See Lee et al.</p>"
        '<a href="https://doi.org/10.1/x">1</a><a href="https://pubmed.ncbi.nlm.nih.gov/1/">2</a>'
        '<a href="https://notdoi.org/">3</a><a href="https://shop.example/p?tag=me-20">4</a>'
    )
    assert (signals.shop_phrases, signals.prices, signals.capital_words) == (2, 1, 2)
    assert (signals.affiliate_notices, signals.affiliate_links) == (1, 1)
    assert (signals.citations, signals.literature_links) == (1, 2)


def test_syllables():
    words = {"the": 1, "make": 1, "table": 2, "called": 1, "treated": 2, "doses": 2, "takes": 1}
    words |= {"medication": 4, "therapy": 3, "free": 1, "a": 1, "12": 1}
    assert syllables(Tokens(" ".join(words))).tolist() == list(words.values())


def test_grades_follow_the_formulas_and_ignore_what_is_not_prose():
    # Each sentence has 8 words and 12 syllables, and one word has three or more.
    prose = " ".join(["The doctor gave Mr. Lee the new medication."] * 5)
    grades = grades_of(f"Gastroenterological Complications\n{prose}\nHome | About | Pharmaceutical information")
    assert (grades.words, grades.sentences) == (40, 5)
    assert (grades.flesch, grades.flesch_kincaid, grades.smog, grades.fog) == (71.8, 5.2, 8.8, 8.2)
    assert grades_of("Too short to say anything about.") is None


def test_a_heap_of_words_is_no_sentence():
    heap = " ".join(["lumbar support massage cushion wholesale"] * 30) + "."
    assert grades_of(heap) is None
    assert grades_of(f"{PROSE} {PROSE}\n{heap}") == grades_of(f"{PROSE} {PROSE}")


@pytest.mark.parametrize("mark", ["[2]", " [3][4]", "²", "12", "”"])
def test_a_paragraph_that_ends_in_a_footnote_is_prose(mark):
    assert grades_of(PROSE + mark).sentences == 3


def test_an_apostrophe_parts_no_word():
    assert grades_of(" Don't take the doctor’s 'blue' pills." * 5).words == 30
