import csv
import io
import re

from tests.standins import StandIn, searxng, unreachable, wikipedia
from tests.web import page

A, B = "http://a.example/", "http://b.example/"


def test_the_demo_ranks_explains_and_reconciles_and_leaves_the_users_corpus_alone(command, web):
    shown = command("demo").stdout
    assert shown.index("health-service.example") < shown.index("vitablast.example")
    assert "main reason" in shown
    assert "Where the bookshops disagree" in shown
    assert "Makebelieve" in shown, "a co-author whom three shops of five leave out"
    assert len(re.findall(r"(?m)^Antibiotics +(common )?cold ", shown)) == 1
    assert (command.home.exists(), web.requests) == (False, [])


def test_the_demo_lists_its_pages_as_csv(command):
    pages = list(csv.DictReader(io.StringIO(command("demo", "--format", "csv").stdout)))
    assert len({page["site"] for page in pages}) >= 12
    assert len({page["url"] for page in pages}) == len(pages)
    assert {"probably_reliable", "undetermined", "probably_unreliable"} <= {page["verdict"] for page in pages}
    assert all(page["main_reason"] for page in pages)


def test_a_search_goes_on_when_one_engine_fails_and_keeps_keys_out_of_the_home(command, web):
    web.pages[A] = page()
    del command.env["VERACITY_FETCH_PROXY"]
    with StandIn(searxng([B, A])) as engine, StandIn(wikipedia({})) as inlinks, unreachable() as nowhere:
        command.env |= {
            "http_proxy": web.address,
            "no_proxy": "127.0.0.1",
            "VERACITY_SEARCH_ENGINES": "searxng,brave",
            "VERACITY_SEARCH_SEARXNG_URL": engine.url,
            "VERACITY_SEARCH_BRAVE_URL": nowhere,
            "VERACITY_SEARCH_BRAVE_KEY": "very-secret",
            "VERACITY_INLINKS_WIKIPEDIA_URL": inlinks.url,
        }
        done = command("search", "colds", "--format", "csv")
        assert inlinks.requests
    results = [(row["url"], row["rank"], row["left_out"]) for row in csv.DictReader(io.StringIO(done.stdout))]
    assert results == [(A, "2", ""), (B, "1", "not_found")]
    assert "brave" in done.stderr.lower()
    assert not any(b"very-secret" in path.read_bytes() for path in command.home.rglob("*") if path.is_file())


def test_offline_is_one_clear_line(command):
    del command.env["VERACITY_FETCH_PROXY"]
    with unreachable() as nowhere:
        command.env |= {"VERACITY_SEARCH_MEDLINEPLUS_URL": nowhere, "VERACITY_SEARCH_MARGINALIA_URL": nowhere}
        assert "medlineplus" in command.error("search", "colds").lower()


def test_a_users_own_hits_go_to_no_third_party(command, web, tmp_path):
    web.pages[A] = page()
    (tmp_path / "hits.csv").write_text(f"Query;Rank;URL\ncolds;3;{A}\n")
    (result,) = command.rows("search", "--results", tmp_path / "hits.csv")
    assert (result["query"], result["rank"], result["url"], result["reliability"] > 0.5) == ("colds", 3, A, True)
    assert web.fetched() == [A]


def test_a_search_shows_a_treatment_that_sites_dispute_and_its_job_cannot_be_cancelled_later(command, web, tmp_path):
    web.pages[A] = page(text="Ginger relieves nausea.")
    web.pages[B] = page(text="Ginger does not relieve nausea.")
    (tmp_path / "hits.csv").write_text(f"query,url\nnausea,{A}\nnausea,{B}\n")
    assert re.search(r"(?m)^Ginger +nausea .* [01] of 2", command("search", "--results", tmp_path / "hits.csv").stdout)
    job = command.rows("export", "urls")[0]["job"]
    assert "had already ended" in command("cancel", job).stderr
