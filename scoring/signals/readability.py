"""Reading grades of English prose."""

import re
from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from veracity.scoring.text.sentences import sentence_bounds
from veracity.scoring.text.tokens import Tokens

LEAST_WORDS = 30
_MOST_SENTENCE_WORDS = 70
"""A longer run is a list, a menu or a heap of keywords that happens to end in a full stop."""
_ENDS_AS_SENTENCE = re.compile(r"""[.!?]["”’')]*+(?: ?\[[\d,– -]+\]|[¹²³⁰⁴-⁹,]|(?<=[a-z]\.)\d[\d,–-]*)*+$""")
_LONGEST_ENDING = 24
_SHORTEST_LINE = 25


@dataclass(frozen=True, slots=True)
class Readability:
    flesch: float
    """Reading ease: about 100 for the easiest text, and 0 for the hardest. The other three are US school grades."""
    flesch_kincaid: float
    smog: float
    fog: float
    words: int
    sentences: int


def readability(tokens: Tokens) -> Readability | None:
    """Headings, menus and table rows are left out, as they are not sentences. None if too little prose remains."""
    if len(tokens) < LEAST_WORDS:
        return None
    bounds = np.array(sentence_bounds(tokens))
    is_prose = np.array(list(map(_is_prose, tokens.text.split("\n"))))
    is_prose = is_prose.take(tokens.offsets_of("\n").searchsorted(bounds[:-1]))
    # The ending of "don't" is no word of its own.
    before = tokens.codes.take(tokens.starts - 1)
    is_word = ((before != ord("'")) & (before != ord("’"))) | (
        tokens.codes.take(tokens.starts - 2, mode="clip") <= ord(" ")
    )
    lengths = np.diff(tokens.starts[is_word].searchsorted(bounds))
    is_sentence = is_prose & (lengths > 0) & (lengths <= _MOST_SENTENCE_WORDS)
    words, sentences = int(lengths @ is_sentence), int(np.count_nonzero(is_sentence))
    if words < max(LEAST_WORDS, lengths @ is_prose / 3):
        return None
    per_word = syllables(tokens)[is_word][is_sentence.repeat(lengths)]
    sentence_length, word_length = words / sentences, int(per_word.sum()) / words
    hard_words = int(np.count_nonzero(per_word >= 3))
    return Readability(
        flesch=round(206.835 - 1.015 * sentence_length - 84.6 * word_length, 1),
        flesch_kincaid=round(0.39 * sentence_length + 11.8 * word_length - 15.59, 1),
        smog=round(1.043 * sqrt(30 * hard_words / sentences) + 3.1291, 1),
        fog=round(0.4 * (sentence_length + 100 * hard_words / words), 1),
        words=words,
        sentences=sentences,
    )


def _is_prose(line: str) -> bool:
    if len(line) < _SHORTEST_LINE:
        return False
    return line[-1] == "." or _ENDS_AS_SENTENCE.search(line, len(line) - _LONGEST_ENDING) is not None


def _letters(letters: str) -> bytes:
    return bytes(chr(code) in letters for code in range(256))


_VOWELS = _letters("aeiouyàáâäèéêëìíîïòóôöùúûü")
_SOUNDS_ES = np.frombuffer(_letters("scgxzh"), np.bool_)
_SOUNDS_ED = np.frombuffer(_letters("td"), np.bool_)


def syllables(tokens: Tokens) -> NDArray[np.int32]:
    """An estimate for each word: its runs of vowels, less a silent final e, es or ed."""
    padded = b"    %b " % tokens.folded
    codes = np.frombuffer(padded, np.uint8)
    vowel = np.frombuffer(padded.translate(_VOWELS), np.bool_)
    space = codes == ord(" ")
    lasts = (space[1:] > space[:-1]).nonzero()[0]
    runs_so_far = (vowel[1:] > vowel[:-1]).cumsum(dtype=np.int32).take(lasts - 1)
    counts: NDArray[np.int32] = runs_so_far.copy()
    counts[1:] -= runs_so_far[:-1]

    last = codes[lasts]
    ends_s, ends_d = last == ord("s"), last == ord("d")
    before_e = lasts - 1 - (ends_s | ends_d)
    consonant = codes[before_e]
    sounded = (
        vowel[before_e]
        | (ends_s & _SOUNDS_ES.take(consonant))
        | (ends_d & _SOUNDS_ED.take(consonant))
        | ((consonant == ord("l")) & ~vowel[before_e - 1] & (codes[before_e - 1] != ord("l")))
    )
    counts -= (codes[before_e + 1] == ord("e")) & ~sounded
    counts[counts < 1] = 1
    return counts
