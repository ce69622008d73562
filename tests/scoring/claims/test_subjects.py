import pytest

from veracity.corpus.errors import VeracityError
from veracity.scoring.claims import load_subjects


def test_a_users_subject_replaces_the_shipped_one(tmp_path):
    (tmp_path / "Mine.TOML").write_bytes(b"\xef\xbb\xbf[book.attributes.binding]\r\nlabels = 'Format:'\r\n")
    subjects = load_subjects(tmp_path).all
    assert [subject.kind for subject in subjects] == ["book", "drug", "condition", "product"]
    assert subjects[0].labels == {"binding": ("format",)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[car", "TOML"),
        ("", r"such as \[car\]"),
        ("kind = 'car'", r"such as \[car\]"),
        ("[car]", "car.attributes"),
        ("[car.attributes.engine]\nlables = ['Engine']", "car.attributes.engine.lables: there is no such key"),
        ("[car.attributes.engine]\ntype = 'motor'", "car.attributes.engine.type"),
        ("[treatment.attributes.dose]", "reserved"),
    ],
)
def test_a_bad_schema_is_one_clear_line(tmp_path, text, message):
    (tmp_path / "cars.toml").write_text(text)
    with pytest.raises(VeracityError, match=f"cars.toml.*{message}") as error:
        load_subjects(tmp_path)
    assert "\n" not in str(error.value)


def test_a_bad_folder_is_named(tmp_path):
    with pytest.raises(VeracityError, match="is not a folder"):
        load_subjects(tmp_path / "missing")
    with pytest.raises(VeracityError, match="holds no"):
        load_subjects(tmp_path)
    for name in ("a.toml", "b.toml"):
        (tmp_path / name).write_text("[car.attributes.engine]")
    with pytest.raises(VeracityError, match="also defines 'car'"):
        load_subjects(tmp_path)
