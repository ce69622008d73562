import pytest

from veracity.scoring.claims.markup.fields import read_field
from veracity.scoring.claims.subjects import load_subjects


@pytest.mark.parametrize(
    ("value_type", "text", "value"),
    [
        ("isbn", "0-201-89683-4 (cloth)", "9780201896831"),
        ("isbn", "978-0-201-89683-2", None),
        ("isbn", "0000000000", None),
        ("gtin", "00036000291452", "0036000291452"),
        ("gtin", "036000291453", None),
        ("people", "by Ada Quill (Author), Bo Reed (Illustrator)", "Ada Quill"),
        ("people", "Ada Quill, Bo Reed (Translator)", "Ada Quill"),
        ("people", "see all of the books", None),
        ("date", "Gull Press (4 May 1997)", "4 May 1997"),
        ("date", "1997-05-04T00:00:00Z", "1997-05-04"),
        ("date", "Gull Press, 05/1997", "05/1997"),
        ("date", "Marbles 1997", "1997"),
        ("quantity", "about 12.8 ounces (view rates)", "about 12.8 ounces"),
        ("quantity", "varies with the model", None),
        ("name", "Not available", None),
    ],
)
def test_typed_values(value_type, text, value):
    assert read_field(value_type, text) == value


def test_first_letters_never_rule_out_a_label():
    subjects = load_subjects()
    for phrase in subjects.phrases:
        assert all(map(subjects.may_be_label, (phrase, phrase.upper(), f"{phrase.title()}: 3", f"• {phrase}")))
    assert not subjects.may_be_label("Zebras")
