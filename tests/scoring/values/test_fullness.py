import pytest

from veracity.scoring.values.fullness import abridges


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("2010", "March 2010"),
        ("2010", "Fall 2010"),
        ("March 2010", "2010-03-04"),
        ("April 2010", "03/04/2010"),
        ("Bethany House", "Bethany House Publishers"),
        ("Tyndale", "Tyndale House Publishers, Inc."),
        ("Harper Collins", "HarperCollins Publishers"),
        ("St Martins", "St. Martin's Press"),
        ("Wiley", "John Wiley & Sons Publishing"),
        ("Norton", "W. W. Norton & Company"),
        ("Canon", "Canon USA"),
        ("Thieme", "Thieme Verlag GmbH & Co. KG"),
    ],
)
def test_a_vaguer_form_abridges_a_fuller_one(short, full):
    assert abridges(short, full)
    assert not abridges(full, short)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("March 2010", "June 2010"),
        ("2011", "March 2010"),
        ("March 2010", "before March 4, 2010"),
        ("03/04/2010", "04/03/2010"),
        ("Oxford University Press", "Cambridge University Press"),
        ("University Press", "Oxford University Press"),
        ("Washington University", "University of Washington"),
        ("Penguin Books", "Penguin Press"),
        ("Penguin", "Penguin Random House"),
        ("Virginia", "West Virginia"),
        ("paracetamol", "paracetamol and codeine"),
        ("5", "5 kg"),
        ("5 mg", "5 mg/kg"),
        ("5mg", "5MG/KG"),
        ("15 gal", "1.5 gal US"),
        ("Oaks", "3 Oaks Press"),
    ],
)
def test_different_things_stay_apart(one, other):
    assert not abridges(one, other)
    assert not abridges(other, one)
