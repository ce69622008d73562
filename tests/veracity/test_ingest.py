import json

import pytest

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
