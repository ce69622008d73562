import random

import pytest

from tests.scoring.parsing.samples import ARTICLE, page_of, text_page
from veracity.scoring.duplicates import duplicate_groups, fingerprint


def words(seed, letters="abcdefghijklmnop"):
    chance = random.Random(seed)
    return ["".join(chance.choices(letters, k=5)) for _ in range(400)]


def groups_of(*texts):
    return duplicate_groups([fingerprint(text_page(" ".join(text))) for text in texts]).tolist()


@pytest.mark.parametrize("letters", ["abcdefghijklmnop", "абвгдежзиклмнопрстуфхцчшщэюя"])
def test_edited_copies_are_grouped_and_half_shared_texts_are_not(letters):
    one, other = words(1, letters), words(2, letters)
    edited = [*one[:100], "changed", *one[101:], *other[:10]]
    assert groups_of(other, one, ["Not", "found"], edited, one[:150] + other[150:300], ["Not", "found"], one) == [
        *(0, 1, 2, 1, 4, 5, 1)
    ]


def test_the_template_does_not_matter():
    assert fingerprint(page_of(ARTICLE)) == fingerprint(page_of(f"<nav>Home</nav><main>{ARTICLE}</main>")) != b""


def test_a_chain_of_versions_is_one_group_in_any_order():
    text = words(1) + words(2)
    versions = [text[start : start + 400] for start in range(0, 400, 10)]
    random.Random(0).shuffle(versions)
    assert set(groups_of(*versions)) == {0}


def test_no_pages():
    assert duplicate_groups([]).tolist() == []
    assert duplicate_groups([b"", b""]).tolist() == [0, 1]
