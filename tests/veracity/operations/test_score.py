import csv
import io
import json
import os
import re
import signal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.web import LEAFLET, page
from veracity.io.columns import SCORE_COLUMNS


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_results_keep_the_order_and_columns_of_the_input(command):
    rows = [{"id": 2**70 + n, "type": "mine", "text": f"{LEAFLET} {n}"} for n in range(60)]
    rows[3] |= {"url": "A.example/x#y", "text": LEAFLET + "\ud83d"}
    del rows[5]["text"]
    results = command.rows("score", "-", stdin=lines(rows) + "{broken\n")
    assert [result.get("id") for result in results] == [row["id"] for row in rows] + [None]
    assert [n for n, result in enumerate(results) if "error" in result] == [5, 60]
    assert (results[0]["url"], results[3]["url"], results[5]["input_type"]) == (None, "A.example/x#y", "mine")
    assert set(results[0]) == {*SCORE_COLUMNS, "id", "input_type", "text"} - {"error"}


def test_parquet_keeps_its_types_and_late_columns_are_not_lost(command, tmp_path):
    pq.write_table(pa.table({"id": pa.array([7], pa.int16()), "text": [LEAFLET]}), tmp_path / "in.parquet")
    command("score", tmp_path / "in.parquet", "-o", tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet")["id"].type == pa.int16()
    rows = lines([{"id": 1, "text": "cold"}] * 210 + [{"id": "last", "late": 1.5, "text": LEAFLET}])
    command("score", "-", "-o", tmp_path / "out.parquet", stdin=rows)
    assert pq.read_table(tmp_path / "out.parquet", columns=["id", "late"]).to_pylist()[-1] == {
        "id": "last",
        "late": 1.5,
    }
    *_, last = csv.DictReader(io.StringIO(command("score", "-", "-f", "csv", stdin=rows).stdout))
    assert json.loads(last["other_input_columns"]) == {"late": 1.5}


def test_urls_are_fetched_politely_and_one_page_is_explained(command, web):
    urls = ["http://a.example/1", "http://a.example/2", "http://b.example/"]
    web.pages |= dict.fromkeys(urls, page())
    assert [row["url"] for row in command.rows("score", *urls, "--delay", "0.3")] == urls
    times = {request.url: request.time for request in web.requests}
    assert abs(times[urls[1]] - times[urls[0]]) >= 0.29
    explained = command("score", urls[0]).stdout
    assert "Verdict: " in explained and "Says who wrote it" in explained
    assert re.search("Antibiotics for .*: does not help", explained)


def test_what_is_not_weighed_is_shown_apart(command, web):
    web.pages["http://a.example/"] = page(text=f"Last updated: 3 March 2024. {LEAFLET}")
    assert "Noted, but not weighed\n  Gives its date\n" in command("score", "http://a.example/").stdout


def test_nothing_readable_is_one_line(command):
    assert "no such file" in command.error("score", "missing.html")
    assert "404" in command.error("score", "http://a.example/missing")
    assert command("score", "-", "-f", "jsonl", stdin="{}\n{}\n", status=1).stdout == ""


@pytest.mark.parametrize("interrupted", [True, False])
def test_ctrl_c_and_a_closed_pipe_end_quietly(command, tmp_path, interrupted):
    (tmp_path / "rows.jsonl").write_text(lines([{"text": LEAFLET}] * 2000))
    with command.start("score", tmp_path / "rows.jsonl", "-f", "jsonl", start_new_session=True) as process:
        process.stdout.readline()
        if interrupted:
            os.killpg(process.pid, signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert process.stderr.read() == ""
        assert process.wait() in ((130,) if interrupted else (1, 141))
