import pytest

from tests.scoring.parsing.samples import ARTICLE, PROSE, page_of

CLEAN = page_of(ARTICLE).text
NOTICE = "We use cookies to improve your visit, and you can change your mind about them at any time."


def test_paragraphs_are_lines_and_inline_tags_do_not_split_words():
    assert page_of("<p>no</p><p>cure</p>").text == "no\ncure"
    assert page_of("<p>in<b>flam</b>ed \n\t air&nbsp;ways<br>heal</p>").text == "inflamed air ways\nheal"
    assert page_of("<p>no</p><p>cure</p>").whole_text.split() == ["no", "cure"]


@pytest.mark.parametrize(
    "furniture",
    [
        f"<nav>{NOTICE}</nav>",
        f"<footer>{NOTICE}</footer>",
        f'<div class="cookie-banner">{NOTICE}</div>',
        f'<div id="leftSidebar">{NOTICE}</div>',
        f'<div role="dialog">{NOTICE}</div>',
        f'<div style="display: none">{NOTICE}</div>',
        f"<div hidden>{NOTICE}</div>",
        f"<script>var text = '{NOTICE}'</script><style>p {{}}</style><!-- {NOTICE} -->",
        f'<ul><li><a href="/a">{NOTICE}</a></li></ul>',
        f'<div class="comments">{ARTICLE * 3}</div>',
    ],
)
def test_furniture_is_left_out(furniture):
    assert page_of(f"<div>{ARTICLE}{furniture}</div>").text == CLEAN


@pytest.mark.parametrize(
    "wrapper", ["<aside>{}</aside>", "<form>{}</form>", '<div class="has-sidebar">{}</div>', "<noscript>{}</noscript>"]
)
def test_an_article_is_kept_whatever_holds_it(wrapper):
    assert page_of(f'<div class="cookies">{NOTICE}</div>{wrapper.format(ARTICLE)}').text == CLEAN


def test_the_whole_body_is_used_when_cleaning_leaves_almost_nothing():
    assert PROSE in page_of(f"<div>Welcome</div><aside>{PROSE}</aside>").text


def test_a_page_of_links_keeps_them():
    links = "".join(f'<li><a href="/{number}">Support group number {number}</a></li>' for number in range(20))
    assert page_of(f"<nav>Home</nav><ul>{links}</ul>").text.split("\n")[::19] == [
        "Support group number 0",
        "Support group number 19",
    ]


def test_an_opening_between_the_headline_and_the_body_is_kept():
    lead = PROSE.replace("Asthma", "Wheezing")
    text = page_of(f"<div>Donate</div><h1>Breathing</h1><div>{lead}</div><div>{ARTICLE * 4}</div>").text
    assert text.split("\n")[:2] == [lead, PROSE]


def test_a_table_row_is_a_line_whatever_its_colspan():
    page = page_of('<table><tr><td colspan="9999999999">Dose</td><td>5 mg</td></tr><tr><td>Form</td></tr></table>')
    assert page.text == "Dose 5 mg\nForm"


def test_title_comes_from_the_best_source_there_is():
    assert page_of("<h1>Second</h1>", "<title> First\n one </title>").title == "First one"
    assert page_of("<svg><title>Icon</title></svg><h1>Second</h1>").title == "Second"


REPLIES = [f"I tried the spacer for {weeks} weeks, and it made a real difference to my cough." for weeks in range(2, 9)]
THREAD = f"<h1>Spacers</h1><div>{ARTICLE}</div>" + "".join(
    f'<div class="comment"><form><p>{reply}</p></form></div>' for reply in REPLIES
)


def test_replies_are_content_in_a_forum_and_nowhere_else():
    posting = '<script type="application/ld+json">{"@type": "DiscussionForumPosting"}</script>'
    for page in (page_of(THREAD, url="https://a.example/threads/spacers.12/"), page_of(THREAD, posting)):
        assert set(REPLIES) <= set(page.text.split("\n"))
    assert "spacer for" not in page_of(THREAD, url="https://a.example/community-care/threadworms").text


def test_a_listing_keeps_its_linked_headlines():
    titles = [f"Trial number {number} finds that a daily walk eases asthma" for number in range(20)]
    cards = "".join(
        f'<article><header><h2><a href="/{n}">{title}</a></h2></header><p>It ran for {n} weeks.</p></article>'
        for n, title in enumerate(titles)
    )
    assert set(titles) <= set(page_of(f"<main><h1>News</h1>{cards}</main>").text.split("\n"))


def test_a_leaflet_of_short_lines_has_no_holes():
    signs = [f"Sign number {number}" for number in range(30)]
    items = [f"<ul><li>{'</li><li>'.join(part)}</li></ul>" for part in (signs[:15], signs[15:])]
    text = page_of(f"<main><h1>Asthma</h1><p>{PROSE}</p>{items[0]}{ARTICLE}<h2>Get help for</h2>{items[1]}</main>").text
    assert {*signs, "Get help for"} <= set(text.split("\n"))


@pytest.mark.parametrize("wrapper", ['<span class="meta_field">{}</span>', '<div id="search"><form>{}</form></div>'])
def test_furniture_that_holds_most_of_the_prose_is_content(wrapper):
    assert CLEAN in page_of(f"<h1>Asthma</h1><p>{NOTICE * 3}</p>{wrapper.format(ARTICLE * 3)}").text


def test_words_that_only_a_style_sets_apart_do_not_run_together():
    assert page_of("<p><b>Acme</b><span>Spacer</span><i>$12</i> m<b>RNA</b></p>").text == "Acme Spacer $12 mRNA"


def test_text_nested_very_deeply_is_read():
    assert page_of("<div>" * 3000 + PROSE).text == PROSE


def test_teasers_and_separators_after_an_article_are_left_out():
    teaser = '<div><h3><a href="/next">Hay fever</a></h3><span>What to take in spring</span></div>'
    assert page_of(f"<div>{ARTICLE}<p>|</p>{teaser}</div>").text == CLEAN


def test_a_comment_is_the_answer_on_a_page_with_no_other_prose():
    topics = "".join(f"<li>Topic number {number}</li>" for number in range(20))
    question = f"<h1>What is asthma?</h1><ul>{topics}</ul>"
    answer = f'<div class="commentBody">{ARTICLE * 2}</div>'
    assert PROSE in page_of(question + answer).text
    assert PROSE not in page_of(f'{question}<div id="comments">{answer}</div>').text
    assert PROSE not in page_of(f"{question}<p>{NOTICE * 3}</p>{answer}").text


def test_a_footnote_after_a_unit_is_no_power():
    assert page_of("<p>5 cm<sup>2</sup> or 5 cm<sup>23</sup></p>").text == "5 cm^2 or 5 cm[23]"


def test_nothing_in_a_drawing_is_read():
    page = page_of('<svg><svg><a href="/in">Icon</a></svg><!-- --><a href="/too">Icon</a></svg><a href="/out">Out</a>')
    assert (page.links, page.whole_text) == (["https://clinic.example/out"], "Out")
