import pytest
from hypothesis import given
from hypothesis import strategies as st

from veracity.corpus.errors import VeracityError
from veracity.scoring.verify.statements import Assertion, tidied, understand


def core(text):
    statement = understand(text)
    return statement.core, statement.negated


@pytest.mark.parametrize(
    "text",
    [
        "ginger helps nausea.",
        "GINGER HELPS NAUSEA!",
        "Is it true that ginger helps nausea?",
        "my mum says ginger helps nausea",
        "My best friend told me that ginger helps nausea, is that true?",
        "I read online that ginger helps nausea. True or false?",
        "Studies show that ginger helps nausea",
        "WHO says ginger helps nausea",
        "Ginger helps nausea, doesn't it?",
        "ginger helps nausea doesnt it",
        "Isn't it true that ginger helps nausea?",
        "Is it not true that ginger helps nausea?",
        "It is not true that ginger does not help nausea",
    ],
)
def test_a_lead_in_changes_nothing(text):
    assert core(text) == ("Ginger helps nausea", False)


@pytest.mark.parametrize(
    ("text", "affirmed"),
    [
        ("Ginger does not help nausea", "Ginger helps nausea"),
        ("Ginger doesn’t help nausea.", "Ginger helps nausea"),
        ("my gran says ginger doesnt help nausea", "Ginger helps nausea"),
        ("Ginger never helps nausea", "Ginger helps nausea"),
        ("It is a myth that ginger helps nausea", "Ginger helps nausea"),
        ("There is no evidence that ginger helps nausea", "Ginger helps nausea"),
        ("Ginger doesn't help nausea, does it?", "Ginger helps nausea"),
        ("Vaccines don't cause autism", "Vaccines cause autism"),
        ("Ginger does not really help nausea", "Ginger does really help nausea"),
        ("Isn't it a myth that ginger helps nausea?", "Ginger helps nausea"),
        ("Eczema isn't contagious", "Eczema is contagious"),
        ("You can't catch eczema", "Can you catch eczema?"),
        ("You cannot catch eczema", "Can you catch eczema?"),
        ("Soap won't kill lice", "Soap will kill lice"),
    ],
)
def test_a_plain_negation_is_taken_off(text, affirmed):
    assert core(text) == (affirmed, True)


@pytest.mark.parametrize(
    "text",
    [
        "People who do not exercise get gout",
        "Ginger relieves nausea and does not relieve gout",
        "Ginger does not cure gout but eases it",
        "Ginger does not only help nausea",
        "Never give aspirin to a child",
        "Ginger is useless for nausea",
        "Whooping cough is contagious",
        "Some vaccines do not contain mercury",
        "There is no evidence that vaccines don't cause gout",
        "Diabetics read labels poorly",
        "The agency never said garlic cures gout",
        "A myth says garlic cures gout",
        "Malaria claims many lives",
        "Do not give aspirin to a child",
    ],
)
def test_any_other_negation_is_left_to_the_reader(text):
    assert core(text) == (text, False)


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Do vaccines cause autism?", "Vaccines cause autism"),
        ("does birth control help with acne", "Birth control helps acne"),
        ("Does shift work cause cancer?", "Shift work causes cancer"),
        ("Does yoga help reduce pain?", "Yoga helps reduce pain"),
        ("Can ice help treat a burn?", "Ice can help treat a burn"),
        ("Does yoga for lower back pain work?", "Yoga for lower back pain works"),
    ],
)
def test_a_question_and_its_statement_are_one(question, statement):
    assert core(question) == core(statement)


@pytest.mark.parametrize("order", ["Never give honey to infants", "Don't give honey to infants"])
@pytest.mark.parametrize("ending", ["?", ", right?"])
def test_a_warning_that_is_asked_about_stays_a_warning(order, ending):
    assert core(order + ending) == (order, False)


@pytest.mark.parametrize(
    ("text", "is_bound"),
    [
        ("Is the maximum daily dose of paracetamol over 4 g?", True),
        ("The maximum daily dose of paracetamol exceeds 4 g", True),
        ("The maximum daily dose of paracetamol for children over 12 is 4 g", False),
        ("Do not take more than 4 g of paracetamol a day", False),
    ],
)
def test_a_bound_is_no_exact_amount(text, is_bound):
    assert understand(text).is_bound is is_bound


def test_a_leading_question_asks_the_same():
    assert core("Does ginger not help nausea?") == ("Ginger helps nausea", False)
    assert core("Doesn't ginger help nausea?") == core("does ginger help nausea") == ("Ginger helps nausea", False)


@pytest.mark.parametrize("text", ["What helps nausea?", "Ginger", "???", "Is ginger or mint better for nausea?"])
def test_what_yes_or_no_cannot_answer(text):
    assert not understand(text).is_yes_or_no
    assert understand("Can aspirin or ibuprofen make asthma worse?").is_yes_or_no
    assert understand("When taken daily, aspirin prevents strokes").is_yes_or_no


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("The maximum daily dose of ibuprofen is 1200 mg", False),
        ("Is the maximum daily dose of ibuprofen 1,200 mg?", False),
        ("Do not take more than 1200 mg of ibuprofen a day", False),
        ("The maximum daily dose of ibuprofen is not 1200 mg", True),
    ],
)
def test_quantities(text, negated):
    statement = understand(text)
    claim = statement.quantity.claim()
    assert (claim.object, claim.attribute, claim.value) == ("ibuprofen", "maximum daily dose", "1200 mg")
    assert statement.negated is negated


@pytest.mark.parametrize(
    "text",
    [
        "Jane Austen wrote Emma",
        "Did Jane Austen write “Emma”?",
        "Emma was written by Jane Austen.",
        "Was Emma written by Jane Austen?",
        "The author of Emma is Jane Austen",
        "Jane Austen is the author of Emma",
        "Is Jane Austen the author of the novel Emma?",
    ],
)
def test_assertions(text):
    assert Assertion("Emma", "author", "Jane Austen") in understand(text).assertions


@pytest.mark.parametrize(("text", "message"), [(" \0 ", "empty"), ("zinc " * 101, "500 characters")])
def test_bad_statements(text, message):
    with pytest.raises(VeracityError, match=message):
        tidied(text)


WORDS = "my mum says that does do not n't never can is it true ginger helps of the 4 mg a day , ? .".split()


@given(st.lists(st.sampled_from(WORDS) | st.text(min_size=1, max_size=5), min_size=1, max_size=14).map(" ".join))
def test_any_words_leave_a_core(text):
    assert understand(tidied(f"{text} x")).core
