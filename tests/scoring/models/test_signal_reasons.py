from tests.scoring.models.samples import HEALTH, bare, html_page, judge
from veracity.scoring.models.signal_reasons import with_signals
from veracity.scoring.signals import read_signals

CREDITS = (
    "<p>Written by Anna Lindqvist</p><p>Last updated: 3 March 2024</p>"
    "<p>Okafor N, et al. Coughs in adults. Chest Med. 2019;12(3):45-51.</p>"
)


def noted(html):
    page = html_page(html)
    weighed = judge(page).reasons
    reasons = with_signals(judge(page), read_signals(page)).reasons
    assert reasons[: len(weighed)] == weighed
    assert not any(reason.weight for reason in reasons[len(weighed) :])
    return {reason.text: reason.quote for reason in reasons[len(weighed) :]}


def test_sources_author_and_date_follow_the_weighed_reasons_with_their_evidence():
    reasons = noted(bare(HEALTH["leaflet"], CREDITS))
    assert list(reasons) == ["Cites a source", "Names its author", "Gives its date"]
    assert "Anna Lindqvist" in reasons["Names its author"]
    assert "2024" in reasons["Gives its date"]


def test_a_shop_and_paid_links_are_noted():
    shop = '<p>$19.99</p><button>Add to cart</button><p>Free shipping</p><a rel="sponsored" href="https://a.example/">A</a>'
    assert list(noted(bare(HEALTH["leaflet"], shop))) == [
        "Shows prices and invites orders",
        "Has affiliate or sponsored links",
    ]


def test_nothing_is_noted_of_a_bare_or_undetermined_page():
    assert noted(bare(HEALTH["leaflet"])) == {}
    assert noted(bare("Hello.", CREDITS)) == {}
