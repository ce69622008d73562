import pytest

from veracity.scoring.truth import reconcile
from veracity.scoring.truth.grading import grade


def rows(*values):
    return [(f"shop{number}", "Tides", "detail", value) for number, value in enumerate(values)]


@pytest.mark.parametrize(
    "values",
    [
        ["2010", "March 2010"],
        ["2010", "2010", "2010", "March 2010"],
        ["March 2010", "March 2010", "4 March 2010"],
        ["Bethany House", "Bethany House", "Bethany House Publishers"],
    ],
)
def test_the_fuller_form_takes_the_votes_of_the_vaguer(values):
    truth = reconcile(rows(*values))
    assert [(fact.value, len(fact.sources)) for fact in truth.facts] == [(values[-1], len(values))]
    assert all(truth.agrees)
    assert grade(truth, {("Tides", "detail"): values[0]})[0].accuracy == 1


def test_a_year_between_two_months_joins_neither():
    truth = reconcile(rows("March 2010", "2010", "June 2010"))
    assert len(truth.candidates("Tides", "detail")) == 3


def test_voting_takes_each_value_as_it_is():
    assert reconcile(rows("2010", "2010", "March 2010"), "voting").facts[0].value == "2010"
