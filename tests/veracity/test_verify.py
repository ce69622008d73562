import json
import random
from dataclasses import replace

import pytest

from tests.standins import StandIn, searxng
from tests.veracity.corpus.written import written
from tests.web import page as web_page
from tests.workers.claiming import book, gone, page, store, treats
from veracity.corpus.facts.listing import FactFilter, get_fact, list_facts
from veracity.corpus.pages.storing import store_outcomes
from veracity.corpus.records import Claim
from veracity.operations.verify import search_query, verify
from veracity.scoring.claims.treatment import Treatment
from veracity.scoring.reader import read
from veracity.scoring.verify.witnesses import MOST_READINGS
from veracity.workers.evidence import kept_reader
from veracity.workers.evidence.treatments import read_ahead
from veracity.workers.jobs.periodic import write_generation
from veracity.workers.queues import Queues

ADVERT = (
    "Garlic cures cancer in weeks, as thousands of our happy customers have found. Order your own jar today and see."
)


def add(corpus, *texts, reliability=0.9, name="clinic"):
    store(corpus.database, [written(f"{name}{n}", reliability, text) for n, text in enumerate(texts)])


def unique_words(seed):
    """Sentences that keep two short pages from being copies."""
    words = random.Random(seed)
    return " ".join(f"Word{words.randrange(9999)} w{words.randrange(9999)}." for _ in range(30))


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
    assert (result.supporting, result.refuting) == (2, 2)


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
        ("Exercise and insulin control diabetes", "Exercise can replace insulin in diabetes"),
        ("Exercise and insulin control diabetes", "With exercise, people with diabetes can stop taking insulin"),
        ("Measles is contagious", "Is H5N1 contagious?"),
        ("Aspirin lowers blood pressure", "Zorblat lowers blood pressure"),
        ("Honey relieves coughs", "Is honey good for a baby's cough?"),
        ("Taking 1 g of paracetamol is safe", "Taking 10 g of paracetamol is safe"),
        ("Honey relieves coughs", "Honey relieves coughs and cancer"),
        ("Honey relieves coughs", "Honey relieves coughs better than codeine"),
    ],
)
def test_evidence_for_something_else_supports_nothing(corpus, said, asked):
    add(corpus, *(f"{said}, we find ({n}). Of type 1 and vitamin B6, more below." for n in range(4)))
    assert answer(corpus, said) == "supported"
    result = verify(corpus, asked)
    assert result.answer != "supported"
    assert result.supporting == 0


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
        ("The maximum daily dose of paracetamol is more than 4 g", "unclear"),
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
        "Children must not take more than 2 g of paracetamol a day.",
        "The incubation period of measles is 10-12 days.",
        "Measles has an incubation period of 10 to 12 days.",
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


def test_any_yes_or_no_statement_is_checked(corpus):
    add(corpus, "Measles is highly contagious.", "Measles spreads easily, and is very contagious.")
    add(corpus, "Aspirin is not safe for children.", "It is unsafe to give children aspirin.", name="agency")
    assert (
        answer(corpus, "Is measles contagious?") == answer(corpus, "my mum says measles is contagious") == "supported"
    )
    assert answer(corpus, "Aspirin is safe for children") == "refuted"


def test_another_question_gets_passages_and_no_answer(corpus):
    add(corpus, "Measles spreads through the air.")
    result = verify(corpus, "How does measles spread?")
    assert (result.answer, result.probability, result.headline) == ("unclear", None, "Not a yes-or-no question")
    assert [(one.side, one.quote) for one in result.evidence] == [("neither", "Measles spreads through the air.")]


def test_the_ways_of_being_unclear_have_their_own_headlines(corpus):
    def headline():
        return verify(corpus, "Coffee causes gout").headline

    assert headline() == "No evidence here"
    add(corpus, "Coffee causes gout.", name="first")
    assert headline() == "Too little evidence here"
    add(corpus, "Gout is caused by coffee.", "Coffee does not cause gout.", "Gout is not caused by coffee.")
    assert headline() == "Sources disagree"


def test_the_reason_says_why_a_minority_wins(corpus):
    add(corpus, *(f"Garlic cures cancer in {n + 2} weeks." for n in range(5)), reliability=0.3, name="shop")
    add(corpus, "Garlic does not cure cancer.", "There is no evidence that garlic cures cancer.")
    assert verify(corpus, "Garlic cures cancer").reason == (
        "Reliable sources say that this is false, or unproven. They are no majority, but sites that are not judged "
        "reliable count for little. 5 independent sites support it (none reliable) and 2 deny it (2 reliable)."
    )


def test_a_sentence_that_sites_share_is_one_source(corpus):
    shared = "Ginger relieves nausea within the hour, as a large trial in three teaching hospitals has found."
    add(corpus, *(f"{shared} {' '.join(f'Word{n}x{k}' for k in range(60))}." for n in range(5)))
    assert verify(corpus, "Ginger helps nausea").supporting == 1


def test_a_typo_gets_a_suggestion_and_no_guess(corpus):
    add(corpus, "Ibuprofen relieves headaches.", "Headaches respond well to ibuprofen.", "Ibuprofen eases a headache.")
    result = verify(corpus, "Does ibuprofin help headaches?")
    assert (result.answer, result.did_you_mean) == ("unclear", "Does ibuprofen help headaches?")
    assert verify(corpus, "Does naproxen help headaches?").did_you_mean is None


def test_reading_is_bounded_and_kept(corpus, monkeypatch):
    add(corpus, *(f"Stall {n} has ginger by the box, and leaflets on nausea." for n in range(140)))
    made = []
    monkeypatch.setattr(kept_reader, "read", lambda pairs: made.extend(pairs) or read(pairs))
    first = verify(corpus, "Ginger helps nausea")
    assert len(made) == MOST_READINGS
    assert verify(corpus, "Ginger helps nausea") == first
    assert len(made) == MOST_READINGS


def test_a_treatment_fact_is_the_answer_to_its_statement(corpus):
    said = {"helps": 5, "no": 1}
    store(corpus.database, [page(f"{s}{n}", 0.9 - n / 50, treats(s)) for s in said for n in range(said[s])])
    store(corpus.database, [page("lone", 0.9, treats("helps", "honey", "gout"))])
    for _ in range(2):
        write_generation(corpus.database)
        with corpus.database.read() as connection:
            (fact,) = list_facts(connection, FactFilter())
            rivals = get_fact(connection, int(fact["id"]))["rivals"]
        result = verify(corpus, Treatment.of(fact["object"], fact["attribute"]).statement)
        assert {rival["value"]: rival["confidence"] for rival in rivals}["helps"] == result.probability
        assert {rival["value"]: rival["sources"] for rival in rivals if rival["sources"]} == said
        assert (result.supporting, result.refuting) == (5, 1)


def test_rows_with_no_address_are_one_source_a_file(command, tmp_path):
    sayings = ["Ginger relieves nausea.", "Nausea is eased by ginger.", "Ginger is effective for nausea."]
    for name, texts in (("one", sayings[:2]), ("other", sayings[2:])):
        (tmp_path / f"{name}.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    command("ingest", tmp_path / "one.jsonl")
    assert command.rows("verify", "Ginger helps nausea")[0]["supporting"] == 1
    command("ingest", tmp_path / "other.jsonl")
    for file in command.home.glob("corpus.sqlite*"):
        file.unlink()
    command("rebuild")
    assert command.rows("verify", "Ginger helps nausea")[0]["supporting"] == 2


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


def test_what_other_workers_read_ahead_is_not_read_again(corpus, redis, keys, monkeypatch):
    remedies = [f"remedy{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    store(corpus.database, [page(f"{name}{n}", 0.9, treats("helps", name)) for name in remedies for n in range(2)])
    made, queues = [], Queues(redis, keys)
    monkeypatch.setattr(kept_reader, "read", lambda pairs: made.extend(pairs) or read(pairs))

    def share(statements):
        queues.share_reading(statements)
        for job in queues.reading.jobs:
            read_ahead(corpus.database, job.args)
        assert made

    write_generation(corpus.database, share)
    assert len(made) == len(set(made)) == 2 * len(remedies)


def test_a_page_that_states_a_myth_and_then_denies_it_is_against_it(corpus):
    denials = (
        "Trials found that zinc does not prevent colds.",
        "There is no evidence that zinc prevents colds.",
    )
    add(corpus, *(f"Zinc prevents colds. {unique_words(denial)} {denial}" for denial in denials))
    result = verify(corpus, "Zinc prevents colds")
    assert (result.answer, result.supporting) == ("refuted", 0)


@pytest.mark.every_store
def test_a_large_site_does_not_crowd_out_the_others(corpus):
    spam = (written(f"big.example/{n}", 0.95, f"Ménière's disease is contagious ({n}).") for n in range(1600))
    store(corpus.database, list(spam))
    add(corpus, "Ménière's disease is not contagious.", "You cannot catch Ménière's disease: it isn't contagious.")
    assert verify(corpus, "Ménière's disease is contagious").refuting == 2


def test_a_page_that_opts_out_counts_and_is_not_quoted(corpus):
    scored = written("closed", 0.9, "Ginger relieves nausea.")
    store(corpus.database, [replace(scored, assessment=replace(scored.assessment, opt_outs=("noai",)))])
    result = verify(corpus, "Ginger helps nausea")
    assert (result.supporting, [one.quote for one in result.evidence]) == (1, [""])


def test_a_value_needs_two_sites_that_are_not_unreliable(corpus):
    stated = Claim("drug", "Zorblat", "half_life", "3 hours", "Half-life: 3 hours")
    store(corpus.database, [page("clinic", 0.9, stated), page("shop", 0.1, stated)])
    write_generation(corpus.database)
    for hours in (3, 30):
        result = verify(corpus, f"The half-life of zorblat is {hours} hours")
        assert (result.answer, result.probability) == ("unclear", 0.5)


def test_a_passage_that_needs_two_sentences_counts_but_gives_way_to_plain_quotes(corpus):
    add(corpus, "Ginger is an effective treatment for nausea.", "Nausea is relieved by ginger.")
    add(corpus, "Try ginger. It relieves nausea.", name="blog")
    result = verify(corpus, "Ginger helps nausea")
    assert (result.supporting, {one.site for one in result.evidence}) == (3, {"clinic0.example", "clinic1.example"})
