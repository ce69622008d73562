"""A user's own findings, through the commands and the daemon."""

import json

import pytest

import veracity
from tests.daemon import Daemon, command_for
from tests.web import LEAFLET
from tests.workers.claiming import page, store, treats
from veracity.corpus.home import Corpus
from veracity.scoring.findings.findings import shipped_findings, version_of
from veracity.settings import load_settings
from veracity.workers.jobs.periodic import write_generation

SHIPPED = version_of(shipped_findings())
ROW = json.dumps({"url": "http://clinic.example/", "text": LEAFLET})


@pytest.fixture
def table(tmp_path):
    (file := tmp_path / "ours.csv").write_text("belief,correction,source\nMoon water cures gout,It is only water.,Us\n")
    return file


def version_with(path):
    return load_settings(scoring={"findings": path}).findings().version


def test_scoring_needs_no_home_and_names_the_list(command, table):
    assert command.rows("score", "-", stdin=ROW)[0]["findings"] == SHIPPED
    (scored,) = command.rows("score", "-", "--findings", table, stdin=ROW)
    assert scored["findings"] == veracity.score_text(LEAFLET, scoring={"findings": table})["findings"] != SHIPPED


@pytest.mark.every_store
def test_a_page_judged_with_another_list_is_outdated(command, table):
    command("ingest", "-", stdin=ROW)
    assert command.rows("status")[0]["pages_to_rescore"] == 0
    command.env["VERACITY_SCORING_FINDINGS"] = str(table)
    assert command.rows("status")[0]["pages_to_rescore"] == 1
    assert "of 1 pages" in command("rescore", "--outdated").stderr
    assert command.rows("export", "pages")[0]["findings"] == version_with(table)
    assert "of 0 pages" in command("rescore", "--outdated").stderr


def test_a_faulty_table_stops_an_ingest_with_its_row(command, table):
    table.write_text("belief,correction\nMoon water cures gout,\n")
    command.env["VERACITY_SCORING_FINDINGS"] = str(table)
    assert "ours.csv, row 2: there is no correction" in command("ingest", "-", stdin=ROW, status=1).stderr


def test_the_daemon_takes_up_a_changed_file(tmp_path, web, table):
    command = command_for(tmp_path / "home", web, SCORING_FINDINGS=str(table))
    with Daemon(command) as daemon:
        before = version_with(table)
        assert daemon.http.post("/score", json={"text": LEAFLET}).json()["findings"] == before
        table.write_text("topic,enabled\nall,no\n")
        assert daemon.http.post("/score", json={"text": LEAFLET}).json()["findings"] == version_with(table) != before
        command("ingest", "-", stdin=ROW)
        assert command.rows("export", "pages")[0]["findings"] == version_with(table)


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_the_exported_list_loads_as_the_same_list(command, table, tmp_path, suffix):
    command("export", "findings", "--findings", table, "--output", tmp_path / f"all.{suffix}")
    assert version_with(tmp_path / f"all.{suffix}") == version_with(table)


@pytest.mark.single_machine
def test_firmly_refuted_treatments_become_findings(command, tmp_path):
    said = [("no", "moon water", 8), ("no", "copper", 2), ("helps", "colchicine", 8)]
    with Corpus.open(load_settings(command.home)) as corpus:
        for stance, name, sites in said:
            claim = treats(stance, name, "gout")
            store(corpus.database, [page(f"{name[:3]}{n}", 0.95, claim) for n in range(sites)])
        write_generation(corpus.database)
    command("export", "facts", "--as-findings", "--output", tmp_path / "settled.csv")
    *shipped, new = load_settings(scoring={"findings": tmp_path / "settled.csv"}).findings().findings
    assert tuple(shipped) == shipped_findings()
    assert new.belief == "Moon water helps with gout"
    assert new.correction == "This was refuted by 8 of the 8 independent sites that spoke of it."


def test_verify_shows_a_finding_beside_an_answer_that_it_does_not_change(tmp_path, web, table):
    command, statement = command_for(tmp_path / "home", web, SCORING_FINDINGS=str(table)), "Does moon water cure gout?"
    with Daemon(command, "web") as daemon:
        answer = daemon.http.post("/verify", json={"statement": statement}).json()
        shown = daemon.http.get(f"{daemon.address}/verify", params={"q": statement}).text
    assert [answer] == command.rows("verify", statement)
    assert (answer["answer"], answer["probability"], answer["evidence"]) == ("unclear", None, [])
    assert (answer["finding"]["asserted"], answer["finding"]["version"]) == (True, version_with(table))
    for text in (shown, command("verify", statement).stdout):
        assert "From the list of findings" in text
        assert "It is only water. (Source: Us)" in text
    with veracity.open_corpus(command.home, scoring={"findings": table}) as corpus:
        assert corpus.verify("Moon water does not cure gout").finding.asserted is False
        assert corpus.verify("Jane Austen wrote Emma").finding is None
