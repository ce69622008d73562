import csv
import json

import pytest

import veracity

FILLER = "The clinic is open on every weekday from nine until five. "


def test_rows_come_back_with_their_stance(command, tmp_path):
    table = tmp_path / "pairs.csv"
    table.write_text(
        "Pairs to read\n\nid;Statement;Text;stance\n"
        "1;Ginger helps nausea;Ginger relieves nausea.;mine\n"
        "2;Ginger does not help nausea;Ginger relieves nausea.;\n"
        "3;Ginger helps nausea;;\n"
        "4;Ginger helps nausea;=The library closes at noon.;\n"
    )
    rows = command.rows("stance", table)
    assert [(row["id"], row["stance"]) for row in rows] == [
        ("1", "supports"),
        ("2", "refutes"),
        ("3", None),
        ("4", "unrelated"),
    ]
    assert rows[0]["probability"] == rows[1]["probability"] > 0.7
    assert (rows[0]["input_stance"], rows[2]["error"]) == ("mine", "line 6: the text is empty")
    shown = command("stance", table, "--output", tmp_path / "out.csv")
    assert "1 of 4 rows could not be read" in shown.stderr
    assert [row["Text"][:2] for row in csv.DictReader((tmp_path / "out.csv").open())][-1] == "'="
    assert not command.home.exists() or not list(command.home.glob("*.sqlite"))


def test_a_file_that_will_not_do_is_named(command, tmp_path):
    (table := tmp_path / "pairs.csv").write_text("claim,text\nA b,C d\n")
    assert "no column 'statement'" in command.error("stance", table)
    (lines := tmp_path / "pairs.jsonl").write_text(json.dumps({"statement": "Zinc helps colds", "text": " "}))
    assert "the text is empty" in command.error("stance", lines)


def test_a_long_text_is_read_where_it_speaks():
    found = veracity.stance("Does ginger help nausea?", f"{FILLER * 200}Ginger does nothing for nausea. {FILLER * 200}")
    assert (found["stance"], found["probability"]) == ("refutes", found["chances"]["refutes"])
    assert veracity.stance("Does ginger help nausea?", FILLER * 200)["stance"] == "unrelated"


def test_a_text_that_states_and_then_denies_is_against():
    text = f"Ginger relieves nausea. {FILLER * 10}Ginger does nothing for nausea. {FILLER}"
    assert veracity.stance("Ginger helps nausea", text)["stance"] == "refutes"


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(veracity.VeracityError, match="1,000,000 characters"):
        veracity.stance("Ginger helps nausea", "x" * 1_000_001)


@pytest.mark.parametrize("text", ["Naproxen is an effective treatment for gout.", "A zorblat-free pill treats gout."])
def test_a_text_that_does_not_name_the_subject_takes_no_side(text):
    assert veracity.stance("Zorblat treats gout", text)["stance"] == "unrelated"
