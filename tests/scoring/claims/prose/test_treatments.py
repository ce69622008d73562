import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veracity.corpus.records import UNREAD, Aim
from veracity.scoring.claims.prose import prose_claims
from veracity.scoring.claims.prose.aims import aim_of
from veracity.scoring.claims.prose.lexicon import written_lexicon
from veracity.scoring.claims.prose.sentences import read_sentence
from veracity.scoring.claims.prose.treatments import LONGEST_EVIDENCE, MOST_CLAIMS
from veracity.scoring.parsing.page import ParsedPage


def found(text, **page):
    return [claim for claim in prose_claims(ParsedPage(None, "", text, **page)) if claim.kind == "treatment"]


def pairs(text, **page):
    return {(claim.object.lower(), claim.attribute.lower()) for claim in found(text, **page)}


@pytest.mark.parametrize(
    "text",
    [
        "Ginger relieves nausea.",
        "Ginger may help to reduce nausea.",
        "Ginger is an effective remedy for nausea.",
        "Nausea can be treated with ginger.",
        "Take ginger for nausea.",
        "Studies show that ginger reduces nausea in most patients.",
        "Ginger does not relieve nausea.",
        "Ginger is ineffective for nausea.",
        "There is no good evidence that ginger relieves nausea.",
        "In three trials, ginger was no better than placebo for nausea.",
        "Ginger had no effect on nausea.",
        "It is unclear whether ginger relieves nausea.",
    ],
)
def test_a_pair_is_found_whatever_the_stance(text):
    [claim] = found(text)
    assert (claim.object.lower(), claim.attribute.lower(), claim.value) == ("ginger", "nausea", UNREAD)
    assert claim.evidence == text


@pytest.mark.parametrize(
    ("text", "attribute"),
    [
        ("Zinc shortens colds.", "colds"),
        ("Zinc prevents colds.", "colds (prevention)"),
        ("Zinc does not prevent colds.", "colds (prevention)"),
        ("Zinc lowers the risk of colds.", "colds (prevention)"),
        ("Zinc helps to prevent colds.", "colds (prevention)"),
        ("Colds can be prevented with zinc.", "colds (prevention)"),
        ("Zinc cures colds.", "colds (cure)"),
        ("Zinc does not cure colds.", "colds (cure)"),
    ],
)
def test_helping_preventing_and_curing_stay_apart(text, attribute):
    assert pairs(text) == {("zinc", attribute)}


@pytest.mark.parametrize(
    "text",
    [
        "Ginger can cause nausea.",
        "Side effects of aspirin include nausea and bleeding.",
        "Do not take aspirin if you have an ulcer.",
        "In type 2 diabetes, the body does not use insulin properly.",
        "Vitamin D deficiency worsens asthma.",
        "Medication relieves the symptoms of this disease.",
        "Home remedies can treat acne.",
    ],
)
def test_no_claim(text):
    assert pairs(text) == set()


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("Vitamin B12 treats anemia.", ("vitamin b12", "anemia")),
        ("Metformin treats type 2 diabetes.", ("metformin", "type 2 diabetes")),
        ("Tea tree oil heals cold sores.", ("tea tree oil", "cold sores")),
        ("St. John's wort relieves depression.", ("st. john's wort", "depression")),
        ("Zorbalimab treats pancreatitis in most patients.", ("zorbalimab", "pancreatitis")),
        ("Quillwort tea is an effective remedy for insomnia.", ("quillwort tea", "insomnia")),
        ("Vitamin C Vitamin C helps to treat scurvy.", ("vitamin c", "scurvy")),
        ("Vitamin C\nVitamin C helps to treat scurvy.", ("vitamin c", "scurvy")),
        ("The U.S. Food and Drug Administration approved aspirin to treat pain.", ("aspirin", "pain")),
        ("Exercise helps you lose weight.", ("exercise", "weight loss")),
    ],
)
def test_names_are_whole(text, pair):
    assert pairs(text) == {pair}


@pytest.mark.parametrize(
    ("name", "text", "aim"),
    [
        ("zinc", "There is no cure for [colds], but zinc can relieve them.", Aim.HELP),
        ("Zinc", "Zinc is used in [flu] prevention.", Aim.PREVENT),
        ("Zinc", "Zinc prevents flu and eases [colds].", Aim.HELP),
        ("Zinc", "Zinc protects your [sleep].", Aim.HELP),
        ("vaccine", "The vaccine is effective against [measles].", Aim.PREVENT),
    ],
)
def test_the_nearest_word_gives_the_aim(name, text, aim):
    assert aim_of(name, *text.replace("]", "[").split("[")) is aim


def test_a_word_that_is_part_of_another_is_no_name():
    assert ("aspirin", "fever") not in pairs("An aspirin-free pain reliever reduces fever.")


def test_evidence_is_the_sentence():
    text = "Ask Dr. Lee first.[2] Ginger relieves\tnausea. It grows in the tropics."
    assert [claim.evidence for claim in found(text)] == ["Ginger relieves\tnausea."]


def test_evidence_includes_a_rebuttal():
    text = "Sellers claim that ginger cures nausea. There is no evidence for this claim."
    assert [claim.evidence for claim in found(text)] == [text]


def test_a_later_denial_is_proposed_too():
    denial = "Garlic is not much of a cure for acne."
    text = f"Garlic relieves acne. So say the adverts. They are everywhere. {denial}"
    assert {claim.evidence for claim in found(text)} == {"Garlic relieves acne.", denial}


def test_a_claim_is_found_deep_in_a_long_page():
    filler = "The clinic is open to patients on weekdays, and a doctor is always there.\n" * 300
    assert pairs(f"{filler}Honey relieves coughs.\n{filler}") == {("honey", "coughs")}


def test_other_subjects_and_languages_give_nothing():
    match = "The home side kept the ball for most of the second half and won by two goals. " * 8
    assert pairs(match + "The music helped to ease the pain of defeat.") == set()
    assert pairs("Ginger relieves nausea.", language="de") == set()


@pytest.mark.parametrize(
    "unit", ["zinc, ", "no ", "(", "Zinc and honey cure colds and flu. ", "1,", "A (AAAAAAAA) ", ". ", "\n", "中"]
)
def test_a_repetitive_page_gives_few_claims(unit):
    assert len(found("Zinc cures colds. " + unit * (300_000 // len(unit)))) <= MOST_CLAIMS


MARKS = [".", "\n", "-", "4 mg", "İ", "(AB)", "maximum", "’s", "Ginger relieves nausea", "Zinc does not cure colds."]
WORDS = st.sampled_from(sorted(written_lexicon())) | st.sampled_from(MARKS) | st.text(max_size=4)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(WORDS, max_size=40).map(" ".join))
def test_any_text_is_read_and_claims_come_from_it(text):
    sentence = read_sentence(text)
    assert len(sentence.tags) == len(sentence.phrases) == len(sentence.starts) - 1
    assert all(sentence.written(at) in text for at in range(len(sentence.tags)))
    for claim in found(text):
        assert claim.object in text
        assert claim.evidence in text
        assert 0 < len(claim.evidence) <= LONGEST_EVIDENCE
