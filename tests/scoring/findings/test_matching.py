from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veracity.scoring.findings.findings import Finding, Harm, shipped_findings
from veracity.scoring.findings.matching import Matcher, Sentences
from veracity.scoring.text.tokens import Tokens

MATCHER = Matcher(shipped_findings())


def beliefs(text, title="", matcher=MATCHER):
    return [touch.finding.belief for touch in matcher.touches(title, Sentences.of(Tokens(text)), 4)]


@pytest.mark.parametrize(
    ("title", "text", "belief"),
    [
        ("", "The triple jab is behind the rise in autistic children.", "The MMR vaccine causes autism"),
        ("", "Gardasil is given at twelve. It leaves many girls sterile.", "The HPV vaccine causes infertility"),
        (
            "The MMR vaccine",
            "It is given twice. It is free. It hurts. It leads to autism.",
            "The MMR vaccine causes autism",
        ),
        ("", "Taken daily, fenugreek reverses kidney failure.", "fenugreek cures kidney failure"),
    ],
)
def test_a_belief_is_found_in_other_words_across_sentences_and_by_the_title(title, text, belief):
    assert belief in beliefs(text, title)


def test_a_finding_without_terms_is_found_by_meaning():
    own = Matcher([Finding("own", "own", Harm.HIGH, "Cold showers cure gout", "Cold showers do not cure gout.")])
    assert beliefs("An icy shower each morning will cure your gout.", matcher=own) == ["Cold showers cure gout"]
    assert not beliefs("Gout is treated with allopurinol, and kidney stones with fluids.", matcher=own)


@pytest.mark.parametrize("text", ["", "…", "The council met on Tuesday to discuss the new bypass."])
def test_nothing_is_read_of_a_text_on_no_belief(text):
    assert not beliefs(text)


def test_an_empty_list_matches_nothing():
    assert not beliefs("Vaccines cause autism.", matcher=Matcher([]))


def test_the_end_of_a_long_page_is_reached():
    assert "Antibiotics cure colds" in beliefs("The clinic opens at nine. " * 5000 + "Antibiotics cure a cold.")


def test_only_the_start_of_a_huge_title_names_the_subject():
    assert beliefs("It cures cancer.", "Garlic " + "and so on " * 100_000)
    assert not any("arlic" in belief for belief in beliefs("It cures cancer.", "and so on " * 100_000 + "garlic"))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    *[st.lists(st.sampled_from("garlic cures cancer vaccines autism stop insulin free é 漢 . . ? \n".split(" ")))] * 2
)
def test_passages_lie_in_the_text_and_those_of_one_finding_lie_apart(title, words):
    sentences = Sentences.of(Tokens(" ".join(words)))
    touches = MATCHER.touches(" ".join(title), sentences, 4)
    assert len(touches) <= 4
    assert all(0 <= one.first < one.end <= len(sentences.stems) and "{" not in one.finding.belief for one in touches)
    assert not any(a.finding.id == b.finding.id and a.overlaps(b) for a, b in combinations(touches, 2))
