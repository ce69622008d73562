import json
from unicodedata import normalize

import pandas as pd
import pyarrow as pa
import pytest
from typer import Typer
from typer.testing import CliRunner

from veracity.commands.truth import truth
from veracity.corpus.errors import VeracityError
from veracity.operations.truth import CLAIM_COLUMNS, find_truth

ROWS = [("a", "007", "low", "-5"), ("b", "007", "low", "-5.0"), ("c", "007", "low", "12"), ("c", "008", "low", "n/a")]
CSV = "\n".join(map(",".join, [CLAIM_COLUMNS, *ROWS]))


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app = Typer()
    app.command()(truth)

    def run(*arguments, claims=CSV, **files):
        for name, content in files.items():
            (tmp_path / name).write_text(content)
        result = CliRunner().invoke(app, ["-", "--format", "jsonl", *arguments], input=claims, catch_exceptions=False)
        return [json.loads(line) for line in result.stdout.splitlines()]

    return run


def test_facts(run):
    assert run("--method", "voting") == [
        {"object": "007", "attribute": "low", "value": "-5", "confidence": 0.666667, "sources": ["a", "b"]}
    ]


def test_sources(run):
    assert [(row["source"], row["agreement"]) for row in run("--sources")] == [("a", 1), ("b", 1), ("c", 0)]


def test_explain(run):
    assert [(row["value"], row["chosen"], row["sources"]) for row in run("--explain", "007")] == [
        ("-5", True, ["a", "b"]),
        ("12", False, ["c"]),
    ]


def test_gold_known_and_prior(run):
    answers = "object;attribute;value\n007;low;12,0\n"
    assert run("--gold", "answers", answers=answers)[0]["accuracy"] == 0
    assert run("--known", "answers")[0]["value"] == "12"
    assert run("--prior", "prior", prior="Source,Trust\na,1%\nb,0.01\nc,0.99\n")[0]["value"] == "12"


def test_columns_by_flag_and_no_attribute(run):
    claims = "Shop,ISBN,Price,Seen\nx,01,$5,today\ny,01,5.00 USD,today\n"
    flags = ("--source", "shop", "--object", "isbn", "--value", "price")
    assert run(*flags, "--attribute", "", claims=claims)[0]["sources"] == ["x", "y"]
    with pytest.raises(VeracityError, match="no column 'attribute'"):
        run(*flags, claims=claims)


def test_plot(run, tmp_path):
    run("--plot", "run.png", claims=CSV + "\n$\\broken{$,007,low,1")
    assert (tmp_path / "run.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "files", "message"),
    [
        ((), {"claims": CSV + "\n,007,low,3"}, "line 6: the source is blank"),
        (("--method", "guess"), {}, "choose from auto, truthfinder, voting"),
        (("--kind", "low=colour"), {}, "'colour' is no kind"),
        (("--kind", "high=number"), {}, "no attribute 'high'"),
        (("--explain", "009"), {}, "no source claims anything about '009'"),
        (("--sources", "--explain", "007"), {}, "choose one"),
        (("--plot", "run.doc"), {}, "must end in"),
        (("--prior", "p"), {"p": "source,trust\na,high\n"}, "line 2: trust must be a number"),
        (("--known", "k"), {"k": "object,attribute,value\n007,low,1\n007,low,2\n"}, "line 3: a second"),
        (("--gold", "g"), {"g": "object,attribute,value\n009,low,1\n"}, "no right answer"),
    ],
)
def test_mistakes_are_named(run, arguments, files, message):
    with pytest.raises(VeracityError, match=message):
        run(*arguments, **files)


def test_python_takes_and_returns_records_or_frames():
    records = [dict(zip(CLAIM_COLUMNS, row, strict=True)) for row in ROWS]
    facts = find_truth(ROWS).facts
    assert facts[0]["value"] == "-5"
    assert find_truth(iter(records)).facts == facts
    assert find_truth(pd.DataFrame(records)).facts.to_dict("records") == facts
    assert find_truth(pa.Table.from_pylist(records)).facts.to_pylist() == facts
    assert find_truth(ROWS, known={("007", "low"): 12}, prior={"a": 0.5}).facts[0]["value"] == "12"
    assert find_truth([]).facts == []


@pytest.mark.parametrize(
    "name", ["Gabriel García Márquez", "É. Zola", "Nguyễn Du", "Adébáyọ̀ Ayọ̀bámi", "मुंशी प्रेमचंद", "한 강"]
)
@pytest.mark.parametrize("forms", [("NFD", "NFD"), ("NFD", "NFC")])
def test_a_name_is_read_whole_however_its_accents_are_encoded(name, forms):
    rows = [(f"shop {n}", "book", "author", normalize(form, name)) for n, form in enumerate(forms)]
    (fact,) = find_truth([*rows, ("other", "book", "author", "Ada Quill")], "voting").facts
    assert fact["sources"] == ["shop 0", "shop 1"]
    assert fact["value"].replace(".", "") == name.replace(".", "")


def test_sources_objects_and_attributes_are_one_in_either_encoding():
    row = ("librería", "Cien años", "año", "1967")
    split = source, name, attribute, _ = tuple(normalize("NFD", cell) for cell in row)
    found = find_truth(
        [row, split], prior={source: 0.9}, known={(name, attribute): "1967"}, kinds={attribute: "number"}
    )
    assert [(fact["object"], fact["attribute"], fact["sources"]) for fact in found.facts] == [(*row[1:3], [row[0]])]
    assert found.explain(name)[0]["why"] == "a known answer"
