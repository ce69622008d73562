import pytest

from veracity.corpus.records import Reason
from veracity.scoring.models.model_file import read_model_file
from veracity.scoring.models.wording.kinds import SHIPPED_WEIGHTS, kind_model, kind_of, kinds


def recognised(sentence):
    found = (kind_model().recognise(sentence, side) for side in (1, -1))
    return {recognition.kind.name for recognition in found if recognition}


@pytest.mark.parametrize(
    ("kind", "sentence"),
    [
        ("rejects", "There is no scientific evidence that magnets ease back pain."),
        ("authority", "The World Health Organization recommends two doses for children."),
        ("research", "In a trial of 900 patients, researchers found fewer strokes with the drug."),
        ("care", "Talk to your doctor before you stop the tablets."),
        ("risks", "Common side effects include nausea, dizziness and headache."),
        ("selling", "Order our new formula today and get free shipping!"),
        ("distrust", "Big Pharma and the medical establishment have suppressed the truth."),
        ("promise", "This remedy will cure your asthma permanently."),
        ("experience", "I started taking it last spring and my knee pain was gone in a week."),
        ("benefit", "Magnesium helps to relieve cramps and improves sleep."),
    ],
)
def test_a_plain_example_is_recognised(kind, sentence):
    assert kind in recognised(sentence)


@pytest.mark.parametrize(
    ("kind", "sentence"),
    [
        ("promise", "No injection is ever 100% safe."),
        ("promise", "Sadly, there is still no cure for this illness."),
        ("selling", "It is wise to keep a jar of mustard in stock for this."),
        ("distrust", "To cover up the damage, the joint grows extra bone."),
        ("benefit", "The herb did not reduce pain or improve sleep."),
        ("benefit", "I believe that hypnosis alone is usually not enough to help most smokers quit for good."),
        ("alternative", "There is no proof that homeopathic pills do anything."),
    ],
)
def test_a_telling_phrase_in_another_sense_is_not_enough(kind, sentence):
    assert kind not in recognised(sentence)


def test_a_reason_gives_its_kind():
    assert [kind_of(Reason(kind.reason)) for kind in kinds()] == [kind.name for kind in kinds()]
    assert kind_of(Reason("Worded like reliable pages")) is None


def test_the_weights_were_trained_for_these_kinds():
    assert read_model_file(SHIPPED_WEIGHTS)[1].header["kinds"] == [kind.name for kind in kinds()]
