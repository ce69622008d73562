import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veracity.scoring.reader import shipped_reader
from veracity.scoring.verify.passages import PASSAGES_PER_PAGE, best_passages
from veracity.scoring.verify.terms import terms_of

FILLER = "The clinic is open on every weekday from nine until five. "


def terms(statement):
    return terms_of(statement, shipped_reader().outline(statement).needs, lambda _: {})


def found(statement, text):
    return [passage.text for passage in best_passages(text, terms(statement))]


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("Is Tylenol good for headaches?", "Paracetamol eases a headache."),
        ("Does a gluten-free diet help coeliac disease?", "Celiac disease is managed with a gluten free diet."),
        ("Is sugar-free gum good for teeth?", "Sugar free gum protects teeth."),
        ("Loperamide stops diarrhoea", "For diarrhea, take loperamide."),
        ("Vitamin B12 helps fatigue", "Fatigue lifts with vitamin B-12."),
        ("Vitamin D helps asthma", "Asthma improved on vitamin D3."),
    ],
)
def test_a_passage_is_found_under_other_names(statement, text):
    assert found(statement, text) == [text]


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("Vitamin C helps colds", "Vitamin D helps colds. See appendix C."),
        ("Metformin helps type 1 diabetes", "Metformin helps type 2 diabetes, says 1 study."),
        ("Codeine helps coughs", "A codeine-free syrup helps coughs."),
        ("Honey helps flu", "Honey is a fluid."),
        ("Honey helps coughs", f"Honey is sweet. {FILLER}Coughs pass."),
    ],
)
def test_near_names_and_distant_words_are_not_enough(statement, text):
    assert found(statement, text) == []


def test_a_passage_brings_its_heading_and_its_rebuttal():
    myth = "Myth 2\nButter heals burns. It does nothing of the kind."
    assert found("Butter heals burns", f"{FILLER}\n{myth} {FILLER}") == [myth]


@settings(derandomize=True)
@given(st.lists(st.sampled_from(["Zinc", "colds", "helps", ". ", "\n", " ", "é", "\ud800", "İ", "😀"])).map("".join))
def test_every_passage_is_on_its_page(text):
    passages = found("Zinc helps colds", text)
    assert len(passages) <= PASSAGES_PER_PAGE
    assert all(passage in text for passage in passages)
