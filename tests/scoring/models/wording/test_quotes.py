import pytest

from veracity.scoring.models.wording.quotes import LONGEST_QUOTE, quote_of

SENTENCE = "The rash usually fades within a week."


@pytest.mark.parametrize(
    "text",
    [
        "Home > Conditions > Skin > Rashes in babies and children.",
        "About us | Contact us | Find a clinic near you.",
        "Signs And Symptoms Of A Heat Rash.",
        "Symptoms and causes of heat rash",
        "What are the symptoms of heat rash?",
        "The symptoms of heat rash include:",
        "and usually fades within a week or so.",
        "Read on to learn why the rash...",
        "Read more.",
        "",
    ],
)
def test_menus_headings_and_fragments_are_not_quoted(text):
    assert quote_of(text) is None


@pytest.mark.parametrize("dress", ["{}", "  • {}\n", "{} [12]", "{}3,4 ", "Heat Rash in Babies {}"])
def test_a_statement_is_quoted_without_what_clings_to_it(dress):
    assert quote_of(dress.format(SENTENCE)) == SENTENCE


def test_a_heading_that_the_sentence_repeats_is_left_out():
    assert quote_of("Cold packs Cold packs can ease the itch.") == "Cold packs can ease the itch."


def test_a_long_sentence_is_cut_between_words():
    quote = quote_of("It spreads" + " further and" * 40 + " stops.")
    assert len(quote) <= LONGEST_QUOTE + 1
    assert quote.endswith((" further…", " and…"))
