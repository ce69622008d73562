from string import ascii_lowercase

import pytest

from veracity import find_truth

BOOKS = {
    "birds": ["Wren Fable", "Otto Makebelieve"],
    "soups": ["Basil Hearsay", "Ada Placeholder", "Felix Madeup"],
    "bridges": ["Ida Notional", "Hugo Pretend"],
}


def listed(full_lists, first_only):
    claims = [
        (f"careful{n}", book, "authors", "; ".join(names)) for book, names in BOOKS.items() for n in range(full_lists)
    ]
    return claims + [
        (f"hasty{n}", book, "authors", names[0]) for book, names in BOOKS.items() for n in range(first_only)
    ]


@pytest.mark.parametrize(("full_lists", "first_only"), [(3, 5), (2, 3)])
def test_a_small_table_follows_the_majority_with_modest_confidence(full_lists, first_only):
    facts = find_truth(listed(full_lists, first_only)).facts
    assert {fact["object"]: fact["value"] for fact in facts} == {book: names[0] for book, names in BOOKS.items()}
    assert all(0.5 < fact["confidence"] < 0.85 for fact in facts)


def test_a_majority_that_is_seen_to_drop_authors_elsewhere_does_not_win():
    claims = listed(full_lists=2, first_only=3)
    for n, letter in enumerate(ascii_lowercase * 2):
        claims += [(f"careful{shop}", f"book {n}", "authors", f"Nell Rumour{letter}; Carl Fancy") for shop in range(2)]
        claims.append((f"hasty{n % 3}", f"book {n}", "authors", f"Nell Rumour{letter}"))
    found = {fact["object"]: fact["value"].split("; ") for fact in find_truth(claims).facts}
    assert {book: found[book] for book in BOOKS} == BOOKS
