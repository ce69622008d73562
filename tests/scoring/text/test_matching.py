import re

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from veracity.scoring.text.phrases import Phrases, spelling
from veracity.scoring.text.tokens import Tokens, matches_at
from veracity.scoring.text.vocabulary import Vocabulary

HASHES = st.integers(0, 40) | st.integers(0, 2**32 - 1) | st.just(2**32 - 1)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.text("ab ", max_size=8), max_size=40), st.text("aAb ,", max_size=40), st.booleans())
def test_phrases_equal_a_plain_search(entries, text, whole_words):
    tokens, phrases = Tokens(text), {spelling(entry) for entry in entries} - {b""}
    end = rb"\b" if whole_words else b""
    wanted = []
    for start in tokens.starts.tolist():
        fitting = [phrase for phrase in phrases if re.match(phrase.replace(b" ", b" +") + end, tokens.folded[start:])]
        wanted += [(max(fitting, key=len), start)] if fitting else []
    assert [place[:2] for place in Phrases(phrases, whole_words=whole_words).places(tokens)] == wanted


@settings(derandomize=True, deadline=None)
@given(st.text("a .!\né語😀", max_size=30))
def test_matches_at_the_marks_equal_a_plain_search(text):
    pattern = re.compile(r"[.!\n] ?(?!a)")
    found = matches_at(pattern, text, Tokens(text).offsets_of(".!\n"))
    assert [match.span() for match in found] == [match.span() for match in pattern.finditer(text)]


@settings(derandomize=True, deadline=None)
@given(st.sets(HASHES).map(sorted), st.lists(HASHES))
def test_vocabulary_equals_a_list_search(known, asked):
    asked += known[::2]
    places, rows = Vocabulary(np.array(known, np.uint32)).find(np.array(asked, np.uint32))
    wanted = [(place, known.index(value)) for place, value in enumerate(asked) if value in known]
    assert list(zip(places.tolist(), rows.tolist(), strict=True)) == wanted
