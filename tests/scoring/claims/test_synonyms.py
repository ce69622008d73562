from collections import Counter

import pytest

from veracity.scoring.claims.names import name_key
from veracity.scoring.claims.synonyms import synonyms, usual_name
from veracity.scoring.claims.word_lists import synonym_lists


@pytest.mark.parametrize(
    "names",
    [
        ("steam", "Steam inhalation"),
        ("zinc", "zinc supplements", "Zinc supplementation", "zinc tablets"),
        ("vitamin D", "Vitamin D supplements"),
        ("Tylenol", "paracetamol", "acetaminophen", "Paracetamol tablets"),
        ("flu shot", "influenza vaccine", "flu jabs", "Flu vaccination"),
        ("measles jab", "measles vaccine"),
        ("coeliac disease", "celiac disease", "coeliac"),
        ("iron-deficiency anaemia", "iron deficiency anemia"),
        ("brain tumours", "brain tumor"),
        ("haemorrhoids", "piles"),
        ("cold symptoms", "the common cold"),
        ("blood glucose levels", "blood sugar"),
        ("statin therapy", "statins"),
    ],
)
def test_names_of_one_thing(names):
    assert len({usual_name(name_key(name)) for name in names}) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("vitamin C", "vitamin D"),
        ("cold", "cold sore"),
        ("cold", "cold medicine"),
        ("zinc", "zinc oxide"),
        ("tea", "tea tree"),
        ("diet", "diet pills"),
        ("water", "water pills"),
        ("cancer", "cancer drugs"),
        ("music", "music therapy"),
        ("flu", "stomach flu"),
        ("flu shot", "flu"),
        ("allergy shot", "allergy vaccine"),
    ],
)
def test_names_of_two_things(one, other):
    assert usual_name(name_key(one)) != usual_name(name_key(other))


def test_no_name_is_in_two_groups():
    groups = [group for kind in ("treatment", "condition", "other") for group in synonym_lists()[kind]]
    counts = Counter(key for group in groups for key in set(map(name_key, group)))
    assert [key for key, count in counts.items() if count > 1] == []


def test_every_synonym_leads_to_its_whole_group():
    for key, group in synonyms().items():
        assert {synonyms()[other] for other in group} == {group}
        assert usual_name(key) == usual_name(group[0]) == group[0]


def test_synonyms_hold_the_spellings_that_an_index_needs():
    assert {"diarrhea", "diarrhoea"} == set(synonyms()["diarrhoea"])
    assert "coeliac disease" in synonyms()["celiac disease"]
