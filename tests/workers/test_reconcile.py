import random

import pytest
from sqlalchemy import event

from tests.workers.claiming import alias, book, dose, gone, page, store, treats
from tests.workers.reconciling import both_ways, facts, reconcile, refresh, statuses, trust
from veracity.corpus.errors import VeracityError
from veracity.corpus.facts.claims import checked_claims
from veracity.corpus.facts.generations import new_generation
from veracity.corpus.facts.listing import (
    FactFilter,
    aliases_of,
    count_facts,
    cursor_of,
    get_fact,
    list_facts,
)
from veracity.corpus.records import Claim
from veracity.scoring.verify.witnesses import MOST_UNRELIABLE
from veracity.workers.jobs.reconcile import refresh_facts, write_facts

SUBJECTS = [(treats, "no", "helps"), (dose, "4 g", "12 g"), (book, "Donald E. Knuth", "Ada Quill")]


def test_an_empty_corpus_has_no_facts(database):
    assert reconcile(database) == []
    assert refresh(database, [page("quiet", 0.9)]) == []


@both_ways
@pytest.mark.parametrize(("say", "right", "wrong"), SUBJECTS)
def test_a_hundred_copies_count_once(database, settle, say, right, wrong):
    copies = [page(f"mirror{n}", 0.7, say(wrong), text="one") for n in range(100)]
    (fact,) = settle(database, copies + [page(f"clinic{n}", 0.9, say(right)) for n in range(3)])
    assert (fact["value"], fact["sources"], fact["votes"]) == (right, 3, 4)


@both_ways
@pytest.mark.parametrize(("say", "right", "wrong"), SUBJECTS)
def test_a_hundred_unreliable_sites_do_not_outvote_three_reliable_ones(database, settle, say, right, wrong):
    # They also agree on other books, which must not buy them a voice.
    shared = [book("Ada Quill", f"Volume {n}", identifier=None) for n in range(12)]
    crowd = [page(f"seller{n}", 0.1 + n / 300, say(wrong), *shared) for n in range(100)]
    clinics = [page(f"clinic{n}", 0.9, say(right)) for n in range(3)]
    (fact,) = (fact for fact in settle(database, crowd + clinics) if not fact["object"].startswith("Volume"))
    assert (fact["value"], fact["sources"], fact["votes"], fact["disputed"]) == (
        right,
        3,
        3 + (MOST_UNRELIABLE if say is treats else 100),
        True,
    )
    assert statuses(database, crowd[0])[0] == "contradicted"
    assert statuses(database, clinics[0]) == ["supported"]


def test_unreliable_sites_alone_establish_nothing_about_health(database):
    crowd = [page(f"seller{n}", 0.2, treats("helps"), dose("12 g")) for n in range(100)]
    found = {fact["kind"]: fact for fact in reconcile(database, crowd)}
    assert found["treatment"]["value"] == "unclear"
    assert found["drug"]["confidence"] < 0.6
    assert statuses(database, crowd[0]) == ["unconfirmed"] * 2
    assert trust(database, "seller0")[0]["trust"] == pytest.approx(0.2)


def test_a_site_votes_once_for_what_most_of_its_pages_say(database):
    big = [page(f"big.example/{n}", 0.7, book("Ada Quill" if n else "Bo Reed")) for n in range(20)]
    (fact,) = reconcile(database, big + [page(name, 0.7, book("Donald Knuth")) for name in "ab"])
    assert (fact["value"], fact["votes"]) == ("Donald Knuth", 3)
    with database.read() as connection:
        rivals = get_fact(connection, int(fact["id"]))["rivals"]
    assert [(r["value"], r["sources"], len(r["evidence"])) for r in rivals] == [
        ("Donald Knuth", 2, 2),
        ("Ada Quill", 1, 19),
        ("Bo Reed", 0, 1),
    ]
    assert [quote["counted"] for quote in rivals[1]["evidence"]] == [True] + [False] * 18
    assert rivals[0]["evidence"][0]["evidence"] == "author: Donald Knuth"


@pytest.mark.parametrize("claim", [treats("no"), dose("4 g"), book("Donald Knuth")])
def test_neither_its_own_site_nor_a_copy_confirms_a_page(database, claim):
    pages = [page("a.example/1", 0.95, claim, text="one"), page("a.example/2", 0.9, claim)]
    reconcile(database, [*pages, page("mirror", 0.9, claim, text="one")])
    assert statuses(database, *pages) == ["unconfirmed"] * 2


def test_equal_values_written_differently_are_one(database):
    pages = [
        page("a", 0.9, dose("4 g"), book("Knuth, Donald E.")),
        page("b", 0.9, dose("4000 mg"), book("Donald E. Knuth")),
    ]
    assert {(f["kind"], f["sources"], f["disputed"]) for f in reconcile(database, pages)} == {
        ("drug", 2, False),
        ("book", 2, False),
    }
    assert facts(database, kinds=["book"])[0]["value"] == "Donald E. Knuth"


def test_another_price_or_a_vaguer_date_is_no_contradiction(database):
    def shop(name, price, date):
        return page(name, 0.7, book(price, attribute="price"), book(date, attribute="publication_date"))

    odd = shop("odd", "20.00 USD", "May 1997")
    reconcile(database, [odd, *(shop(name, "50.00 USD", "May 4, 1997") for name in "abcd")])
    assert "contradicted" not in statuses(database, odd)
    assert trust(database, "odd")[0]["contradicted"] == 0


def test_facts_move_a_sites_trust_from_its_reliability(database):
    def claims(stance, author):
        remedies = ["zinc", "honey", "garlic", "ginger", "echinacea", "elderberry"]
        ailments = ["gout", "acne", "asthma", "eczema", "migraine", "tinnitus"]
        return [treats(stance, *pair) for pair in zip(remedies, ailments, strict=True)] + [
            book(author, f"Tale {n}", identifier=None) for n in range(6)
        ]

    others = [page(f"clinic{n}", 0.9, *claims("no", "Ada Quill")) for n in range(4)]
    reconcile(
        database,
        [*others, page("right", 0.6, *claims("no", "Ada Quill")), page("wrong", 0.6, *claims("helps", "Bo Reed"))],
    )
    right, wrong = trust(database, "right", "wrong")
    assert wrong["trust"] < 0.6 < right["trust"]
    assert (right["facts"], right["supported"], wrong["contradicted"]) == (12, 12, 12)


@both_ways
def test_claims_go_when_their_page_changes_or_disappears(database, settle):
    first, second = page("a", 0.9, dose("4 g"), treats("no")), page("b", 0.9, dose("4 g"))
    reconcile(database, [first, second])
    assert [(f["value"], f["votes"]) for f in settle(database, [page("a", 0.9, dose("4 g"))])] == [("4 g", 2)]
    assert [f["votes"] for f in settle(database, [gone(first)])] == [1]
    assert statuses(database, second) == ["unconfirmed"]
    assert settle(database, [gone(second)]) == []


def test_a_changed_claim_does_not_inherit_the_old_status(database):
    reconcile(database, [page(name, 0.9, dose("4 g")) for name in "abc"])
    changed = page("a", 0.9, dose("40 g"))
    store(database, [changed])
    assert statuses(database, changed) == ["unconfirmed"]


def mixed_pages():
    draw = random.Random(1)
    return [
        page(
            f"site{n % 12}.example/{n}",
            draw.choice([None, 0.2, 0.6, 0.9]),
            treats(draw.choice(["helps", "no", "unclear"]), draw.choice(["Zinc", "zinc", "honey", "HBO"])),
            book(draw.choice(["Ada Quill", "Quill, Ada", "Bo Reed"]), f"Tale {draw.randrange(5)}", identifier=None),
            dose(draw.choice(["4 g", "4000 mg", "6 g"])),
            alias("HBO", "hyperbaric oxygen"),
            text=f"text {draw.randrange(40)}",
        )
        for n in range(60)
    ]


def test_arrival_order_changes_nothing(new_database):
    results = []
    for seed in range(3):
        database, pages = new_database(), mixed_pages()
        random.Random(seed).shuffle(pages)
        for start in range(0, 60, 20):
            refresh(database, pages[start : start + 20])
        sites = [f"site{n}" for n in range(12)]
        results.append((reconcile(database), trust(database, *sites), statuses(database, *mixed_pages())))
    assert results[0] == results[1] == results[2]


def test_a_refresh_settles_health_facts_as_a_whole_run_does(database):
    pages = mixed_pages()
    reconcile(database, pages[:45])
    refreshed = [fact for fact in refresh(database, pages[45:]) if fact["kind"] != "book"]
    assert refreshed == [fact for fact in reconcile(database) if fact["kind"] != "book"]


def test_a_refresh_uses_the_trust_and_names_last_computed(database):
    def tales(author):
        return [book(author, f"Tale {n}", identifier=None) for n in range(20)]

    known = [page(name, None, *tales("Ada Quill")) for name in ("good", "b", "c")]
    defining = page("clinic", 0.9, alias("HBO", "hyperbaric oxygen"), treats("no", "hyperbaric oxygen"))
    reconcile(database, [*known, page("bad", None, *tales("Bo Reed")), defining])
    new = [page("good.example/2", None, book("Cy Stone")), page("bad.example/2", None, book("Al Birch"))]
    refresh(database, [*new, *(page(name, 0.9, treats("no", "HBO")) for name in ("other", "third"))])
    assert facts(database, names=["fundamental algorithm"])[0]["value"] == "Cy Stone"
    assert [fact["votes"] for fact in facts(database, kinds=["treatment"])] == [3]
    with database.read() as connection:
        names = ["hyperbaric oxygen", "hbo"]
        assert aliases_of(connection, [*names, "zinc"]) == dict.fromkeys(names, names)


def test_readers_see_one_generation(database):
    old = reconcile(database, [page("a", 0.9, dose("4 g"))])
    store(database, [page("b", 0.9, book("Bo Reed"))])
    with database.read() as early:
        assert count_facts(early) == 1
        with new_generation(database) as generation:
            write_facts(database, generation)
            assert facts(database) == old
        assert list_facts(early, FactFilter()) == old
    assert len(facts(database)) == 2


def test_filters_and_cursors(database):
    pages = mixed_pages()
    every = reconcile(database, pages)
    with database.read() as connection:
        first = list_facts(connection, FactFilter(), limit=4)
        assert first + list_facts(connection, FactFilter(), after=cursor_of(first[-1])) == every
        assert get_fact(connection, 1) is get_fact(connection, 2**70) is None
        with pytest.raises(VeracityError, match="not a cursor"):
            list_facts(connection, FactFilter(), after="1-" + "9" * 19)
    assert [fact["votes"] for fact in every] == sorted((fact["votes"] for fact in every), reverse=True)
    assert len(facts(database, attributes=["common cold"])) == 3
    assert len(facts(database, text="TALE")) == 5
    assert facts(database, min_votes=9) == [fact for fact in every if fact["votes"] >= 9]
    assert len(facts(database, page_ids=[pages[0].page_id])) == 3
    assert facts(database, text="%") == facts(database, sites=["nowhere.example"]) == []
    assert facts(database, min_sources=4, min_confidence=0.7, disputed=True) == [
        fact for fact in every if fact["sources"] >= 4 and fact["confidence"] >= 0.7 and fact["disputed"]
    ]


@pytest.mark.single_machine
def test_the_work_of_a_refresh_or_a_lookup_does_not_grow_with_the_corpus(new_database):
    def steps(size):
        database = new_database()
        reconcile(
            database, [page(f"s{n}", 0.8, dose("4 g", f"drug {n // 2}"), alias(f"d{n}x", "x y")) for n in range(size)]
        )
        ids = store(database, [page("new", 0.8, dose("4 g", "drug 1"))])
        counted = []
        event.listen(
            database.engine, "checkout", lambda raw, *_: raw.set_progress_handler(lambda: counted.append(1), 1)
        )
        refresh_facts(database, ids)
        with database.read() as connection:
            for where in ({}, {"names": ["drug 1", "drug 2"]}, {"sites": ["s2.example"]}, {"page_ids": ids}):
                found = list_facts(connection, FactFilter(**where), limit=1)
            list_facts(connection, FactFilter(), after="2-1000", limit=1)
            get_fact(connection, int(found[0]["id"]))
            checked_claims(connection, ids, None)
            aliases_of(connection, ["drug 1"])
        return len(counted)

    assert steps(800) < 1.3 * steps(20)


def test_a_treatment_fact_goes_with_its_pages(database):
    pages = [page(name, 0.9, treats("helps")) for name in "ab"]
    assert len(reconcile(database, pages)) == 1
    assert refresh(database, [gone(pages[0])]) == []


def test_a_stance_from_markup_is_not_put_to_the_reader(database):
    listed = page("clinic", 0.9, Claim("treatment", "Ibuprofen", "Migraine", "helps", "possibleTreatment: Ibuprofen"))
    reconcile(database, [listed])
    assert statuses(database, listed) == ["unconfirmed"]
