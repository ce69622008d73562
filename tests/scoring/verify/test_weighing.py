import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veracity.scoring.reader import Kind
from veracity.scoring.verify.results import Answer, Side
from veracity.scoring.verify.weighing import SURE, Vote, weigh

reliabilities = st.none() | st.integers(0, 100).map(lambda percent: percent / 100)
ballots = st.lists(st.builds(Vote, st.sampled_from(Side), reliabilities), max_size=14)
kinds = st.sampled_from(Kind)
seeded = settings(derandomize=True, max_examples=300)


def votes(supporting=0, refuting=0, reliability=0.9):
    return [Vote(Side.SUPPORTS, reliability)] * supporting + [Vote(Side.REFUTES, reliability)] * refuting


@pytest.mark.parametrize("kind", Kind)
def test_a_side_needs_two_reliable_sites(kind):
    for side in ("supporting", "refuting"):
        lone = votes(**{side: 1}, reliability=1.0)
        crowd = votes(**{side: 500}, reliability=0.5) + votes(**{side: 500}, reliability=None)
        assert weigh(lone + crowd, kind).answer is Answer.UNCLEAR
    assert weigh(votes(supporting=4), kind).answer is Answer.SUPPORTED
    assert weigh(votes(refuting=4), kind).answer is Answer.REFUTED


def test_more_is_asked_of_a_benefit():
    assert [weigh(votes(5, 5), kind).answer for kind in Kind] == [Answer.REFUTED, Answer.SUPPORTED, Answer.UNCLEAR]


@seeded
@given(ballots, kinds)
def test_no_single_site_turns_an_answer_round(ballot, kind):
    for at, vote in enumerate(ballot):
        for side in Side:
            misread = [*ballot[:at], vote._replace(side=side), *ballot[at + 1 :]]
            assert {weigh(ballot, kind).answer, weigh(misread, kind).answer} != {Answer.SUPPORTED, Answer.REFUTED}


@seeded
@given(ballots, st.sampled_from([(Kind.BENEFIT, Kind.NO_BENEFIT), (Kind.OTHER, Kind.OTHER)]))
def test_the_opposite_statement_gets_the_complement(ballot, pair):
    one, other = weigh(ballot, pair[0]), weigh([vote.opposed() for vote in ballot], pair[1])
    assert one.probability + other.probability == pytest.approx(1, abs=2e-4)
    assert {one.answer, other.answer} in ({Answer.UNCLEAR}, {Answer.SUPPORTED, Answer.REFUTED})


@seeded
@given(ballots, kinds, st.randoms())
def test_the_probability_agrees_with_the_answer_in_any_order(ballot, kind, random):
    answer, probability = weigh(ballot, kind)
    assert answer == ("supported" if probability >= SURE else "refuted" if probability <= 1 - SURE else "unclear")
    assert weigh(random.sample(ballot, len(ballot)), kind) == (answer, probability)


@pytest.mark.parametrize("kind", Kind)
def test_a_few_sites_never_refute_what_many_support(kind):
    assert weigh(votes(22, 7), kind).answer is not Answer.REFUTED
