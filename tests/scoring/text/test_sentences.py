from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veracity.scoring.text.sentences import sentence_bounds


@pytest.mark.parametrize(
    "marked",
    [
        "The U.S. Food and Drug Administration agrees. |So do we.",
        "It is sold in the U.S. |The price is low.",
        "Ask Dr. Smith or Prof. Jones, e.g. Tylenol vs. Advil.",
        "St. John's wort kills E. coli at 1.5 mg.",
        "It causes cancers.2 |Sun is one cause.3,4 |Smoke is another.",
        "It causes cancers.[2] |Sun is one cause. [3][4] |Smoke is another.² |Yes.",
        "Take vitamin C. |The rest is rest. |Take vitamin D. |Doctors agree.",
        "John F. Kennedy met J. A. Smith et al. (2010) on Jan. 5 at No. 10.",
        "It does not cause autism.|What does?|Nobody knows! |50% guess.",
        "A heading\n|1. Drink water. \n|2. Sleep\n",
        "He said “stop.” |She said no. |It rose by 2.5 Units in 2010. |Then it fell.",
        "Assoc. Prof. Lee of the Dept. Of Health gives max. 4 g, incl. Tylenol, for approx. £5. |It works.",
        "Add 1 tsp. Epsom salt (see Figs. 2 and 3). |Call tel. 555 or see www.Example.org today.",
        "Wait... |What? |See example.com or Node.js for more.",
        "",
    ],
)
def test_sentences_end_at_the_bars(marked):
    text = marked.replace("|", "")
    assert "|".join(text[start:end] for start, end in pairwise(sentence_bounds(text))) == marked


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*".!?\n )”2", "U.S.", "The", "word", "[1]"]) | st.text(max_size=2)).map("".join))
def test_sentences_cover_the_text_and_stay_within_a_line(text):
    bounds = sentence_bounds(text)
    assert (bounds[0], bounds[-1]) == (0, len(text))
    assert all(start < end and "\n" not in text[start : end - 1] for start, end in pairwise(bounds))
