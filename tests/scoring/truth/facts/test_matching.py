import pytest

from veracity.corpus.records import Claim
from veracity.scoring.claims.names import name_key
from veracity.scoring.truth.facts.matching import Matcher, Origin, Statement, learn_meanings

APART = [
    ("type 1 diabetes", "type 2 diabetes"),
    ("diabetes", "type 2 diabetes"),
    ("vitamin B6", "vitamin B12"),
    ("B6", "B12"),
    ("vitamin A", "vitamin"),
    ("hepatitis A", "hepatitis B"),
    ("cancer", "lung cancer"),
    ("HER2+", "HER2"),
    ("2.5 mg", "25 mg"),
]


def on_page(number, claim, reliability=0.8):
    return Statement(Origin(number, f"site{number}", reliability, number), 0, claim)


def remedy(number, name):
    return on_page(number, Claim("treatment", name, "gout", "helps", ""))


def defines(number, short, long, reliability=0.8):
    return on_page(number, Claim("alias", short, "alias", long, ""), reliability)


def book(number, title, identifier=None):
    return on_page(number, Claim("book", title, "author", "Ada Quill", "", identifier))


def match(one, other, *context):
    statements = [one, other, *context]
    matcher = Matcher(statements, learn_meanings(statements))
    return matcher.item(one) == matcher.item(other)


@pytest.mark.parametrize(("one", "other"), [("colds", "the common cold"), ("Flu", "influenza")])
def test_shipped_synonyms_are_one_condition_but_two_books(one, other):
    assert match(*(on_page(n, Claim("treatment", "zinc", name, "no", "")) for n, name in enumerate((one, other))))
    assert not match(book(1, one), book(2, other))


@pytest.mark.parametrize(
    "names",
    [
        ("Vitamin B-12", "vitamin B12", "vitamin b 12"),
        ("Type II Diabetes", "type 2 diabetes", "type-two diabetes"),
        ("the common colds", "Common Cold"),
        ("Ménière’s disease", "Meniere's Disease", "menieres disease"),
        ("SSRIs", "ssri"),
        ("headaches", "headache"),
        ("rashes", "rash"),
        ("allergies", "Allergy"),
        ("Zorbex®", "ZORBEX"),
        ("omega-3s", "Omega 3"),
        ("hearing aids", "hearing aid"),
    ],
)
def test_spellings_of_one_name(names):
    assert len(set(map(name_key, names))) == 1


@pytest.mark.parametrize(
    ("one", "other"), [*APART, ("AIDS", "aid"), ("C++", "C#"), ("shingles", "shingle"), ("काम", "कीम")]
)
def test_different_names(one, other):
    assert name_key(one) != name_key(other)


@pytest.mark.parametrize(("one", "other"), APART)
def test_no_definition_joins_what_a_number_or_a_word_tells_apart(one, other):
    assert not match(remedy(1, one), remedy(2, other), defines(1, one, other), defines(3, other, one))
    assert not match(remedy(1, one), remedy(2, other), defines(3, one, "wonderstuff"), defines(4, other, "wonderstuff"))


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("IPT", "interpersonal therapy"),
        ("K2", "vitamin K2"),
        ("menaquinone", "vitamin K2"),
        ("T2D", "type 2 diabetes"),
    ],
)
def test_the_corpus_defines_names(short, long):
    assert not match(remedy(1, short), remedy(2, long))
    assert match(remedy(1, short), remedy(2, long), defines(3, short, long))
    assert match(remedy(1, short), remedy(2, long), defines(1, short, long), defines(2, long, short))


def test_an_ambiguous_abbreviation_holds_only_on_its_own_page():
    meanings = defines(1, "MS", "morphine sulfate"), defines(2, "MS", "magnesium salts")
    assert match(remedy(1, "MS"), remedy(4, "morphine sulfate"), *meanings)
    assert not match(remedy(1, "MS"), remedy(2, "MS"), *meanings)
    assert not match(remedy(3, "MS"), remedy(4, "morphine sulfate"), *meanings)


def test_two_letters_need_two_sites():
    pair = remedy(1, "MS"), remedy(2, "minoxidil sulfate")
    assert not match(*pair, defines(3, "MS", "minoxidil sulfate"))
    assert match(*pair, defines(3, "MS", "minoxidil sulfate"), defines(4, "MS", "minoxidil sulfate"))


def test_unreliable_pages_define_nothing_for_others():
    sellers = (defines(number, "Wondrin", "aspirin", 0.2) for number in range(3, 50))
    assert not match(remedy(1, "Wondrin"), remedy(2, "aspirin"), *sellers)


def test_identifiers_come_before_names():
    assert match(book(1, "Tides", "isbn:1"), book(2, "Tides: A Novel", "isbn:1"))
    assert not match(book(1, "Tides", "isbn:1"), book(2, "Tides", "isbn:2"))
    assert match(book(1, "Tides", "isbn:1"), book(2, "TIDES"))
    assert not match(book(1, "Tides", "isbn:1"), book(2, "Tides"), book(3, "Tides", "isbn:2"))
    assert not match(book(1, "MS"), book(2, "Morphine Sulfate"), defines(3, "MS", "morphine sulfate"))
