"""The shipped model judges what a page says, and not how it is dressed."""

import pytest

from tests.scoring.models.samples import HEALTH, PAGES, SEAL, bare, from_2009, html_page, judge, modern, text_page
from veracity.corpus.records import PageType, Verdict


def reliability(text):
    return judge(text_page(text)).reliability


@pytest.mark.parametrize("name", PAGES["reliable"])
def test_careful_pages_are_reliable(name):
    assert reliability(HEALTH[name]) > 0.5


@pytest.mark.parametrize("name", PAGES["unreliable"])
def test_quackery_is_probably_unreliable(name):
    assert judge(text_page(HEALTH[name])).verdict is Verdict.PROBABLY_UNRELIABLE


@pytest.mark.parametrize("name", HEALTH)
def test_the_address_changes_nothing(name):
    urls = [
        "http://example.org/a",
        "https://example.org/a",
        "https://health.example.gov/",
        "http://cures.example",
        None,
    ]
    assert len({judge(html_page(modern(HEALTH[name]), url)).reliability for url in urls}) == 1


@pytest.mark.parametrize("template", [bare, from_2009, modern])
@pytest.mark.parametrize("name", HEALTH)
def test_the_template_changes_next_to_nothing(name, template):
    assert judge(html_page(template(HEALTH[name]))).reliability == pytest.approx(reliability(HEALTH[name]), abs=0.03)


@pytest.mark.parametrize("name", HEALTH)
def test_a_seal_and_a_privacy_link_change_nothing(name):
    text = HEALTH[name]
    assert judge(html_page(bare(text, SEAL))).reliability == pytest.approx(reliability(text), abs=0.001)
    seals = "We subscribe to the HONcode principles. Verify here.\nURAC accredited®\nRead our privacy policy.\n"
    assert reliability(seals + text + seals) == pytest.approx(reliability(text), abs=0.001)


@pytest.mark.parametrize("name", ["salve", "miracle_mineral", "detox", "kernels"])
def test_a_page_that_debunks_a_cure_is_reliable(name):
    assert reliability(HEALTH[name]) > 0.5


@pytest.mark.parametrize(
    "cure", ["laetrile", "homeopathy", "colloidal silver", "apple cider vinegar", "miracle herbal detox", "reiki"]
)
def test_the_name_of_a_debunked_cure_does_not_count(cure):
    text = HEALTH["salve"]
    assert reliability(text.replace("black salve", cure)) == pytest.approx(
        reliability(text.replace("black salve", "zorvatine")), abs=0.02
    )


def test_the_same_name_counts_against_a_page_that_promotes_it():
    text = "{0} is a treatment for skin cancer. " + HEALTH["short_leaflet"] + "Many patients use {0} at home."
    assert reliability(text.format("Colloidal silver")) < reliability(text.format("Zorvatine")) - 0.05


def test_a_denial_pasted_into_quackery_does_not_save_it():
    for text in PAGES["unreliable"].values():
        assert reliability(text + "There is no evidence that drugs work. See your doctor.") < 0.5


def test_a_long_page_is_judged_as_its_parts_are():
    assert reliability("".join(PAGES["reliable"].values()) * 20) > 0.85
    assert reliability("".join(PAGES["unreliable"].values()) * 20) < 0.15


@pytest.mark.parametrize(
    ("name", "page_type"),
    [
        ("leaflet", PageType.LEAFLET),
        ("abstract", PageType.RESEARCH),
        ("news", PageType.ARTICLE),
        ("faq", PageType.FAQ),
        ("shop", PageType.COMMERCIAL),
        ("story", PageType.TESTIMONIAL),
        ("clinic", PageType.PRACTITIONER),
    ],
)
def test_page_types(name, page_type):
    assert judge(text_page(HEALTH[name])).type is page_type
    assert judge(html_page(modern(HEALTH[name]))).type is page_type
