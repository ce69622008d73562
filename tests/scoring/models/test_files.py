import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.scoring.models.samples import save_model, shipped
from veracity.corpus.errors import VeracityError
from veracity.scoring.models import SHIPPED_MODEL, load_model, model_file
from veracity.scoring.models.model_file import ModelFile, pack_model, read_model_file
from veracity.scoring.models.wording.terms import phrase_key
from veracity.scoring.models.wording.themes import default_themes


def test_saving_the_same_model_gives_the_same_id(tmp_path):
    assert save_model(shipped().learner, tmp_path / "copy.npz").id == shipped().id


def test_other_weights_give_another_id(tmp_path):
    assert save_model(replace(shipped().learner, subject=None), tmp_path / "other.npz").id != shipped().id


def test_the_shipped_model_is_small_and_was_built_with_the_present_themes():
    assert SHIPPED_MODEL.stat().st_size < 15e6
    built, present = shipped().learner.themes, default_themes()
    assert built.keys.tolist() == present.keys.tolist()
    assert (built.sides, built.naming) == (present.sides, present.naming)
    assert all(built.table[name]["phrases"] == theme["phrases"] for name, theme in present.table.items())


def test_each_phrase_of_a_theme_can_be_found_and_has_one_theme():
    phrases = [phrase for theme in default_themes().table.values() for phrase in theme["phrases"].split(",")]
    assert {len(phrase.split()) for phrase in phrases} == {1, 2, 3}
    assert len(set(map(phrase_key, phrases))) == len(phrases)


def test_judging_needs_neither_scipy_nor_scikit_learn():
    code = "import sys, veracity.scoring.models as m; m.load_model(); assert not {'scipy', 'sklearn'} & {*sys.modules}"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def refusal(path):
    with pytest.raises(VeracityError) as caught:
        load_model(path)
    assert str(path) in str(caught.value)
    return str(caught.value)


def test_a_missing_file_and_a_folder(tmp_path):
    assert "No such file" in refusal(tmp_path / "absent.npz")
    assert "Is a directory" in refusal(tmp_path)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: b"url,label\n",
        lambda data: data[: len(data) // 2],
        lambda data: data[:100_000] + bytes([data[100_000] ^ 1]) + data[100_001:],
    ],
)
def test_damaged_bytes(tmp_path, spoil):
    (tmp_path / "model.npz").write_bytes(spoil(SHIPPED_MODEL.read_bytes()))
    assert "damaged" in refusal(tmp_path / "model.npz")


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("reliability/weights", lambda array: array[:-1]),
        ("reliability/keys", lambda array: array[::-1]),
        ("reliability/calibration", lambda array: array * np.nan),
        ("types/measures", lambda array: array.T),
        ("types/text/rarity", lambda array: None),
    ],
)
def test_parts_that_do_not_fit(tmp_path, name, spoil):
    content = shipped().learner.to_file()
    arrays = {**content.arrays, name: spoil(content.arrays[name])}
    arrays = {name: array for name, array in arrays.items() if array is not None}
    (tmp_path / "model.npz").write_bytes(pack_model(replace(content, arrays=arrays)))
    assert "do not fit" in refusal(tmp_path / "model.npz")


def test_a_newer_format(tmp_path, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(model_file, "FORMAT_VERSION", 99)
        (tmp_path / "model.npz").write_bytes(pack_model(ModelFile("wording", {}, {})))
    assert "Upgrade Veracity" in refusal(tmp_path / "model.npz")


def test_an_unknown_kind(tmp_path):
    (tmp_path / "model.npz").write_bytes(pack_model(ModelFile("os:system", {}, {})))
    assert "kind" in refusal(tmp_path / "model.npz")


def test_pickled_arrays_are_refused(tmp_path):
    (tmp_path / "model.npz").write_bytes(pack_model(shipped().learner.to_file()))
    with zipfile.ZipFile(tmp_path / "model.npz", "a") as archive, archive.open("extra.npy", "w") as member:
        np.save(member, np.array([{}], object))
    assert "damaged" in refusal(tmp_path / "model.npz")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.integers(0, 10_000), st.integers(1, 255))
def test_a_changed_byte_is_refused_or_harmless(tmp_path_factory, place, change):
    path = tmp_path_factory.getbasetemp() / "small.npz"
    path.write_bytes(pack_model(ModelFile("kind", {"a": 1}, {"numbers": np.arange(4)})))
    data = bytearray(path.read_bytes())
    data[place % len(data)] ^= change
    path.write_bytes(data)
    try:
        _, content = read_model_file(path)
    except VeracityError:
        return
    assert (content.kind, content.header) == ("kind", {"a": 1})
    assert all(array.tolist() == [0, 1, 2, 3] for array in content.arrays.values())
