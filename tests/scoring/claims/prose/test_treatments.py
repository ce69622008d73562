import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veracity.scoring.claims.prose import prose_claims
from veracity.scoring.claims.prose.lexicon import written_lexicon
from veracity.scoring.claims.prose.sentences import read_sentence
from veracity.scoring.claims.prose.stance import stance_of
from veracity.scoring.claims.prose.treatments import MOST_CLAIMS
from veracity.scoring.parsing.page import ParsedPage


def claims(text, **page):
    found = prose_claims(ParsedPage(None, page.pop("title", ""), text, **page))
    return {(c.object.lower(), c.attribute.lower(), c.value) for c in found if c.kind == "treatment"}


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("Ginger relieves nausea.", "helps"),
        ("Ginger cures nausea!", "helps"),
        ("Ginger may help to reduce nausea.", "helps"),
        ("Ginger is an effective remedy for nausea.", "helps"),
        ("Nausea can be treated with ginger.", "helps"),
        ("Take ginger for nausea.", "helps"),
        ("Studies show that ginger reduces nausea in most patients.", "helps"),
        ("Ginger not only tastes good but also eases nausea.", "helps"),
        ("Ginger reduces nausea, with no one form clearly superior.", "helps"),
        ("Ginger does not relieve nausea.", "no"),
        ("Ginger is sold as a remedy for nausea, but there is no evidence.", "no"),
        ("Ginger may ease nausea, but the results are mixed.", "unclear"),
        ("Ginger doesn’t cure nausea.", "no"),
        ("Ginger is ineffective for nausea.", "no"),
        ("There is no good evidence that ginger relieves nausea.", "no"),
        ("In three trials, ginger was no better than placebo for nausea.", "no"),
        ("Ginger had no effect on nausea.", "no"),
        ("It is a myth that ginger cures nausea.", "no"),
        ("Sellers claim that ginger cures nausea. There is no evidence for this claim.", "no"),
        ("Sellers claim that ginger cures nausea, but it does not work.", "no"),
        ("Sellers claim that ginger cures nausea.", "unclear"),
        ("It is unclear whether ginger relieves nausea.", "unclear"),
        ("The evidence that ginger reduces nausea is mixed.", "unclear"),
    ],
)
def test_stance(text, stance):
    assert claims(text) == {("ginger", "nausea", stance)}


@pytest.mark.parametrize(
    "text",
    [
        "Does ginger relieve nausea?",
        "Ginger can cause nausea.",
        "Side effects of aspirin include nausea and bleeding.",
        "If ginger does not relieve your nausea, see a doctor.",
        "This trial aimed to assess the efficacy of ginger for nausea.",
        "Ginger was no more effective than metoclopramide for nausea.",
        "Do not take aspirin if you have an ulcer.",
        "Honey is not recommended for infants with a cough.",
        "Aspirin does not relieve headaches instantly.",
        "Aspirin should not be used for certain types of headache.",
        "Diabetes is a disease in which the body cannot use food for energy correctly.",
        "In type 2 diabetes, the body does not use insulin properly.",
        "With diabetes, your cells can't use insulin.",
        "In diabetes, insulin does not work as it should.",
        "There is no link between vaccines and autism.",
        "Avoiding caffeine relieves insomnia.",
        "Vitamin D deficiency worsens asthma.",
    ],
)
def test_no_claim(text):
    assert claims(text) == set()


@pytest.mark.parametrize(
    "text",
    [
        "The evidence on ginger for nausea is mixed, with little difference between doses.",
        "Ginger did not shorten the nausea but reduced its severity.",
    ],
)
def test_a_mixed_finding_is_no_denial(text):
    sentence = read_sentence(text)
    assert stance_of(sentence, sentence.tags.index("T")) == "unclear"


def test_each_clause_has_its_own_stance():
    assert claims("Honey relieves coughs, but antibiotics do not help colds.") == {
        ("honey", "coughs", "helps"),
        ("antibiotics", "colds", "no"),
    }


def test_names_keep_what_tells_them_apart():
    assert claims("Vitamin B12 prevents anemia. Metformin treats type 2 diabetes.") == {
        ("vitamin b12", "anemia", "helps"),
        ("metformin", "type 2 diabetes", "helps"),
    }


def test_unlisted_names_are_known_by_their_form():
    assert claims("Zorbalimab treats pancreatitis in most patients.") == {("zorbalimab", "pancreatitis", "helps")}


def test_a_denial_outweighs_the_claim_that_it_answers():
    assert claims("Garlic cures cancer, say the adverts. In fact garlic does not treat cancer.") == {
        ("garlic", "cancer", "no")
    }


def test_evidence_is_the_sentence():
    text = "Ask Dr. Lee first.[2] Ginger relieves\tnausea. Nothing else is known."
    assert [c.evidence for c in prose_claims(ParsedPage(None, "", text))] == ["Ginger relieves nausea."]


def test_other_subjects_and_languages_give_nothing():
    match = "The home side kept the ball for most of the second half and won by two goals. " * 8
    assert claims(match + "The music helped to ease the pain of defeat.") == set()
    assert claims("Ginger relieves nausea.", language="de") == set()


@pytest.mark.parametrize(
    "unit", ["zinc, ", "no ", "(", "Zinc and honey cure colds and flu. ", "1,", "A (AAAAAAAA) ", ". "]
)
def test_a_hostile_page_gives_few_claims(unit):
    page = ParsedPage(None, "", "Zinc cures colds. " + unit * (300_000 // len(unit)))
    assert len(prose_claims(page)) <= MOST_CLAIMS


WORDS = st.sampled_from([*sorted(written_lexicon()), ".", "\n", "-", "4 mg", "İ", "(AB)", "maximum", "’s"])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(WORDS | st.text(max_size=4), max_size=40).map(" ".join))
def test_any_text_is_read_and_names_come_from_it(text):
    sentence = read_sentence(text)
    assert len(sentence.tags) == len(sentence.phrases) == len(sentence.starts) - 1
    assert all(sentence.written(at) in text for at in range(len(sentence.tags)))
    assert all(claim.object and claim.evidence for claim in prose_claims(ParsedPage(None, "", text)))
