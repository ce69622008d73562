import subprocess
import sys
from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veracity.scoring.reader import LONGEST_INPUT, Kind, Reading, read, reader_version, shipped_reader
from veracity.scoring.reader.network import NETWORK_FILE, SHIPPED, joined

SIDELESS = {"open", "unrelated"}
READINGS = [
    ("Ginger helps nausea", "A cup of ginger tea can settle a queasy stomach.", {"supports"}),
    ("Is shingles painful?", "Shingles is known for its burning pain.", {"supports"}),
    ("Magnets ease back pain", "Magnets did no better than a placebo for back pain.", {"refutes"}),
    ("Ear candles remove wax", "Ear candles are worthless for removing wax.", {"refutes"}),
    ("Butter heals burns", "Myth: butter heals a burn.", {"refutes"}),
    ("Celery juice cures gout", "Some bloggers claim that celery juice cures gout.", {"open"}),
    ("Yoga helps asthma", "Trials of yoga for asthma have had mixed results.", {"open"}),
    ("The measles jab prevents measles", "There is no sign that the measles jab causes lasting harm.", SIDELESS),
    ("Sugar helps a sore throat", "Suck a sugar-free lozenge to soothe a sore throat.", {*SIDELESS, "refutes"}),
    ("Inhalers help asthma", "Inhalers cannot cure asthma.", SIDELESS),
    ("Opioids relieve constipation", "Laxatives relieve the constipation that opioids cause.", {*SIDELESS, "refutes"}),
]


@pytest.mark.parametrize(("statement", "passage", "allowed"), READINGS)
def test_readings(statement, passage, allowed):
    assert read([(statement, passage)])[0].stance in allowed


def test_a_reading_does_not_depend_on_its_company():
    pairs = [(statement, passage) for statement, passage, _ in READINGS]
    assert read(pairs) == [read([pair])[0] for pair in pairs]


@pytest.mark.parametrize(
    ("statement", "kind"),
    [
        ("Does ginger help nausea?", Kind.BENEFIT),
        ("Fluoride prevents tooth decay", Kind.BENEFIT),
        ("Ginger is useless for nausea", Kind.NO_BENEFIT),
        ("Smoking causes cancer", Kind.OTHER),
        ("Is eczema contagious?", Kind.OTHER),
    ],
)
def test_kinds(statement, kind):
    assert shipped_reader().outline(statement).kind is kind


def test_below_its_threshold_it_takes_no_side():
    assert Reading(0.55, 0.05, 0.3, 0.1).stance == "open"
    doubtful = Reading(0.05, 0.55, 0.1, 0.3)
    assert (doubtful.stance, doubtful.probability) == ("unrelated", 0.3)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.text(st.characters(), max_size=30), st.text(st.characters(), max_size=300))
def test_any_text_gives_chances(statement, passage):
    assert sum(read([(statement, passage)])[0]) == pytest.approx(1, abs=1e-3)
    assert len(shipped_reader().outline(statement).needs) == len(statement)


@given(st.integers(0, 300), st.integers(0, 300))
def test_the_longer_text_is_cut_to_fit(one, other):
    pieces = joined([7] * one, [8] * other)
    assert min(one + other + 3, LONGEST_INPUT - 1) <= len(pieces) <= LONGEST_INPUT
    assert min(pieces.count(7), pieces.count(8)) == min(one, other, (LONGEST_INPUT - 3) // 2)


def test_the_weights_are_small_and_known_by_their_digest():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) <= 50_000_000
    assert sha256((SHIPPED / NETWORK_FILE).read_bytes()).hexdigest().startswith(reader_version())


def test_it_is_loaded_only_when_needed():
    code = "import sys, veracity.scoring.assess, veracity.operations.verify; assert 'onnxruntime' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
