import pytest

from tests.veracity.corpus.written import written
from tests.workers.claiming import store
from veracity.corpus.pages.fulltext import PAGES_PER_SITE, find_pages
from veracity.scoring.duplicates import duplicate_groups


def found(corpus, query, limit=20):
    with corpus.database.read() as connection:
        return sorted(
            page.site.removesuffix(".example") for page in find_pages(connection, [query], limit, duplicate_groups)
        )


def test_every_thing_must_be_named_by_all_the_words_of_one_of_its_names(corpus):
    texts = {"a": "Lozenges of zinc for colds.", "b": "Zinc for the flu.", "c": "A zinc lozenge and influenza."}
    store(corpus.database, [written(site, 0.9, text) for site, text in texts.items()])
    assert found(corpus, [[["zinc", "lozenge"]], [["cold"], ["flu"]]]) == ["a"]
    assert found(corpus, [[["zinc"]], [["cold"], ["flu"]]]) == ["a", "b"]
    assert found(corpus, [[["zinc"]], []]) == found(corpus, []) == []


@pytest.mark.parametrize(
    "word", ['zinc" OR "cold', "zinc*", "title:zinc", "NEAR(zinc", "zinc | !cold", "';--", "\0", '"']
)
def test_words_are_never_syntax(corpus, word):
    store(corpus.database, [written("a", 0.9, "Zincite is a mineral."), written("b", 0.9, "A cold.")])
    assert found(corpus, [[[word]]]) == []


def test_the_most_reliable_sites_are_read_and_none_crowds_out_the_rest(corpus):
    store(corpus.database, [written(f"big.example/{n}", 0.99, "Zinc.") for n in range(20)])
    store(corpus.database, [written(f"s{n}", n / 10, "Zinc.") for n in range(10)])
    assert found(corpus, [[["zinc"]]], limit=3) == ["big", "s8", "s9"]
    assert found(corpus, [[["zinc"]]]).count("big") == PAGES_PER_SITE
