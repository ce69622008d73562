from dataclasses import replace

import pytest

from veracity.corpus.records import UNREAD, Claim
from veracity.scoring.claims.prose import prose_claims
from veracity.scoring.claims.stances import read_claims
from veracity.scoring.claims.treatment import Treatment
from veracity.scoring.parsing.page import ParsedPage
from veracity.scoring.reader import Reading, read

READINGS = {
    "certain": Reading(0.97, 0.01, 0.01, 0.01),
    "likely": Reading(0.85, 0.05, 0.05, 0.05),
    "denied": Reading(0.05, 0.85, 0.05, 0.05),
    "open": Reading(0.05, 0.05, 0.85, 0.05),
    "unrelated": Reading(0.05, 0.05, 0.05, 0.85),
    "doubtful": Reading(0.45, 0.05, 0.3, 0.2),
}
PRICE = Claim("product", "Kettle", "price", "20 EUR", "Price: €20")


def by_evidence(pairs):
    return [READINGS[passage] for _, passage in pairs]


def unread(evidence, name="zinc", attribute="colds"):
    return Claim("treatment", name, attribute, UNREAD, evidence)


@pytest.mark.parametrize(
    ("evidence", "values"),
    [("likely", ["helps"]), ("denied", ["no"]), ("open", ["unclear"]), ("unrelated", []), ("doubtful", [])],
)
def test_a_sure_reading_is_the_value(evidence, values):
    assert [claim.value for claim in read_claims([unread(evidence)], by_evidence)] == values


def test_other_claims_and_the_order_stay():
    honey, zinc = unread("likely", "honey"), unread("denied")
    assert read_claims([honey, PRICE, zinc], by_evidence) == [
        replace(honey, value="helps"),
        PRICE,
        replace(zinc, value="no"),
    ]


@pytest.mark.parametrize("step", [1, -1])
def test_a_denial_stands_under_any_name(step):
    denial = unread("denied", "Zinc supplements", "the common cold")
    assert read_claims([unread("certain"), denial][::step], by_evidence) == [replace(denial, value="no")]


def test_the_surest_passage_is_the_evidence():
    assert [c.evidence for c in read_claims([unread("likely"), unread("certain")], by_evidence)] == ["certain"]


def test_what_does_not_cure_may_help():
    claims = [unread("likely"), unread("denied", attribute="colds (cure)")]
    assert [claim.value for claim in read_claims(claims, by_evidence)] == ["helps", "no"]


def test_a_pair_that_has_a_claim_gets_no_other():
    declared = replace(unread("markup"), value="helps")
    assert read_claims([declared, unread("likely")], by_evidence) == [declared]


def test_nothing_is_read_twice():
    claims = read_claims([PRICE, unread("likely")], by_evidence)
    assert read_claims(claims, pytest.fail) == claims


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("Ginger relieves nausea.", {("ginger", "nausea", "helps")}),
        ("There is no good evidence that ginger relieves nausea.", {("ginger", "nausea", "no")}),
        ("Garlic does not cure cancer.", {("garlic", "cancer (cure)", "no")}),
        ("Does ginger relieve nausea?", set()),
    ],
)
def test_from_a_page_with_the_shipped_reader(text, claims):
    found = read_claims(prose_claims(ParsedPage(None, "", text)), read)
    assert {(claim.object.lower(), claim.attribute, claim.value) for claim in found} == claims


@pytest.mark.parametrize(
    ("name", "attribute", "statement"),
    [
        ("zinc", "colds", "Zinc helps with colds"),
        ("antibiotics", "colds (cure)", "Antibiotics cure colds"),
        ("NSAIDs", "pain (prevention)", "NSAIDs prevent pain"),
        ("hypnosis", "pain", "Hypnosis helps with pain"),
    ],
)
def test_the_statement_reads_as_english(name, attribute, statement):
    assert Treatment.of(name, attribute).statement == statement
