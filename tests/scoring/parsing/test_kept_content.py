"""Content that looks like furniture, and furniture that looks like content."""

import pytest

from tests.scoring.parsing.samples import ARTICLE, PROSE, page_of

CLEAN = page_of(ARTICLE).text
ANSWER = "Steroid tablets are given for a few days after a bad attack, and are then stopped."
QUESTION = "Will I need steroid tablets?"
CONSENT = "<p>We and our partners store small files on your device to measure visits and to show adverts.</p>" * 12


def lines_of(markup):
    return page_of(f"<main>{ARTICLE}{markup}</main>").text.split("\n")[2:]


@pytest.mark.parametrize(
    "panel",
    [
        '<div hidden="until-found">{}</div>',
        '<div role="tabpanel" hidden>{}</div>',
        '<div class="tab-pane" style="display:none">{}</div>',
        '<button aria-controls="x7">More</button><hr><div id="x7" hidden>{}</div>',
        '<ul><li><a href="#dose">Dose</a></li></ul><div id="dose" class="hidden">{}</div>',
        '<div x-show="open" style="display: none;">{}</div>',
        '<div data-state="closed" role="region" hidden>{}</div>',
        '<div class="faqItem"><div hidden>{}</div></div>',
        '<button aria-expanded="false">More</button> <div hidden>{}</div>',
        '<div class="hidden md:block">{}</div>',
        '<div hidden id="S:0">{}</div>',
        '<nav><a href="#t2">Dose</a></nav><div id="t2" hidden>{}</div>',
        '<div class="faq-dropdown"><div class="dropdown-content">{}</div></div>',
        "<details>{}</details>",
    ],
)
def test_a_panel_that_a_reader_can_open_is_kept(panel):
    assert lines_of(panel.format(f"<p>{ANSWER}</p>")) == [ANSWER]


@pytest.mark.parametrize(
    "hidden",
    [
        "<div hidden>{}</div>",
        '<div style="position:absolute; left:-9999px">{}</div>',
        '<div style="font-size:0">{}</div>',
        '<div style="VISIBILITY: hidden">{}</div>',
        '<div role="dialog" aria-modal="true">{}</div>',
        '<div role="alertdialog"><h1>Your privacy</h1>{}</div>',
        '<div id="CookiebotDialog">{}</div>',
        '<div class="site-cookiebanner">{}</div>',
        '<div role="region" aria-label="Cookie consent">{}</div>',
        '<div style="position: fixed; inset: 0">{}</div>',
        "<dialog open>{}</dialog>",
        '<div class="cookie-panel"><h1>Your privacy</h1><div role="tabpanel">{}</div></div>',
        '<button aria-haspopup="true" aria-expanded="false" aria-controls="m">Go</button><div id="m" hidden>{}</div>',
        '<button aria-controls="m">Go</button><div id="m" role="menu" hidden>{}</div>',
    ],
)
def test_hidden_text_and_dialogs_stay_out_however_long(hidden):
    assert page_of(f'<main aria-hidden="true">{ARTICLE}</main>{hidden.format(CONSENT)}').text == CLEAN
    assert page_of(f"<main><p>{ANSWER}</p></main>{hidden.format(CONSENT)}").text == ANSWER


def test_whatever_covers_the_content_stays_out():
    assert page_of(f"<div>{CONSENT}</div><main inert>{ARTICLE}</main>").text == CLEAN


def test_a_short_caption_is_kept_with_its_panel():
    for caption in ("<h2>Tablets</h2>", '<button aria-expanded="false">Tablets</button>'):
        assert lines_of(f"<section>{caption}<div hidden>{ANSWER}</div></section>") == ["Tablets", ANSWER]


def test_a_page_that_is_hidden_until_it_has_loaded_is_read():
    assert PROSE in page_of(f'<p>Loading</p><div style="display:none">{ARTICLE}</div>').text


@pytest.mark.parametrize(
    "question",
    [
        "<h3><button>{}</button></h3>",
        '<button aria-expanded="false"><span>{}</span><svg></svg></button>',
        "<dl><dt><button>{}</button></dt></dl>",
        "<header><button>{}</button></header>",
        '<input type="checkbox" id="q"><label class="accordion-title" for="q">{}</label>',
        '<h4><a data-toggle="collapse" href="#one">{}</a></h4>',
    ],
)
def test_a_question_on_a_control_is_kept(question):
    markup = f"{question.format(QUESTION)}<p>{ANSWER}</p><button>Add to my basket</button>"
    assert lines_of(markup) == [QUESTION, ANSWER]


@pytest.mark.parametrize(
    ("section", "heading"),
    [
        ('<section id="related-conditions"><h2>{}</h2>{}</section>', "Related conditions"),
        ('<div id="socialSupport"><div><h3>{}</h3></div>{}</div>', "Finding social support"),
        ('<section id="popular-remedies"><h2>{}</h2>{}</section>', "What people try"),
        ('<h2 id="sharing-inhalers">{}</h2>{}', "Sharing inhalers"),
        ('<h2><span id="Social_effects">{}</span></h2>{}', "Social effects"),
    ],
)
def test_a_section_named_after_its_subject_is_kept(section, heading):
    assert lines_of(section.format(heading, f"<p>{ANSWER}</p>")) == [heading, ANSWER]


@pytest.mark.parametrize("name", ["Related posts", "Comments", "Newsletter signup", "Share this article"])
def test_furniture_named_after_its_heading_stays_out(name):
    assert lines_of(f'<section id="{name.lower().replace(" ", "-")}"><h2>{name}</h2><p>{ANSWER}</p></section>') == []


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("11 x 10<sup>9</sup>/L", "11 x 10^9/L"),
        ("5×10<sup>−3</sup> g", "5×10^−3 g"),
        ("30 kg/m<sup>2</sup>", "30 kg/m^2"),
        ('10<span style="vertical-align: super">6</span> cells', "10^6 cells"),
        ("the age of 50<sup>1</sup> or so", "the age of 50[1] or so"),
        ('the age of 10<sup><a href="#r2">2</a></sup>', "the age of 10[2]"),
        ('the age of 10<a href="/refs#2"><sup>2</sup></a> or so', "the age of 10[2] or so"),
        ('in 2019<a href="#fn4">4</a>.', "in 2019[4]."),
        ('in 2019<span class="footnote-ref">4</span>.', "in 2019[4]."),
        ("cancers.<sup>2,5–7</sup> Sun", "cancers.[2,5–7] Sun"),
        ("in 2019<sup>[4]</sup>", "in 2019[4]"),
        ("the 2<sup>nd</sup> dose of Ca<sup>2+</sup> and <sup>131</sup>I", "the 2nd dose of Ca2+ and 131I"),
        ("1<sup>1</sup>/<sub>2</sub> cups for $19<sup>99</sup>", "1 1/2 cups for $19.99"),
        ("B<sub>12</sub>, H<sub>2</sub>O and 101<sub>2</sub>", "B12, H2O and 101_2"),
        ("sal&shy;bu&#8203;ta<wbr>mol", "salbutamol"),
    ],
)
def test_marks_do_not_change_words_or_numbers(markup, text):
    assert page_of(f"<p>{markup}</p>").text == text


def test_soft_hyphens_leave_the_title_and_the_whole_text():
    page = page_of("<h1>Bron&shy;chi&shy;tis</h1>", "<title>Asth&shy;ma</title>")
    assert (page.title, page.headline, page.whole_text) == ("Asthma", "Bronchitis", "Bronchitis")
