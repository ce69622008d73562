"""Each tick of the checklist is about the page itself, and not about what else stands on it."""

import pytest

from tests.scoring.parsing.samples import ARTICLE, page_of
from veracity.scoring.signals import read_signals

BYLINE = '<div class="byline">By <a href="/mq">Mara Quill</a> <time datetime="2024-05-06">6 May 2024</time></div>'
OTHER_STORIES = [
    '<ul><li><a href="/1">New flu jab approved</a><span class="byline">Tobin Ash</span>'
    '<time datetime="2025-09-01">Today</time></li><li><a href="/2">Ward reopens</a></li></ul>',
    '<aside><h2>Most read</h2><div class="x"><h3><a href="/1">Ward Reopens</a></h3><p class="author">By Tobin Ash</p>'
    "<p>Posted 1 September 2025</p></div></aside>",
    '<section><a href="/1"><b>Ten ways to sleep well</b><span class="author">Tobin Ash</span>'
    "<time>1 September 2025</time></a></section>",
    '<div><div class="c"><a href="/1">Ward reopens at last</a> by <a rel="author" href="/t">Tobin Ash</a> '
    '<i>Sep 1, 2025</i></div><div class="c"><a href="/2">New flu jab approved</a></div></div>',
    '<div class="trending-now"><span>Ward reopens</span><span class="byline">Tobin Ash</span></div>',
    '<article><span class="author">Tobin Ash</span><h3><a href="/1">New flu jab approved</a></h3></article>',
    '<div id="comments"><p>Posted by Tobin Ash on 1 September 2025</p><p>Thank you.</p></div>',
    '<blockquote><p>Walk daily.</p><p class="author">Tobin Ash</p></blockquote>',
]


def signals_of(top="", bottom="", head="", before=""):
    body = f"{before}<article><h1>Asthma in winter</h1>{top}{ARTICLE}</article>{bottom}"
    return read_signals(page_of(body, f"<title>Asthma in winter | Clinic</title>{head}"))


def ticks(signals):
    return {check.benchmark for check in signals.checklist if check.state == "found"}


@pytest.mark.parametrize("other", OTHER_STORIES)
@pytest.mark.parametrize("place", ["before", "bottom"])
def test_other_stories_lend_no_author_or_date(other, place):
    signals = signals_of(BYLINE, **{place: other})
    assert (signals.author, signals.published) == ("Mara Quill", "2024-05-06")
    assert ticks(signals_of(**{place: other})) == set()


@pytest.mark.parametrize("other", OTHER_STORIES)
def test_a_byline_at_the_foot_is_not_lost_to_them(other):
    assert signals_of(before=other, bottom='<p class="post-author">Mara Quill</p>').author == "Mara Quill"


@pytest.mark.parametrize(
    ("markup", "author"),
    [
        ("<p>By Elm Clinic staff</p>", "Elm Clinic staff"),
        ("<p>By the Elm Clinic editorial team</p>", "Elm Clinic editorial team"),
        ("<p>Posted by Mary</p><h2>What Is Asthma?</h2>", "Mary"),
        ("<p>Written by Ann Lee</p><h2>Winter Triggers</h2>", "Ann Lee"),
        ("<p>By <a>Ann Lee</a> and <a>Bo Hart</a></p>", "Ann Lee and Bo Hart"),
        ("<p>Posted on 22 June 2009 by Ann Lee in Lungs</p>", "Ann Lee"),
        ('<p class="byline">March 20, 2023 | <span>Ann Lee</span></p>', "Ann Lee"),
        (f"{ARTICLE}<h3>About the author</h3><p>Ann Lee is a nurse.</p>", "Ann Lee"),
        ('<div class="byline"><p>Posted: September 8, 2009</p></div>', None),
        ('<div class="byline">Last updated: Monday, March 3</div>', None),
        ('<div class="byline">Published March 2020</div>', None),
        ('<div class="byline">5 min read</div>', None),
        ('<div class="byline">Filed under: Lung Health</div>', None),
        ('<p class="byline">March 20, 2023 | <a href="/category/lungs">Lung Health</a></p>', None),
        ('<div class="byline">Reviewed by <a>Ann Lee</a></div>', None),
        ('<div class="post author-7"><h2>New Risk Genes Identified</h2>' + ARTICLE + "</div>", None),
        ('<p class="site-byline">©2026 Elm Trust. Terms</p>', None),
        ("<p>Copyright 2001 by the Elm Trust</p>", None),
        (ARTICLE * 2 + "".join(f"<p>Written by {name}</p><p>Thanks!</p>" for name in ("Gary", "Tina", "Omar")), None),
        ("".join(f"<p>News from the wards, by {name}</p>" for name in ("Ann Lee", "Bo Hart", "Cy Dunn")), None),
        ("<p>By Elm Clinic medical staff</p>", "Elm Clinic medical staff"),
        ("<p>By Elm Study Group</p>", "Elm Study Group"),
        ("<h2>By Age Group</h2>", None),
        ("<p>By Staff Writer</p>", None),
        ('<p class="byline">by <a rel="author">elmadmin</a></p>', None),
        ("<p>By Ravi Padmin</p>", "Ravi Padmin"),
        (f"{ARTICLE}<p>Further reading: The Asthma Cure, written by Ann Lee.</p>", None),
        ("<p>Photo by Ann Lee</p>", None),
        ("<p>Sort by: Best Match</p>", None),
        ("<h2>By Taking Vitamin D</h2>", None),
        ("<p>By Christmas most wards are full.</p>", None),
        ("<p>By Ann Lee</p><a>Add to cart</a>", None),
    ],
)
def test_author(markup, author):
    signals = signals_of(markup)
    assert (signals.author, "authorship" in ticks(signals)) == (author, author is not None)


def test_the_headline_is_no_author():
    page = page_of(f'<div class="entry author-editor"><h1>New Risk Genes Identified</h1>{ARTICLE}</div>')
    assert read_signals(page).author is None


def test_a_templates_author_tag_yields_to_the_page():
    tag = '<meta name="author" content="Bo Hart">'
    assert (signals_of(head=tag).author, ticks(signals_of(head=tag))) == ("Bo Hart", set())
    article = '<meta property="og:type" content="article">'
    assert ticks(signals_of("<p>Bo Hart</p>", head=tag + article)) == {"authorship"}
    assert signals_of("<p>By Ann Lee</p>", head=tag).author == "Ann Lee"
    assert signals_of(bottom="<p>Site design by Bo Hart</p>", head=tag).author is None
    assert signals_of(head='<meta name="author" content="Elm Web Design">').author is None
    assert signals_of(head='<meta name="author" content="Clinic">').author is None


@pytest.mark.parametrize(
    ("markup", "found"),
    [
        ("<h2>References</h2><ol><li>Hart B. Cold air and the lung. Thorax, 2019.</li></ol>", True),
        ("<p>Source: National Heart, Lung, and Blood Institute</p>", True),
        ("<p>Cold air narrows the airways (Hart et al., 2019).</p>", True),
        ('<a href="https://pubmed.ncbi.nlm.nih.gov/123456/">A trial</a>', True),
        ('<a href="https://www.nature.com/ng/index.html">A journal</a>', False),
        ('<a href="https://pubmed.ncbi.nlm.nih.gov/?term=asthma2020">Search</a>', False),
        ('<nav><a href="/r">References</a><a href="/s">Site map</a></nav><p>© 2020 The Clinic and its partners', False),
        ("<p>Source: https://clinic.example/guides/asthma</p>", False),
        ("<li>Ear tumours, by Hart, Lee et al.</li><li>Recent Insights</li>", False),
        ("<p>Source: Getty Images</p>", False),
        ("<p>Milk is a good source: Children need it.</p>", False),
        ("<p>In Smith et al. v. Jones, 2019, the court agreed.</p>", False),
        ('<div class="comment">See Hart et al. 2019, <a href="https://doi.org/10.1000/123">here</a></div>', False),
    ],
)
def test_attribution(markup, found):
    assert ("attribution" in ticks(signals_of(bottom=markup))) == found


@pytest.mark.parametrize(
    ("markup", "found"),
    [
        ("This site is funded by the Elm Trust.", True),
        ("We are funded entirely by donations.", True),
        ("Clinic is supported by its readers.", True),
        ("Acme is supported by its readers.", False),
        ("We do not accept advertising.", True),
        ("This article was sponsored by Acme.", True),
        ("This work was supported by grant 12 of the Elm Trust.", True),
        ("Funding for this website comes from the Elm Trust.", True),
        ("The authors declare no conflicts of interest.", True),
        ("Dr. Lee has nothing to disclose.", True),
        ("<h3>Competing interests</h3>None declared.", True),
        ("<b>Disclosure:</b> Ann Lee has received fees from Acme.", True),
        ("<b>Funding:</b> The Elm Trust.", True),
        ('<a href="/ads">Advertising policy</a>', True),
        ("We may earn a commission from links.", True),
        ("<div>Sponsored Content</div><a>Ten odd tricks</a>", False),
        ("<div>Sponsored by</div><a>Acme</a>", False),
        ("<div>Paid partnership</div><a>Acme</a>", False),
        ("The agency has a conflict of interest, and hides it.", False),
        ("They have a clear conflict of interest.", False),
        ("Officials insist they have no conflict of interest.", False),
        ("<h3>Conflicts of interest</h3>Drug makers pay the doctors who write the rules.", False),
        ("<h3>Conflicts of interest</h3>The panel was funded by drug makers.", False),
        ("The study was funded by the Elm Trust.", False),
        ("The study took a year. The authors declared no conflicts of interest.", False),
        ("The authors declared no conflicts of interest. Lee et al. 2019; Hart et al. 2020; Dunn et al. 2021", True),
        ("This leaflet was produced with an unrestricted grant from Acme.", True),
        ("This site is not affiliated with or sponsored by Acme.", False),
        ("Our site is supported by most browsers.", False),
        ('<a href="/v">Vulnerability Disclosure Policy</a>', False),
        ("Join our program and you can earn a commission.", False),
        ('<div class="comments">I have no conflicts of interest.</div>', False),
    ],
)
def test_disclosure(markup, found):
    assert ("disclosure" in ticks(signals_of(bottom=f"<div>{markup}</div>"))) == found


@pytest.mark.parametrize(
    ("place", "markup", "dates"),
    [
        ("bottom", "<p>Last modified: 10/20/08</p>", (None, "2008-10-20")),
        ("bottom", "<p>This page was last updated on 6 May 2021.</p>", (None, "2021-05-06")),
        ("top", "<p>LONDON, May 6, 2021 (Wire) - " + "Doctors met to talk of asthma. " * 5, ("2021-05-06", None)),
        ("bottom", "<p>Last Updated: Fri Apr 01 17:51:26 2005</p>", (None, "2005-04-01")),
        ("bottom", "<p>Edited by Elm Trust</p><p>New breast cancer drug (July 14 2010)</p>", None),
        ("bottom", "<p>Next review date: 6 May 2027</p>", None),
        ("bottom", "<a href='/p'>Privacy policy</a> (Updated July 8, 2010)", None),
        ("bottom", "<p>The guideline was revised on 6 May 2021.</p>", None),
        ("bottom", "<p>A study published on 6 May 2021 agrees.</p>", None),
        ("top", "<p>Original Date of Publication: 10 Jun 1998</p>", ("1998-06-10", None)),
        ("top", "<p>Ann Lee posted on 6 May 2021</p>", ("2021-05-06", None)),
        ("top", "<p>Join our open evening on June 5, 2024</p>", None),
        ("top", "<p><b>Born:</b> 7/20/1975</p>", None),
        ("top", "<table><tr><th>Release date</th><td>15 June 2005</td></tr></table>", None),
        ("bottom", f"{ARTICLE}<p>Read The Asthma Cure by Ann Lee, published March 3, 1999.</p>", None),
        ("top", "<p>Offer ends 31 July 2021</p>", None),
        ("top", "<p>Member since: August 12, 2008</p>", None),
        ("before", "<p>Thursday, July 15, 2010</p><a>Home</a><a>News</a><a>Help</a><a>Shop</a>", None),
    ],
)
def test_currency(place, markup, dates):
    signals = signals_of(**{place: markup})
    assert (signals.published, signals.reviewed) == (dates or (None, None))
    assert ("currency" in ticks(signals)) == bool(dates)


def test_a_date_that_can_be_read_in_two_ways_still_dates_the_page():
    signals = signals_of(bottom="<p>Last updated: 03/04/2020</p>")
    assert (signals.reviewed, ticks(signals)) == (None, {"currency"})


def test_a_hidden_date_counts_only_on_an_article():
    stamp = '<meta property="article:published_time" content="2020-03-04T10:00:00+01:00">'
    plain_page = '<script type="application/ld+json">{"@type": "WebPage"}</script>'
    website = '<meta property="og:type" content="website">'
    assert signals_of(head=stamp).published == "2020-03-04"
    for denial in (plain_page, website):
        assert signals_of(head=stamp + denial).published is None
        assert signals_of("<p>4 March 2020</p>", head=stamp + denial).published == "2020-03-04"


def test_metadata_that_no_reader_sees_yields_to_the_byline():
    data = '<script type="application/ld+json">{"@type": "Article", "author": "Bo Hart"}</script>'
    assert signals_of("<p>By Ann Lee</p>", head=data).author == "Ann Lee"
    assert signals_of("<p>Bo Hart</p><p>By Ann Lee</p>", head=data).author == "Bo Hart"
    assert ticks(signals_of(head=data)) == {"authorship"}
    assert ticks(signals_of(head=data.replace("Bo Hart", "Bo"))) == set()


def test_the_evidence_for_a_byline_shows_the_name():
    summary = "Cold air narrows the airways, so keep an inhaler at hand. " * 4
    signals = signals_of(f'<div class="byline"><p>{summary}</p><a>Ann Lee</a></div>')
    assert signals.checklist[0].evidence == "Ann Lee"


def test_a_login_name_that_no_reader_sees_earns_no_tick():
    assert ticks(signals_of(head='<meta property="article:author" content="alee6vk">')) == set()
