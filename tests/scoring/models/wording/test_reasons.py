import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.scoring.models.samples import HEALTH, judge, judge_all, shipped, text_page
from veracity.corpus.records import Verdict
from veracity.scoring.models.judging import SUREST, verdict_of
from veracity.scoring.models.wording.reasons import contributions, explain
from veracity.scoring.models.wording.text_terms import read
from veracity.scoring.parsing import ParsedPage
from veracity.scoring.text.tokens import Tokens


@pytest.mark.parametrize("name", HEALTH)
def test_the_first_reason_is_short_and_backs_the_verdict(name):
    judgement = judge(text_page(HEALTH[name]))
    side = 1 if judgement.reliability > 0.5 else -1
    assert side * judgement.reasons[0].weight == max(side * reason.weight for reason in judgement.reasons) > 0
    for reason in judgement.reasons:
        assert len(reason.text) <= 45
        assert reason.quote.removesuffix("…") in HEALTH[name]


@pytest.mark.parametrize(
    ("name", "text", "quoted"),
    [
        ("shop", "Tries to sell something", "free"),
        ("conspiracy", "Stirs distrust of doctors and medicine", "toxic chemicals"),
        ("leaflet", "Says when to get medical advice", "See a doctor"),
        ("salve", "Warns against claims that lack evidence", "no evidence"),
    ],
)
def test_the_main_reason_is_the_one_that_a_reader_would_give(name, text, quoted):
    reason = judge(text_page(HEALTH[name])).reasons[0]
    assert reason.text == text
    assert quoted in reason.quote


def test_a_mixed_page_has_reasons_on_both_sides():
    weights = [reason.weight for reason in judge(text_page(HEALTH["leaflet"] + HEALTH["short_shop"])).reasons]
    assert min(weights) < 0 < max(weights)


@pytest.mark.parametrize("name", ["short_shop", "short_leaflet", "clinic"])
def test_contributions_add_up_to_the_reliability(name):
    learner, page = shipped().learner, text_page(HEALTH[name])
    reading = read(page.tokens, learner.themes)
    offset, weights = learner.reliability.log_odds(reading)
    odds = offset + sum(part.weight for part in contributions(reading, learner.themes, weights))
    assert judge(page).reliability == pytest.approx(1 - SUREST + (2 * SUREST - 1) / (1 + math.exp(-odds)), abs=1e-4)


@pytest.mark.parametrize("name", HEALTH)
def test_taking_out_the_main_quote_weakens_the_verdict(name):
    learner, text = shipped().learner, HEALTH[name] + HEALTH["short_leaflet"] + HEALTH["short_shop"]
    [before] = learner.estimate([text_page(text)])
    [after] = learner.estimate([text_page(text.replace(before.reasons[0].quote, ""))])
    assert (before.reliability - after.reliability) * before.reasons[0].weight > 0


def test_a_verdict_that_no_sentence_backs_says_so():
    themes = shipped().learner.themes
    reasons = explain(read(Tokens("Rest helps."), themes), themes, -0.5, np.array([0.2]), -1)
    assert [(reason.text, reason.weight) for reason in reasons] == [
        ("Little here speaks for it", -0.5),
        ("Worded like reliable pages", 0.2),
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
