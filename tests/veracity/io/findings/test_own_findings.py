import json
import os

import pytest

from veracity.corpus.errors import VeracityError
from veracity.io.findings import files
from veracity.io.findings.files import findings_in_force
from veracity.scoring.findings.findings import Finding, Harm, shipped_findings, version_of

SHIPPED = shipped_findings()
GRAVE = next(one for one in SHIPPED if one.harm is Harm.HIGH and not one.is_general and "," not in one.belief)
GENERAL = next(one for one in SHIPPED if one.is_general)
CLAIM = "Moon water cures gout"


@pytest.fixture
def load(tmp_path):
    def load(content, name="findings.csv"):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
        return findings_in_force(tmp_path).findings

    return load


def own(findings):
    shipped = set(SHIPPED)
    return [finding for finding in findings if finding not in shipped]


def review(rating="False", claim=CLAIM, **more):
    rated = rating if isinstance(rating, dict) else {"@type": "Rating", "alternateName": rating}
    author = {"@type": "Organization", "name": "Checkers"}
    about = {"@type": "ClaimReview", "url": "https://checkers.example/1", "author": author}
    return about | {"claimReviewed": claim, "reviewRating": rated} | more


def google(*ratings):
    about = {"publisher": {"name": "Checkers", "site": "checkers.example"}, "url": "https://checkers.example/1"}
    reviews = [about | {"textualRating": rating, "languageCode": "en"} for rating in ratings]
    return {"claims": [{"text": CLAIM, "claimant": "A post", "claimReview": reviews}], "nextPageToken": "CAo"}


def test_without_a_file_the_list_is_the_shipped_one():
    in_force = findings_in_force(None)
    assert (in_force.findings, in_force.version) == (SHIPPED, version_of(SHIPPED))


def test_a_belief_and_a_correction_are_enough(load):
    findings = load(f"Belief;Correction\n{CLAIM};It does not.\n")
    assert findings == (*SHIPPED, Finding("moon-water-cures-gout", "own", Harm.MODERATE, CLAIM, "It does not."))


@pytest.mark.parametrize("row", [f",{GRAVE.belief.upper()}.", f"{GRAVE.id},{CLAIM}"])
def test_a_row_replaces_the_finding_with_its_belief_or_id_and_keeps_its_harm(load, row):
    findings = load(f"id,belief,correction,source\n{row},Ask us.,Our clinic\n")
    (new,) = own(findings)
    assert (len(findings), new.id, new.harm) == (len(SHIPPED), GRAVE.id, Harm.HIGH)
    assert new.cited_correction == "Ask us. (Source: Our clinic)"
    assert new.terms == ("" if CLAIM in row else GRAVE.terms)


@pytest.mark.parametrize("row", [f"{GRAVE.id},,no", f",{GRAVE.belief},FALSE"])
def test_a_row_switches_one_off(load, row):
    assert set(SHIPPED) - set(load(f"id,belief,enabled\n{row}\n")) == {GRAVE}


@pytest.mark.parametrize(("topic", "gone"), [("Teeth", {"teeth"}), ("all", {one.topic for one in SHIPPED})])
def test_a_topic_switches_off_the_shipped_findings_alone(load, topic, gone):
    findings = load(f"topic,belief,correction,enabled\nteeth,{CLAIM},No.,\n{topic},,,no\n")
    assert [one.belief for one in findings] == [*(one.belief for one in SHIPPED if one.topic not in gone), CLAIM]


def test_a_switch_that_names_nothing_is_warned_of(load, caplog):
    assert load("id,enabled\nno-such,no\n") == SHIPPED
    assert "row 2: there is no such finding" in caplog.text


def test_accents_and_control_characters_make_no_other_belief(load):
    (new,) = own(load('belief,correction\n"Cafe\u0301\ncures gout\0",No.\n'))
    assert (new.id, new.belief) == ("caf\xe9-cures-gout", "Caf\xe9 cures gout")


def test_braces_are_text_in_a_users_belief(load):
    (new,) = own(load(f"id,belief,correction,terms\n{GENERAL.id},{{1}} and {{x}} are one,No.,one\n"))
    assert new.filled_in(["zinc", "gout"]).belief == "{1} and {x} are one"
    assert "zinc" in GENERAL.filled_in(["zinc", "zinc"]).belief


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ("belief\nA\n", "has no column 'correction'"),
        ("belief,correction\nA,B\nC,\n", "row 3: there is no correction"),
        ("belief,correction\n?,B\n", "row 2: there is no belief"),
        ("belief,correction,harm\nA,B,huge\n", "row 2: harm is 'huge'; choose from high, moderate, low"),
        ("belief,correction,enabled\nA,B,maybe\n", "row 2: enabled is 'maybe'"),
        ("belief,enabled\n,no\n", "row 2: give the id, belief or topic"),
        ("belief,correction\nA b,B\na B.,C\n", "row 3: row 2 has the same belief"),
        ("belief,correction,terms\nA,B,a;b;c;d\n", "row 2: terms may have at most 3 groups"),
        (f"belief,correction\n{'a' * 301},B\n", "row 2: the belief is over the limit of 300"),
        ("", "is empty"),
    ],
)
def test_a_bad_table_is_refused_with_its_row(load, table, problem):
    with pytest.raises(VeracityError, match=problem):
        load(table)


def test_the_limits(load, tmp_path):
    with pytest.raises(VeracityError, match="over the limit of 10,000"):
        load("belief,correction\n" + "".join(f"Belief {n},No\n" for n in range(files.MOST_FINDINGS + 1)))
    os.truncate(tmp_path / "findings.csv", (files.MOST_MEGABYTES << 20) + 1)
    with pytest.raises(VeracityError, match="over the limit of 50 MB"):
        findings_in_force(tmp_path)
    with pytest.raises(VeracityError, match="no such file or folder"):
        findings_in_force(tmp_path / "missing")


def test_a_folder_is_read_again_when_it_changes_and_a_table_overrules_a_review(load):
    assert own(load(review(), "z.json"))[0].topic == "fact checks"
    load("not a table", ".~lock.findings.csv")
    assert own(load(f"belief,correction\n{CLAIM},Ours.\n"))[0].correction == "Ours."
    assert own(load(f"belief,enabled\n{CLAIM},no\n")) == []


@pytest.mark.parametrize(
    "content",
    [
        review(),
        json.dumps(review()),
        [review(), review("True", "Water is wet")],
        {"@context": "https://schema.org", "@graph": [{"@type": "WebPage"}, review()]},
        {"@type": "DataFeed", "dataFeedElement": [{"@type": "DataFeedItem", "item": [review()]}, {"item": None}]},
        f"{json.dumps(review('True', 'Water is wet'))}\n{json.dumps(review())}\n",
        review(claim=f"“{CLAIM}.”"),
        review({"ratingValue": "1", "worstRating": 1, "bestRating": "5"}),
        google("False", "Pants on Fire!"),
    ],
)
def test_each_shape_of_fact_check_gives_the_finding(load, content):
    (new,) = own(load(content, "checks.json"))
    assert (new.belief, new.harm, new.source) == (CLAIM, Harm.MODERATE, "Checkers, https://checkers.example/1")


@pytest.mark.parametrize(
    "content",
    [
        *map(review, ("True", "Mostly true", "Mixed", "Mostly False", "Half true", "Misleading", "Unproven", "")),
        *map(review, ("Not false", "False, but close", "Partly false", "False context", "Wrongly said to be false")),
        review({"alternateName": "True", "ratingValue": 1, "worstRating": 1, "bestRating": 5}),
        review({"alternateName": ["False", "True"]}),
        review({"ratingValue": 1}),
        review({"ratingValue": -1, "worstRating": -1, "bestRating": -1}),
        review({"ratingValue": 2, "worstRating": 1, "bestRating": 5}),
        review(claim="Does moon water cure gout?"),
        review(claim=None),
        review(inLanguage="de"),
        [review(), review("True")],
        google("False", "Mixture"),
        google(),
    ],
)
def test_what_is_not_clearly_false_is_counted_and_passed_over(load, caplog, content):
    assert own(load(content, "checks.json")) == []
    assert "took 0 of 1 fact-checked claims; passed over 1 " in caplog.text


@pytest.mark.parametrize(
    ("content", "correction"),
    [
        (review({"alternateName": "False", "ratingExplanation": "It is only water."}), "It is only water."),
        (google("Incorrect. It is only water."), "It is only water."),
        (review(name="Moon water &amp; gout"), "Rated false in the fact check “Moon water & gout”."),
    ],
)
def test_a_review_gives_its_best_words_as_the_correction(load, content, correction):
    assert own(load(content, "checks.json"))[0].correction == correction


@pytest.mark.parametrize("content", [{"claims": []}, {"@graph": []}, {"@type": "DataFeed", "dataFeedElement": []}])
def test_a_feed_without_reviews_changes_nothing(load, content):
    assert load(content, "checks.json") == SHIPPED


@pytest.mark.parametrize("tail", ["&#" + "1" * 5_000 + ";", "\u0301\u0316" * 1_000_000], ids=["entity", "accents"])
def test_an_endless_explanation_is_cut(load, tail):
    content = review({"alternateName": "False", "ratingExplanation": f"It is only water. {tail}"})
    assert own(load(content, "checks.json"))[0].correction.startswith("It is only water.")


def test_a_group_of_terms_without_words_is_left_out(load):
    assert own(load(f"belief,correction,terms\n{CLAIM},No.,;moon|lunar; - "))[0].terms == "moon|lunar"
