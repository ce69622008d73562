import sys

import pytest

from veracity.io.output import Format
from veracity.io.page_rows import write_fact_table, write_search

HIT = {
    "query": "colds",
    "url": "https://clinic.example/",
    "site": "clinic.example",
    "title": "[red]A title\x1b[2J that goes on " + "and on " * 20,
    "verdict": "probably_unreliable",
    "type": "commercial",
    "reasons": [{"text": "Promises a cure or sure results"}],
    "curated": False,
}


@pytest.mark.parametrize("width", [80, 120])
def test_a_hit_takes_two_lines_of_an_ordinary_terminal(width, monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", str(width))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    write_search([HIT], [], Format.TABLE)
    _, _, first, second = capsys.readouterr().out.splitlines()
    assert "probably unreliable" in first
    assert "[red]A title" in first
    assert "\x1b[2J" not in first
    assert second.split(None, 1)[1].strip() == "clinic.example: Promises a cure or sure results"


def test_a_fact_is_worded_for_a_reader(capsys):
    fact = {"object": "zinc", "attribute": "gout", "value": "no", "confidence": 0.9, "sources": 1, "votes": 4}
    write_fact_table("Facts", [fact | {"kind": "treatment"}, fact | {"kind": "product"}])
    treatment, product = (" ".join(line.split()) for line in capsys.readouterr().out.splitlines()[-2:])
    assert (treatment, product) == ("zinc gout does not help 0.90 1 of 4", "zinc gout no 0.90 1 of 4")
