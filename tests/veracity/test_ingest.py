import gzip
import json
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from tests.command import eventually
from tests.veracity.io.test_warc import record
from tests.veracity.operations.gathering.test_crawl import outcomes, record_types
from tests.web import LEAFLET, SECOND_OPINION, page

pytestmark = pytest.mark.every_store


def test_files_of_every_kind_go_in_once_and_nothing_is_fetched(command, web, tmp_path):
    folder = tmp_path / "saved"
    (folder / "inner").mkdir(parents=True)
    (folder / "inner" / "Page.HTML").write_text(page("http://a.example/link").body)
    (folder / "notes.txt").write_text(LEAFLET)
    (folder / "logo.png").write_bytes(b"\x89PNG")
    rows = [{"url": "http://a.example/", "title": "Colds", "text": SECOND_OPINION}, {"html": page().body}]
    (folder / "rows.jsonl").write_text("\n".join([json.dumps(rows[0]), "", "{broken", json.dumps(rows[1])]))

    report = command.rows("ingest", folder)
    assert outcomes(report) == {"stored": 4, "unreadable": 1}
    assert "line 3" in report[1]["detail"]
    assert outcomes(command.rows("ingest", folder))["stored"] == 4
    assert (record_types(command)["resource"], record_types(command)["revisit"]) == (4, 4)

    pages = command.rows("export", "pages")
    assert [row["verdict"].endswith("_reliable") for row in pages] == [True] * 4
    assert ("antibiotics", "no") in {
        (fact["object"].lower(), fact["value"]) for fact in command.rows("export", "facts")
    }
    assert web.requests == []


def test_a_path_that_will_not_do_is_named_before_any_work(command, tmp_path):
    assert "missing.html" in command.error("ingest", tmp_path / "missing.html")
    assert not command.home.exists()


def lines(*rows):
    return "".join(json.dumps({"url": url, "text": text}) + "\n" for url, text in rows)


def texts(command, *options):
    return {row["url"]: row["text"] for row in command.rows("export", "pages", *options)}


def test_every_distinct_row_is_kept_and_one_that_a_later_input_replaces_is_counted(command, tmp_path):
    doc, app = "http://a.example/doc", "http://a.example/app"
    rows = [(doc, "One"), (f"{app}#/flu", "Flu"), (doc, "Two"), (f"{app}#/colds", "Colds"), (f"{app}#/flu", "More")]
    report = command.rows("ingest", "-", stdin=lines(*rows, rows[2]))
    assert outcomes(report) == {"stored": 5, "duplicate": 1}
    kept = {doc: "One", f"{doc}#part-2": "Two", f"{app}#/colds": "Colds"}
    assert texts(command) == kept | {f"{app}#/flu": "Flu", f"{app}#/flu&part-2": "More"}

    report = command.rows("ingest", "-", stdin=lines(rows[0], (doc, "Second"), (f"{app}#/colds", "Coughs")))
    assert outcomes(report) == {"stored": 1, "replaced": 2}
    assert texts(command)[f"{doc}#part-2"] == "Second"
    assert command.rows("check") == []

    command("export", "pages", "--output", tmp_path / "all.warc.zst")
    before = texts(command)
    assert [command.rows("delete", url)[0]["pages_deleted"] for url in (f"{app}#/colds", f"{doc}#top")] == [1, 2]
    assert set(texts(command)) == {f"{app}#/flu", f"{app}#/flu&part-2"}
    assert command.rows("check") == []
    assert outcomes(command.rows("ingest", tmp_path / "all.warc.zst")) == {"stored": 5}
    assert texts(command) == before


def test_the_latest_capture_is_current_and_a_future_one_blocks_nothing(command, tmp_path):
    def ingest(*captures):
        records = (record(0, date, body=f"<p>{text}".encode()) for text, date in captures)
        (tmp_path / "crawl.warc").write_bytes(b"".join(records) + b"a stray line\n")
        done = command("ingest", tmp_path / "crawl.warc", "--format", "jsonl", status=1)
        assert "13 bytes belong to no WARC record" in done.stderr
        found = outcomes(map(json.loads, done.stdout.splitlines()))
        return {name: count for name, count in found.items() if count and name != "unreadable"}, *texts(
            command
        ).values()

    assert ingest(("Future", "2999-01-01"), ("Real", "2020-01-01")) == ({"stored": 1, "earlier_version": 1}, "Real")
    assert ingest(("Old", "2010-01-01")) == ({"earlier_version": 1}, "Real")
    yesterday = datetime.now(UTC) - timedelta(1)
    assert ingest(("New", yesterday.isoformat())) == ({"replaced": 1}, "New")
    for date in ("2099-01-01", ""):
        assert ingest(("Undated", date)) == ({"earlier_version": 1}, "New")
    both = [("Old", "2010-01-01"), ("New", yesterday.isoformat())]
    for captures in (both, both[::-1]):
        assert ingest(*captures) == ({"stored": 1, "earlier_version": 1}, "New")


def test_a_capture_without_a_date_is_stored_and_gives_way_to_any_with_one(command, tmp_path):
    path = tmp_path / "crawl.warc"
    path.write_bytes(record(0, "", body=b"<p>Undated") + record(1))
    command("ingest", path)
    assert command.rows("export", "pages", "--until", "1970")[0]["fetched_at"].startswith("1970-01-01")
    path.write_bytes(record(0, "1999-01-01", body=b"<p>Real"))
    assert outcomes(command.rows("ingest", path)) == {"stored": 0, "replaced": 1}


def test_parts_that_a_later_ingest_lacks_are_kept_and_warned_of(command):
    doc, other = "http://a.example/doc", "http://a.example/other"
    rows = [(doc, "One"), (doc, "Two"), (doc, "Three"), (other, "Four"), (other, "Five")]
    assert "earlier ingest" not in command("ingest", "-", stdin=lines(*rows)).stderr
    warnings = command("ingest", "-", stdin=lines(*rows[:2])).stderr
    assert f"keep 1 more part from an earlier ingest: {doc}#part-3" in warnings
    assert len(texts(command)) == 5


def test_a_file_that_is_cut_short_fails_the_command_and_its_whole_rows_are_stored(command, tmp_path):
    whole, cut = (gzip.compress(lines((f"http://a.example/{name}", name)).encode()) for name in ("whole", "cut"))
    (tmp_path / "rows.jsonl.gz").write_bytes(whole + cut[:20])
    assert "could not be read in 1 place;" in command.error("ingest", tmp_path / "rows.jsonl.gz")
    assert texts(command) == {"http://a.example/whole": "whole"}


def test_two_pipes_at_once_are_two_jobs(command):
    command("status")
    running = [command.start("ingest", "-", "--format", "jsonl", stdin=subprocess.PIPE) for _ in range(2)]
    try:
        eventually(lambda: command("status").stdout.count("standard input") == 2)
        for count, process in enumerate(running, 2):
            out, _ = process.communicate(lines(*((f"http://{count}.example/{n}", "Rest") for n in range(count))))
            assert outcomes(map(json.loads, out.splitlines())) == {"stored": count}
    finally:
        for process in running:
            process.kill()


def test_an_interrupted_pipe_leaves_no_job_waiting(command):
    command("status")
    with command.start("ingest", "-", stdin=subprocess.PIPE) as process:
        try:
            eventually(lambda: "standard input" in command("status").stdout)
            process.terminate()
            assert process.wait(60) == 130
        finally:
            process.kill()
    assert "standard input" not in command("status").stdout
