"""A vaguer and a fuller form of one value agree."""

import pytest

from tests.workers.claiming import book, page
from tests.workers.reconciling import both_ways, reconcile, statuses, trust
from veracity.corpus.facts.listing import get_fact
from veracity.scoring.verify.assertions import check_assertion
from veracity.scoring.verify.statements import Assertion

DATE = "publication_date"


def shops(attribute, *values):
    return [page(f"shop{n}", 0.7, book(value, attribute=attribute)) for n, value in enumerate(values)]


def whole(database, fact):
    return database.ask(get_fact, int(fact["id"]))


@both_ways
@pytest.mark.parametrize(
    ("attribute", "values"),
    [
        (DATE, ["2010", "March 2010"]),
        (DATE, ["2010", "2010", "2010", "2010-03", "March 4, 2010"]),
        ("publisher", ["Bethany House", "Bethany House", "Bethany House Publishers"]),
        ("publisher", ["Tyndale House", "Tyndale Publishers", "Tyndale House Publishers"]),
        ("author", ["D. Knuth", "Knuth, Donald", "Donald E. Knuth"]),
    ],
)
def test_forms_of_one_value_agree_on_the_fullest(database, settle, attribute, values):
    pages = shops(attribute, *values)
    (fact,) = settle(database, pages)
    assert (fact["value"], fact["sources"], fact["disputed"]) == (values[-1], len(values), False)
    assert statuses(database, *pages) == ["supported"] * len(values)
    (rival,) = whole(database, fact)["rivals"]
    assert rival["forms"] == {value: values.count(value) for value in values}


@pytest.mark.parametrize(
    ("attribute", "values"),
    [
        (DATE, ["March 2010", "2010", "June 2010"]),
        ("publisher", ["Oxford University Press", "Cambridge University Press"]),
        ("author", ["Donald Knuth", "D. Knuth", "David Knuth"]),
        ("author", ["Ada Quill", "Ada Quill", "Ada Quill; Bo Reed"]),
    ],
)
def test_different_values_are_disputed(database, attribute, values):
    (fact,) = reconcile(database, shops(attribute, *values))
    assert fact["disputed"]
    assert len(whole(database, fact)["rivals"]) == 2


def test_a_year_takes_no_side_between_its_months(database):
    pages = shops(DATE, "March 2010", "June 2010", *["2010"] * 8)
    (fact,) = reconcile(database, pages)
    assert fact["value"] in ("March 2010", "June 2010")
    assert fact["confidence"] < 0.6
    assert "contradicted" not in statuses(database, *pages)


def test_a_month_is_contradicted_by_another_and_its_year_is_not(database):
    pages = shops(DATE, "June 2010", "2010", *["March 2010"] * 5)
    reconcile(database, pages)
    assert [statuses(database, one) for one in pages[:3]] == [["contradicted"], ["supported"], ["supported"]]
    assert [site["contradicted"] for site in trust(database, "shop0", "shop1")] == [1, 0]


def test_the_forms_of_a_year_stand_together_against_another(database):
    (fact,) = reconcile(database, shops(DATE, "June 2010", *["March 2010", "2010"] * 2, *["2011"] * 3))
    assert (fact["value"], fact["sources"], fact["disputed"]) == ("March 2010", 4, True)


def test_a_site_votes_for_its_fullest_form(database):
    dates = ["2010", "2010", "March 2010"]
    (fact,) = reconcile(database, [page(f"a.example/{n}", 0.7, book(d, attribute=DATE)) for n, d in enumerate(dates)])
    assert [rival["value"] for rival in whole(database, fact)["rivals"]] == ["March 2010"]


@pytest.mark.parametrize(
    ("attribute", "values", "said", "answer", "sides"),
    [
        (DATE, ["2010", "2010-03-04"], "2010", "supported", (2, 0)),
        (DATE, ["2010", "2010-03-04", "March 2010"], "March 2010", "supported", (2, 0)),
        (DATE, ["2010", "2010", "March 2010"], "June 2010", "unclear", (0, 1)),
        (DATE, ["2010", "March 2010"], "2011", "refuted", (0, 2)),
        ("publisher", ["Bethany House", "Bethany House Publishers"], "Bethany House", "supported", (2, 0)),
        ("publisher", ["Bethany House", "Bethany House"], "Bethany House Publishers", "supported", (2, 0)),
        ("publisher", ["Oxford University Press"] * 2, "Cambridge University Press", "refuted", (0, 2)),
    ],
)
def test_verify_counts_each_site_for_what_it_says(database, attribute, values, said, answer, sides):
    (fact,) = reconcile(database, shops(attribute, *values))
    result = check_assertion("", Assertion(fact["object"], attribute, said), [whole(database, fact)], negated=False)
    assert (result.answer, (result.supporting, result.refuting)) == (answer, sides)
