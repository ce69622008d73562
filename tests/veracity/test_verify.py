import pytest

from tests.standins import StandIn, searxng
from tests.veracity.corpus.written import written
from tests.web import page as web_page
from tests.workers.claiming import book, gone, page, store
from veracity.corpus.pages.storing import store_outcomes
from veracity.corpus.records import Claim
from veracity.operations.verify import search_query, verify
from veracity.workers.jobs.periodic import write_generation

ADVERT = (
    "Garlic cures cancer in weeks, as thousands of our happy customers have found. Order your own jar today and see."
)


def add(corpus, *texts, reliability=0.9, name="clinic"):
    store(corpus.database, [written(f"{name}{n}", reliability, text) for n, text in enumerate(texts)])


def answer(corpus, statement):
    return verify(corpus, statement).answer


def test_a_hundred_unreliable_sites_do_not_outvote_a_few_reliable_ones(corpus):
    add(corpus, *(f"Garlic cures cancer, says buyer {n}." for n in range(200)), reliability=0.3, name="shop")
    assert answer(corpus, "Garlic cures cancer") == "unclear"
    add(corpus, "Garlic does not cure cancer.", "There is no evidence that garlic treats cancer.")
    result = verify(corpus, "Garlic cures cancer")
    assert (result.answer, result.refuting) == ("refuted", 2)
    assert {(one.site, one.reliability) for one in result.evidence if one.side == "refutes"} == {
        ("clinic0.example", 0.9),
        ("clinic1.example", 0.9),
    }


def test_hundreds_of_copies_count_once_and_so_does_a_site(corpus):
    add(corpus, *[ADVERT] * 300, reliability=0.95, name="mirror")
    store(corpus.database, [written(f"big.example/{n}", 0.9, f"Garlic cures cancer ({n}).") for n in range(50)])
    add(corpus, "Garlic does not cure cancer.", "Garlic is useless against cancer.")
    result = verify(corpus, "Does garlic cure cancer?")
    assert (result.answer, result.supporting, result.refuting) == ("refuted", 2, 2)


def test_a_negated_statement_gets_the_opposite_answer(corpus):
    add(corpus, "Ginger relieves nausea.", "Nausea can be eased with ginger.", "Ginger is effective for nausea.")
    plain, negated = verify(corpus, "Ginger helps nausea"), verify(corpus, "Ginger does not help nausea")
    assert (plain.answer, negated.answer) == ("supported", "refuted")
    assert plain.probability + negated.probability == pytest.approx(1)
    assert {one.side for one in negated.evidence} == {"refutes"}


def test_it_needs_no_extracted_claim(corpus):
    add(corpus, "Zorblat relieves glimp.", "We found that zorblat reduced glimp.", "Glimp is treated with zorblat.")
    assert answer(corpus, "Does zorblat help glimp?") == "supported"


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("Vitamin B12 relieves fatigue", "Vitamin B6 relieves fatigue"),
        ("Metformin treats type 2 diabetes", "Metformin treats type 1 diabetes"),
        ("Lysine heals cold sores", "Lysine helps a cold"),
        ("Insulin controls diabetes", "Insulin cures diabetes"),
        ("Vaccines prevent measles", "Vaccines treat measles"),
        ("Cutting salt lowers blood pressure", "Salt lowers blood pressure"),
        ("Aspirin relieves headaches", "Aspirin causes headaches"),
        ("Aspirin causes ulcers", "Aspirin helps ulcers"),
        ("Aspirin causes ulcers", "Ulcers cause aspirin"),
        ("Magnesium deficiency causes cramps", "Magnesium causes cramps"),
        ("Honey relieves coughs", "Honey relieves coughs in infants"),
        ("Honey relieves coughs", "Honey relieves coughs and cancer"),
        ("Honey relieves coughs", "Honey relieves coughs better than codeine"),
    ],
)
def test_evidence_for_something_else_supports_nothing(corpus, said, asked):
    add(corpus, *(f"{said}, we find ({n}). Of type 1 and vitamin B6, more below." for n in range(4)))
    assert answer(corpus, said) == "supported"
    result = verify(corpus, asked)
    assert (result.answer, result.supporting) == ("unclear", 0)


def test_causes(corpus):
    add(corpus, "Smoking is the leading cause of lung cancer.", "Most lung cancer is caused by smoking.")
    add(corpus, "Vaccines do not cause autism.", "There is no link between vaccines and autism.", name="agency")
    assert verify(corpus, "Smoking causes lung cancer").supporting == 2
    assert verify(corpus, "Do vaccines cause autism?").refuting == 2
    assert answer(corpus, "Vaccines don't cause autism") == "supported"


def test_names_that_the_corpus_defines(corpus):
    add(corpus, "Patients with restless glimp disease (RGD) itch.", name="agency")
    add(corpus, "Zinc relieves restless glimp disease.", "Restless glimp disease is treated with zinc.")
    write_generation(corpus.database)
    assert answer(corpus, "Zinc helps RGD") == "supported"


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("The maximum daily dose of paracetamol is 4 g", "supported"),
        ("Is the maximum daily dose of acetaminophen 4000 mg?", "supported"),
        ("The maximum daily dose of paracetamol is 10 g", "refuted"),
        ("The maximum daily dose of paracetamol is not 10 g", "supported"),
        ("The maximum daily dose of paracetamol for children is 4 g", "refuted"),
        ("The maximum single dose of paracetamol is 4 g", "unclear"),
        ("The incubation period of measles is 10 to 12 days", "supported"),
        ("The incubation period of measles is 11 days", "unclear"),
        ("The incubation period of measles is 2 hours", "refuted"),
    ],
)
def test_quantities(corpus, statement, expected):
    add(
        corpus,
        "Adults must not take more than 4,000 mg of paracetamol a day.",
        "The maximum daily dose of paracetamol is 4 g for adults and 2 g for children.",
        "The incubation period of measles is 10-12 days.",
    )
    assert answer(corpus, statement) == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("Donald Knuth wrote Fundamental Algorithms", "supported"),
        ("Did Knuth write Fundamental Algorithms?", "supported"),
        ("Fundamental Algorithms was written by Jane Austen", "refuted"),
        ("Jane Austen did not write Fundamental Algorithms", "supported"),
        ("Fundamental Algorithms was written by Donald Duck", "unclear"),
        ("Fundamental Algorithms was published in 1997", "supported"),
        ("Fundamental Algorithms was published in 2005", "refuted"),
        ("Who wrote Fundamental Algorithms?", "unclear"),
        ("Jane Austen wrote Emma", "unclear"),
    ],
)
def test_reconciled_facts(corpus, statement, expected):
    stated = book("Donald E. Knuth"), book("1997-07-17", attribute="publication_date")
    store(corpus.database, [page(f"shop{n}", None, *stated) for n in range(4)])
    write_generation(corpus.database)
    result = verify(corpus, statement)
    assert result.answer == expected
    assert bool(result.evidence) == ("Fundamental" in statement)


@pytest.mark.parametrize(("value", "expected"), [("2-3 hours", "supported"), ("2.5 hours", "unclear")])
def test_a_value_inside_a_range_is_not_refuted(corpus, value, expected):
    stated = Claim("drug", "Zorblat", "half_life", "2-3 hours", "Half-life: 2-3 hours")
    store(corpus.database, [page(f"clinic{n}", 0.9, stated) for n in range(3)])
    write_generation(corpus.database)
    assert answer(corpus, f"The half-life of zorblat is {value}") == expected


def test_a_statement_that_is_not_understood_still_gets_passages(corpus):
    add(corpus, "Keep children at home. Measles is highly contagious.")
    result = verify(corpus, "Measles is contagious")
    assert (result.answer, result.probability) == ("unclear", None)
    assert [(one.side, one.quote) for one in result.evidence] == [("neither", "Measles is highly contagious.")]


def test_a_page_that_is_gone_says_nothing(corpus):
    scored = written("clinic", 0.9, "Ginger relieves nausea.")
    store(corpus.database, [scored])
    assert verify(corpus, "Ginger helps nausea").supporting == 1
    with corpus.database.write() as connection:
        store_outcomes(connection, "later", [gone(scored)])
    assert verify(corpus, "Ginger helps nausea").probability is None


def test_the_search_takes_no_side():
    assert search_query("Garlic does not cure cancer") == search_query("Can garlic cure cancer?") == "garlic cancer"


@pytest.mark.every_store
def test_the_command(command, corpus, tmp_path):
    add(corpus, "Ginger relieves \x1b[31mnausea, so ginger helps nausea.", "Ginger is effective for nausea.")
    shown = command("verify", "Does", "ginger", "help", "nausea?")
    assert shown.stdout.startswith("supported")
    assert "https://clinic1.example/" in shown.stdout
    assert "\x1b" not in shown.stdout
    assert "not medical advice" in shown.stderr
    listing = tmp_path / "statements.txt"
    listing.write_bytes("\ufeffGinger does not help nausea\r\n\r\nZinc cures colds\r\n".encode())
    rows = command.rows("verify", "--from", listing)
    assert [(row["answer"], len(row["evidence"])) for row in rows] == [("refuted", 2), ("unclear", 0)]
    listing.write_text("Zinc cures colds\n" + "x" * 501)
    assert "line 2" in command.error("verify", "--from", listing)


def test_search_gathers_pages_first(command, web):
    web.pages["http://a.example/"] = web_page(text="Trials show that ginger relieves nausea. " * 8)
    del command.env["VERACITY_FETCH_PROXY"]
    with StandIn(searxng(["http://a.example/"])) as engine:
        command.env |= {"http_proxy": web.address, "no_proxy": "127.0.0.1"}
        command.env |= {"VERACITY_SEARCH_ENGINES": "searxng", "VERACITY_SEARCH_SEARXNG_URL": engine.url}
        (row,) = command.rows("verify", "--search", "Does ginger help nausea?")
    assert [one["url"] for one in row["evidence"]] == ["http://a.example/"]
