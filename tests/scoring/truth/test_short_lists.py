from veracity import find_truth

BOOKS = {
    "birds": ["Wren Fable", "Otto Makebelieve"],
    "soups": ["Basil Hearsay", "Ada Placeholder", "Felix Madeup"],
    "bridges": ["Ida Notional", "Hugo Pretend"],
}


def settled(full_lists, first_only):
    claims = [
        (f"careful{n}", book, "authors", "; ".join(names)) for book, names in BOOKS.items() for n in range(full_lists)
    ]
    claims += [(f"hasty{n}", book, "authors", names[0]) for book, names in BOOKS.items() for n in range(first_only)]
    return {fact["object"]: fact["value"].split("; ") for fact in find_truth(claims).facts}


def test_in_a_small_table_a_majority_that_gives_only_first_authors_does_not_win():
    assert settled(full_lists=2, first_only=3) == BOOKS


def test_one_source_cannot_add_people_against_many():
    assert settled(full_lists=1, first_only=8) == {book: names[:1] for book, names in BOOKS.items()}
