import pytest

from tests.workers.claiming import alias, book, dose, page, store, treats
from veracity.corpus.errors import VeracityError
from veracity.corpus.facts.listing import FactFilter, list_facts, trust_of_sites
from veracity.operations.facts import corpus_truth, fact_filter
from veracity.operations.truth import Findings
from veracity.scoring.verify.witnesses import MOST_UNRELIABLE
from veracity.settings import load_settings
from veracity.workers.jobs.periodic import write_generation


@pytest.fixture
def settings(corpus):
    sellers = [page(f"seller{n}", 0.2, treats("helps"), dose("12 g")) for n in range(30)]
    sellers += [page(f"seller{n}.example/gout", 0.2, treats("helps", "HBO", "gout")) for n in range(30)]
    clinics = [page(f"clinic{n}", 0.9, treats("no"), dose("4 g"), alias("HBO", "hyperbaric oxygen")) for n in range(3)]
    editions = [page("shop", None, book("Quill, Ada", "Tides", identifier="isbn:1"))]
    editions += [page("store", None, book("Bo Reed", "Tides", identifier="isbn:2"))]
    store(corpus.database, sellers + clinics + editions)
    write_generation(corpus.database)
    return load_settings(corpus.home)


def test_the_default_gives_the_stored_facts_and_does_not_follow_the_crowd(settings, corpus):
    truth = corpus_truth(settings)
    assert {fact.object: fact.value for fact in truth.facts} == {
        "zinc": "no",
        "HBO": "unclear",
        "paracetamol": "4 g",
        "Tides (isbn:1)": "Ada Quill",
        "Tides (isbn:2)": "Bo Reed",
    }
    with corpus.database.read() as connection:
        stored = list_facts(connection, FactFilter())
    assert sorted((f.value, f.confidence, len(f.sources)) for f in truth.facts) == sorted(
        (f["value"], f["confidence"], f["sources"]) for f in stored
    )
    findings = Findings(truth)
    assert [(row["value"], len(row["sources"])) for row in findings.explain("hbo")] == [
        ("unclear", 0),
        ("helps", MOST_UNRELIABLE),
    ]
    assert findings.explain("hbo")[0]["why"].startswith("no source says so, but the evidence is too weak")
    assert "clinic0.example" in findings.explain("zinc")[0]["why"]
    assert findings.sources[0]["source"].startswith("clinic")
    with corpus.database.read() as connection:
        standings = trust_of_sites(connection, list(truth.trust))
    assert all(row["trust"] == standings[row["source"]]["trust"] for row in findings.sources)
    assert findings.score({("zinc", "the common cold"): "no"})[0]["accuracy"] == 1


def test_voting_can_be_asked_for(settings):
    assert {fact.object: fact.value for fact in corpus_truth(settings, "voting").facts}["zinc"] == "helps"


def test_an_empty_corpus_says_what_to_do(tmp_path):
    with pytest.raises(VeracityError, match="no claims yet"):
        corpus_truth(load_settings(tmp_path))


@pytest.mark.parametrize("name", ["hbo", "Hyperbaric  Oxygen"])
def test_a_typed_name_finds_facts_under_any_alias(settings, corpus, name):
    with corpus.database.read() as connection:
        found = list_facts(connection, fact_filter(connection, FactFilter(names=[name], attributes=["GOUT"])))
    assert [fact["votes"] for fact in found] == [MOST_UNRELIABLE]


@pytest.mark.parametrize("name", ["colds", "common cold"])
def test_a_typed_name_finds_facts_under_a_shipped_synonym(settings, corpus, name):
    with corpus.database.read() as connection:
        found = list_facts(connection, fact_filter(connection, FactFilter(attributes=[name])))
    assert [fact["object"] for fact in found] == ["zinc"]
