from random import Random
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.truth import worlds
from veracity.corpus.errors import VeracityError
from veracity.scoring.truth import Method, reconcile
from veracity.scoring.truth.explaining import explain
from veracity.scoring.truth.grading import grade

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def stated(*values):
    return [(f"s{number}", "o", "a", value) for number, value in enumerate(values)]


@pytest.mark.parametrize(
    ("make", "lead"),
    [
        (worlds.uneven, 0.02),
        (worlds.copiers, 0.3),
        (worlds.copiers_in_a_crowd, 0.3),
        (worlds.a_large_ring, 0.3),
        (worlds.camps, 0.15),
        (worlds.a_stale_minority, -0.01),
        (worlds.misleading_items, -0.03),
        (worlds.leaning, 0.1),
        (worlds.few_labels_each, -0.01),
        (worlds.an_even_crowd, -0.01),
        (worlds.ratings, 0.03),
        (worlds.fine_ratings, 0.09),
        (worlds.noisy_numbers, 0.3),
        (worlds.specialists, 0.05),
    ],
)
def test_the_default_leads_voting(make, lead):
    world = make(Random(7))
    assert world.accuracy(reconcile(world.claims)) > world.accuracy(reconcile(world.claims, "voting")) + lead


@pytest.mark.parametrize("make", [worlds.uneven, worlds.copiers, worlds.leaning])
def test_confidence_is_a_probability(make):
    world = make(Random(7))
    assert grade(reconcile(world.claims), world.answers)[0].calibration_error < 0.1


def test_a_crowd_that_errs_together_is_not_sure():
    facts = reconcile(worlds.misleading_items(Random(7)).claims).facts
    assert fmean(fact.confidence for fact in facts) < 0.85


def test_a_crowd_is_not_thought_to_err_together_because_its_sources_leave_labels_unused():
    random, labels = Random(7), "abcdefghij"
    answers = {(f"o{number}", "a"): random.choice(labels) for number in range(800)}
    claims = [
        (f"s{number}", *item, answer if random.random() < 0.6 else random.choice(labels))
        for item, answer in answers.items()
        for number in random.sample(range(1000), 4)
    ]
    assert grade(reconcile(claims), answers)[0].calibration_error < 0.1


def test_a_majority_that_may_be_accurate_or_a_ring_wins_in_doubt():
    truth = reconcile(worlds.a_stale_minority(Random(7)).claims)
    disputed = [fact for fact in truth.facts if all(source.startswith("fresh") for source in fact.sources)]
    assert 0.4 < fmean(fact.confidence for fact in disputed) < 0.7
    assert all(max(c.confidence for c in truth.candidates(f.object, "a")) == f.confidence for f in disputed)


def test_a_prior_or_known_answers_can_show_that_such_a_majority_is_a_ring():
    claims = worlds.a_stale_minority(Random(7)).claims
    known = {(name, attribute): value for source, name, attribute, value in claims[:200] if source == "stale0"}
    for evidence in ({"prior": {f"stale{number}": 0.9 for number in range(4)}}, {"known": known}):
        assert reconcile(claims, **evidence).sources[0].source.startswith("stale")


@pytest.mark.parametrize("removed", ["careful0", "careful4", "careless0 mirror0"])
def test_the_camp_with_the_better_record_elsewhere_wins_whoever_is_missing(removed):
    world = worlds.camps(Random(removed))
    grades = grade(reconcile(claim for claim in world.claims if claim[0] != removed), world.answers)
    assert {each.attribute: each.accuracy for each in grades}["disputed"] > 0.95


@pytest.mark.parametrize("direction", [1, -1])
def test_a_tie_is_broken_against_the_side_on_which_errors_usually_lie(direction):
    random, claims = Random(7), []
    for number in range(300):
        answer = random.randrange(10_000, 90_000)
        values = [answer + direction * random.randrange(1, 5000), *[answer] * (2 if number < 200 else 1)]
        claims += [(f"s{number} {place}", f"o{number}", "a", str(value)) for place, value in enumerate(values)]
    assert not any(fact.sources[0].endswith(" 0") for fact in reconcile(claims).facts)


@pytest.mark.parametrize("make", [worlds.copiers, worlds.copiers_in_a_crowd])
def test_copiers_are_named_and_honest_sources_are_not(make):
    sources = reconcile(make(Random(7)).claims).sources
    assert {source.source for source in sources if source.copies} == {f"copy{number}" for number in range(8)}


@pytest.mark.parametrize("make", [worlds.uneven, worlds.leaning, worlds.noisy_numbers, worlds.specialists])
def test_independent_sources_are_not_called_copiers(make):
    assert not any(source.copies for source in reconcile(make(Random(7)).claims).sources)


def test_labels_and_open_values_in_one_table():
    labels, words = worlds.leaning(Random(1)), worlds.uneven(Random(2))
    claims = labels.claims + [(f"w{source}", name, "b", value) for source, name, _, value in words.claims]
    answers = labels.answers | {(name, "b"): value for (name, _), value in words.answers.items()}
    assert min(each.accuracy for each in grade(reconcile(claims), answers)) > 0.85


_VALUES = ["1", "1.0", "2", "2 kg", "1,234", "yes", "no", "n/a", "Ada Lovelace", "Lovelace, A.", "1:00", "2024-01-02"]
_CLAIMS = st.lists(st.tuples(*map(st.sampled_from, ("abcdef", "wxyz", ["p", "authors"], _VALUES))), max_size=40)


@pytest.mark.parametrize("method", Method)
@settings(derandomize=True, max_examples=50, deadline=None)
@given(_CLAIMS, st.randoms(use_true_random=False), st.dictionaries(st.just(("x", "p")), st.sampled_from(_VALUES)))
def test_row_order_changes_nothing(method, claims, random, known):
    truth = reconcile(claims, method, known=known)
    shuffled = reconcile(random.sample(claims, len(claims)), method, known=known)
    assert (truth.facts, truth.sources) == (shuffled.facts, shuffled.sources)
    assert all(0 <= fact.confidence <= 1 for fact in truth.facts)
    assert len(truth.facts) == len({claim[1:3] for claim in claims if claim[3] != "n/a"})


@pytest.mark.parametrize("method", Method)
def test_spellings_unite_and_repeats_vote_once(method):
    claims = stated("1 kg", "1000 g", "Not Available") + [("loud", "o", "a", "7 kg")] * 5
    truth = reconcile(claims, method)
    assert [fact.sources for fact in truth.facts] == [("s0", "s1")]
    assert truth.agrees == [True, True, None, *[False] * 5]


@pytest.mark.parametrize("method", ["auto", "truthfinder"])
def test_near_values_support_each_other(method):
    assert (
        99
        < float(reconcile(stated("99.8", "99.9", "100", "100.1", "100.2", "500", "500"), method).facts[0].value)
        < 101
    )


def test_an_isbn_is_one_object_in_either_form():
    truth = reconcile([("a", "0306406152", "p", "x"), ("b", "978-0-306-40615-7", "p", "x")])
    assert [(fact.object, fact.sources) for fact in truth.facts] == [("0306406152", ("a", "b"))]


def test_a_kind_can_be_set():
    assert len(reconcile(stated("1.0", "1")).candidates("o", "a")) == 1
    assert len(reconcile(stated("1.0", "1"), kinds={"a": "category"}).candidates("o", "a")) == 2


def test_a_prior_can_outweigh_a_majority():
    claims = stated("no", "yes", "yes")
    assert reconcile(claims).facts[0].value == "yes"
    assert reconcile(claims, prior={"s0": 0.97, "s1": 0.1, "s2": 0.1}).facts[0].value == "no"
    with pytest.raises(VeracityError, match="from 0 to 1"):
        reconcile(claims, prior={"s0": 7})


def test_fixed_trust_is_used_and_left_alone():
    trust = {"s0": 0.3, "s1": 0.95}
    truth = reconcile(stated("red", "blue"), trust=trust)
    assert (truth.facts[0].value, truth.trust, truth.changes) == ("blue", trust, ())


@pytest.mark.parametrize(
    "values", [lambda n: (f"right{n}", f"wrong{n}"), lambda n: ("yes", "no")[:: 1 if n % 2 else -1]]
)
def test_known_answers_teach_whom_to_trust(values):
    claims = [(s, f"o{n}", "a", values(n)[s != "expert"]) for n in range(30) for s in ("expert", "fool", "dunce")]
    truth = reconcile(claims, known={(f"o{n}", "a"): values(n)[0] for n in range(15)})
    assert fmean(fact.sources == ("expert",) for fact in truth.facts) == 1


def test_a_known_answer_wins_though_nobody_states_it():
    truth = reconcile(stated("5", "5", "9"), known={("o", "a"): "7"})
    assert [(fact.value, fact.confidence, fact.sources) for fact in truth.facts] == [("7", 1, ())]
    assert truth.agrees == [False] * 3
    assert explain(truth, "o")[0].why == "a known answer"


@pytest.mark.parametrize("prefix", ["", "word "])
def test_a_lone_claim_is_uncertain_and_no_evidence(prefix):
    truth = reconcile([("s", f"o{n}", "a", f"{prefix}{n}") for n in range(100)])
    assert truth.sources[0].evidence == 0
    assert 0.5 < truth.facts[0].confidence < 0.8


def test_explanations_name_what_tipped_the_balance():
    assert "stated by 2 against 1" in explain(reconcile(stated("x", "x", "y")), "o")[0].why
    assert "a tie" in explain(reconcile(stated("x", "y")), "O")[0].why
    assert "count for more (s1)" in explain(reconcile(stated("x", "y"), prior={"s1": 0.95}), "o")[0].why
    truth = reconcile(worlds.copiers(Random(7)).claims)
    assert any("copied" in explain(truth, fact.object)[0].why for fact in truth.facts[:20])


@pytest.mark.parametrize("write", [str, lambda number: f"the long title number {number}"])
def test_an_item_with_very_many_values(write):
    claims = stated(*map(write, [*range(3000), *[1500] * 200]))
    assert reconcile(claims).facts[0].value == write(1500)
