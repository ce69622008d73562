from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.scoring.models.samples import HEALTH, judge, judge_all, shipped, text_page
from veracity.corpus.records import Verdict
from veracity.scoring.models.judging import verdict_of
from veracity.scoring.models.wording.kinds import kind_of
from veracity.scoring.models.wording.reasons import explain
from veracity.scoring.models.wording.text_terms import read
from veracity.scoring.parsing import ParsedPage
from veracity.scoring.text.tokens import Tokens


@pytest.mark.parametrize("name", HEALTH)
def test_the_first_reason_is_short_and_backs_the_verdict(name):
    judgement = judge(text_page(HEALTH[name]))
    side = 1 if judgement.reliability > 0.5 else -1
    assert side * judgement.reasons[0].weight > 0
    for reason in judgement.reasons:
        assert len(reason.text) <= 45
        assert reason.quote.removesuffix("…") in HEALTH[name]


def explained(sentences, side):
    """`sentences` gives each one's weight."""
    reading = read(Tokens("\n".join(sentences)), shipped().learner.themes)
    reasons = explain(reading, side * 0.5, np.array(list(sentences.values())), side)
    return [(kind_of(reason) or reason.text, reason.weight, reason.quote) for reason in reasons]


@pytest.mark.parametrize(
    ("name", "kind"), [("shop", "selling"), ("conspiracy", "distrust"), ("leaflet", "treatment"), ("salve", "rejects")]
)
def test_the_reasons_include_a_kind_that_marks_the_page(name, kind):
    assert kind in map(kind_of, judge(text_page(HEALTH[name])).reasons)


def test_a_mixed_page_has_reasons_on_both_sides():
    weights = [reason.weight for reason in judge(text_page(HEALTH["leaflet"] + HEALTH["short_shop"])).reasons]
    assert min(weights) < 0 < max(weights)


STUDY = "A randomised trial of 400 adults found that the drug was better than a placebo."
REVIEW = "Researchers published a review of twelve studies in the journal last year."
CARE = "See your doctor if the cough lasts longer than three weeks."
PLAIN = "The building stands at the end of a long road."
OFFER = "Order our capsules today and get free shipping."


def test_a_reason_weighs_what_the_sentences_of_its_kind_add():
    reasons = explained({STUDY: 0.5, PLAIN: 2, REVIEW: 0.25, CARE: 0.2, OFFER: -0.3}, 1)
    assert [reason[:2] for reason in reasons] == [("research", 0.75), ("care", 0.2), ("selling", -0.3)]
    assert reasons[0][2] in (STUDY, REVIEW)


def test_what_a_reader_can_check_leads_unless_it_weighs_next_to_nothing():
    assert explained({CARE: 0.9, STUDY: 0.3}, 1) == [("research", 0.3, STUDY), ("care", 0.9, CARE)]
    assert explained({CARE: 0.9, STUDY: 0.01}, 1) == [("care", 0.9, CARE)]


def test_a_kind_is_never_given_for_the_other_side():
    assert explained({OFFER: 0.4}, 1) == [("Worded like reliable pages", 0.4, OFFER)]


def test_a_menu_is_not_quoted_however_much_it_weighs():
    assert explained({"Home > Conditions > Asthma": 3, PLAIN: 0.2}, 1) == [("Worded like reliable pages", 0.2, PLAIN)]
    assert explained({"Home > Conditions > Asthma": 3}, 1) == [("Worded like reliable pages", 3, None)]


def test_prose_without_capitals_or_stops_is_quoted_for_want_of_a_statement():
    loose = "the building stands at the end of a long road"
    menu, question = "Home About Us Find a Clinic Our Doctors Book Online", "is the building at the end of a long road?"
    assert explained({menu: 3, question: 2, loose: 1}, 1) == [("Worded like reliable pages", 1, loose)]
    assert explained({loose: 1, PLAIN: 0.2}, 1) == [("Worded like reliable pages", 0.2, PLAIN)]


@pytest.mark.parametrize("name", HEALTH)
def test_taking_out_the_main_quote_weakens_the_verdict(name):
    learner, text = shipped().learner, HEALTH[name] + HEALTH["short_leaflet"] + HEALTH["short_shop"]
    [before] = learner.estimate([text_page(text)])
    [after] = learner.estimate([text_page(text.replace(before.reasons[0].quote, ""))])
    assert (before.reliability - after.reliability) * before.reasons[0].weight > 0


def test_a_verdict_that_no_sentence_backs_says_so():
    assert explained({PLAIN: 0.2}, -1) == [
        ("Little here speaks for it", -0.5, None),
        ("Worded like reliable pages", 0.2, PLAIN),
    ]


def test_titles_and_initials_do_not_end_a_sentence():
    text = "Dr. J. Smith gave 2.5 mg, e.g. daily. “It helped!” Was it the drug?\nNobody knows"
    bounds = read(Tokens(text), shipped().learner.themes).bounds
    assert [text[start:end].strip() for start, end in pairwise(bounds)] == [
        "Dr. J. Smith gave 2.5 mg, e.g. daily.",
        "“It helped!”",
        "Was it the drug?",
        "Nobody knows",
    ]


def test_a_denied_promise_is_no_promise():
    themes = shipped().learner.themes
    assert read(Tokens("It can be cured."), themes).theme_counts.sum() == 1
    assert read(Tokens("It cannot be cured."), themes).theme_counts.sum() == 0


def test_the_scale():
    assert [verdict_of(reliability) for reliability in (0.85, 0.84, 0.5001, 0.5, 0.16, 0.15)] == [
        Verdict.PROBABLY_RELIABLE,
        *[Verdict.POSSIBLY_RELIABLE] * 2,
        *[Verdict.POSSIBLY_UNRELIABLE] * 2,
        Verdict.PROBABLY_UNRELIABLE,
    ]


def test_a_batch_changes_no_result():
    pages = [text_page(text) for text in ["", *HEALTH.values()]]
    assert judge_all(pages) == [judge(page) for page in pages]
    assert judge_all([]) == []


PIECES = ["no evidence", "privacy policy", "buy now", "myth", "cancer ", "not ", ". ", "\n", "!", "$", " ", "\ud800"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=40).map("".join))
def test_any_text_gets_an_estimate_with_a_reason(text):
    [estimate] = shipped().learner.estimate([ParsedPage(None, text[:9], text)])
    assert 0 < estimate.reliability < 1
    assert estimate.reasons
    assert all(reason.quote is None or reason.quote.removesuffix("…") in text for reason in estimate.reasons)
