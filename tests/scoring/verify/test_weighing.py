import pytest
from hypothesis import given
from hypothesis import strategies as st

from veracity.scoring.verify import weigh_treatment

STANCES = st.sampled_from(["helps", "no", "unclear"])
VOTES = st.lists(st.tuples(STANCES, st.none() | st.floats(0, 1)), max_size=30)


@pytest.mark.parametrize("crowd", [0.1, 0.5, None])
@pytest.mark.parametrize(("few", "many"), [("no", "helps"), ("helps", "no")])
def test_a_hundred_unreliable_sites_do_not_outvote_a_few_reliable_ones(few, many, crowd):
    assert weigh_treatment([(few, 0.85)] * 3 + [(many, crowd)] * 100).value == few


def test_a_reliable_denial_weighs_more_than_a_reliable_endorsement():
    assert weigh_treatment([("helps", 0.9), ("no", 0.9)]).value == "no"
    assert weigh_treatment([("helps", 0.9)] * 12 + [("no", 0.9)]).value == "helps"


def test_doubt_makes_an_answer_less_sure():
    sure = weigh_treatment([("helps", 0.9)] * 2)
    assert sure.value == "helps"
    assert weigh_treatment([("helps", 0.9)] * 2 + [("unclear", 0.9)] * 20).value == "unclear"


@given(st.lists(st.tuples(STANCES, st.none() | st.floats(0, 0.5)), max_size=30))
def test_unreliable_sites_alone_decide_nothing(votes):
    weighing = weigh_treatment(votes)
    assert (weighing.value, weighing.probability) == ("unclear", 0.5)


@given(VOTES, st.floats(0, 1))
def test_a_vote_never_counts_against_its_side_and_order_is_irrelevant(votes, reliability):
    before = weigh_treatment(votes)
    assert before == weigh_treatment(reversed(votes))
    assert weigh_treatment([*votes, ("helps", reliability)]).probability >= before.probability
    assert weigh_treatment([*votes, ("no", reliability)]).probability <= before.probability
