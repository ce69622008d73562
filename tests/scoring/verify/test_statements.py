import pytest
from hypothesis import given
from hypothesis import strategies as st

from veracity.corpus.errors import VeracityError
from veracity.scoring.claims.prose.lexicon import written_lexicon
from veracity.scoring.verify.statements import Assertion, Statement, tidied, understand


def effects(text):
    statement = understand(text)
    return statement.negated, [(e.agent.names[0], e.relation, e.outcome.names[0]) for e in statement.effects]


@pytest.mark.parametrize(
    ("text", "agent", "relation", "outcome"),
    [
        ("Can ginger help treat nausea?", "ginger", "treats", "nausea"),
        ("ginger helps with nausea", "ginger", "helps", "nausea"),
        ("GINGER IS GOOD FOR NAUSEA!", "ginger", "helps", "nausea"),
        ("Is ginger effective against nausea?", "ginger", "helps", "nausea"),
        ("Does ginger work for nausea?", "ginger", "helps", "nausea"),
        ("Does ginger for nausea work?", "ginger", "helps", "nausea"),
        ("Is it true that ginger cures nausea?", "ginger", "cures", "nausea"),
        ("Is ginger a cure for nausea?", "ginger", "cures", "nausea"),
        ("Should I take ginger for nausea?", "ginger", "helps", "nausea"),
        ("Can I ease my nausea with ginger?", "ginger", "treats", "nausea"),
        ("Nausea can be treated with ginger.", "ginger", "treats", "nausea"),
        ("A good remedy for nausea is ginger", "ginger", "treats", "nausea"),
        ("Doesn't ginger help nausea?", "ginger", "helps", "nausea"),
        ("Do vitamin B6 supplements reduce the risk of stroke?", "vitamin b6", "prevents", "stroke"),
        ("Will zorblat tea relieve the pain of type 2 glimp?", "zorblat tea", "treats", "type 2 glimp"),
        ("Cutting salt lowers blood pressure", "cutting salt", "helps", "blood pressure"),
        ("Does maca increase fertility?", "maca", "helps", "fertility"),
        ("Smoking causes lung cancer", "smoking", "causes", "lung cancer"),
        ("Is autism caused by vaccines?", "vaccines", "causes", "autism"),
        ("Coffee increases the risk of stroke", "coffee", "causes", "stroke"),
        ("Does milk make acne worse?", "milk", "worsens", "acne"),
    ],
)
def test_effects(text, agent, relation, outcome):
    assert effects(text) == (False, [(agent, relation, outcome)])


@pytest.mark.parametrize(
    "text",
    [
        "Ginger does not help nausea",
        "Ginger doesn’t help nausea.",
        "Ginger never helps nausea",
        "Ginger is useless for nausea",
        "Ginger has no effect on nausea",
        "It is a myth that ginger helps nausea",
        "There is no evidence that ginger helps nausea",
        "You should not take ginger for nausea",
    ],
)
def test_negation(text):
    assert effects(text) == (True, [("ginger", "helps", "nausea")])


def test_two_negations_cancel():
    assert effects("It is not true that ginger does not help nausea") == (False, [("ginger", "helps", "nausea")])


def test_each_outcome_is_an_effect():
    assert [e.outcome.names[0] for e in understand("Ginger relieves nausea and gout").effects] == ["nausea", "gout"]


@pytest.mark.parametrize(
    "text",
    [
        "Is ginger better than mint for nausea?",
        "Is ginger safe for nausea?",
        "What helps nausea?",
        "Ginger helps nausea but causes gout",
        "Ginger relieves nausea and causes gout",
        "Ginger relieves nausea and does not relieve gout",
        "Ginger cuts nausea by 90%",
        "Nausea helps ginger",
        "Ginger",
        "???",
    ],
)
def test_what_cannot_be_read_safely_is_not_understood(text):
    assert understand(text) == Statement()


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


@given(st.lists(st.sampled_from(sorted(written_lexicon())) | st.text(max_size=5), max_size=14).map(" ".join))
def test_any_words_are_read_without_error(text):
    assert all(effect.agent.names[0] and effect.outcome.names[0] for effect in understand(text).effects)
