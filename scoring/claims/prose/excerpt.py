"""Some sentences of a page, as the arrays that the finder's network takes."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from veracity.scoring.claims.prose.lexicon import with_s
from veracity.scoring.claims.prose.page_text import Reading
from veracity.scoring.claims.word_lists import listed_names
from veracity.scoring.text.tokens import Tokens

Indices = NDArray[np.intp]

LONGEST_NAME = 5
"""In words."""
LISTS = ("treatment", "drug", "condition", "measure", "goal")
MARK_VALUES = 16

_GAPS = (" ", "-‐‑", "'’", ".", ",", "([", ")]", ":;–—", '"“”‘', "/&+")
_HYPHEN, _APOSTROPHE, _LAST_JOINING_GAP = 1, 2, 3
_OTHER_GAP, _NEW_SENTENCE, _NEW_LINE = range(len(_GAPS), len(_GAPS) + 3)
_MOST_REPEATS = 4
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def _table(classes: dict[str, int], default: int) -> NDArray[np.uint8]:
    """A class for each code point. The last entry stands for all higher ones."""
    table = np.full(0x2100, default, np.uint8)
    for characters, value in classes.items():
        table[list(map(ord, characters))] = value
    return table


_GAP = _table({characters: value for value, characters in enumerate(_GAPS)} | {"\n": _NEW_LINE}, 0)
_GAP[list(map(ord, "*•|=>%!?#"))] = _OTHER_GAP
_CAPITAL = _table({"ABCDEFGHIJKLMNOPQRSTUVWXYZ": 1}, 0)
_STOP = _table({'.!"”)]': 1, "?": 2}, 0)


@dataclass(frozen=True, slots=True)
class Excerpt:
    words: Indices
    """The place of each word on the page."""
    rows: Indices
    """Its row in the vocabulary."""
    marks: Indices
    """A row for each of: the gap before a word, its capitals, its sentence's stop, its repeats, and its list."""
    sentences: Indices
    """The number of each word's sentence."""
    firsts: Indices
    """The first word of each run that could be a name."""
    lasts: Indices
    listed: Indices
    """For each run, 1 + its place in `LISTS`, or 0."""


def excerpt_of(page: Reading, words: Indices, rows: Indices, is_grammar: NDArray[np.bool_]) -> Excerpt:
    """`words` are whole sentences. No name has a word that `is_grammar`, unless a list holds it."""
    codes, starts, hashes = page.tokens.codes, page.tokens.starts[words], page.tokens.hashes[words]
    bounds = np.array(page.bounds)
    sentences = bounds.searchsorted(starts, "right") - 1
    gaps = _GAP.take(codes[starts - 1], mode="clip")
    gaps = np.where(gaps, gaps, _GAP.take(codes.take(starts - 2, mode="clip"), mode="clip") * (codes[starts - 1] == 32))
    opens = np.ones(len(words), bool)
    opens[1:] = sentences[1:] != sentences[:-1]
    gaps[opens & (gaps != _NEW_LINE)] = _NEW_SENTENCE
    gaps[starts == 0] = _NEW_LINE
    ends = bounds[sentences + 1] - 1
    stops = _STOP.take(codes[ends - (codes[ends] <= ord(" "))], mode="clip")
    capitals = _CAPITAL.take(codes[starts], mode="clip") + _CAPITAL.take(
        codes.take(starts + 1, mode="clip"), mode="clip"
    )
    repeats = np.bincount(rows)[rows].clip(max=_MOST_REPEATS)
    firsts, lasts, listed, in_list = _runs(hashes, gaps, is_grammar)
    marks = np.array([gaps, capitals, stops, repeats, in_list], np.intp)
    marks += np.arange(0, len(marks) * MARK_VALUES, MARK_VALUES)[:, None]
    return Excerpt(words, rows, marks, sentences, firsts, lasts, listed)


def _runs(hashes: NDArray[np.uint32], gaps: NDArray[np.uint8], is_grammar: NDArray[np.bool_]) -> tuple[Indices, ...]:
    """The first word, last word and list of each run, then the list of each word."""
    size = len(hashes)
    stretch = (gaps > _LAST_JOINING_GAP).cumsum()
    lasts = (np.arange(LONGEST_NAME)[:, None] + np.arange(size)).ravel()
    firsts = np.tile(np.arange(size), LONGEST_NAME)
    spelt = hashes.take(lasts, mode="clip").reshape(LONGEST_NAME, size)
    whole = ((lasts < size) & (stretch.take(lasts, mode="clip") == stretch[firsts])).nonzero()[0]
    firsts, lasts, keys = firsts[whole], lasts[whole], _keys(spelt).take(whole)
    known, lists = _listed()
    slots = known.searchsorted(keys)
    listed = lists.take(slots, mode="clip") * (known.take(slots, mode="clip") == keys)
    # A name does not begin or end inside "aspirin-free", nor inside a listed name such as "tea tree".
    in_list, is_tied = np.zeros(size, np.intp), np.append(gaps == _HYPHEN, False)
    found = listed.nonzero()[0]
    for first, last, kind in zip(firsts[found].tolist(), lasts[found].tolist(), listed[found].tolist(), strict=True):
        in_list[first : last + 1] = kind
        if last > first:
            is_tied[first + 1 : last + 1] = True
    grammar = is_grammar.cumsum()
    is_plain = (grammar[lasts] == grammar[firsts]) & ~is_grammar[firsts] & (gaps[firsts] != _APOSTROPHE)
    is_plain &= ~_repeats_a_word(spelt).take(whole)
    kept = (is_plain | (listed > 0)) & ~is_tied[firsts] & ~is_tied[lasts + 1]
    return firsts[kept], lasts[kept], listed[kept], in_list


def _repeats_a_word(spelt: NDArray[np.uint32]) -> NDArray[np.bool_]:
    """As a run does where a heading meets its text: "Vitamin C Vitamin C"."""
    repeats: NDArray[np.bool_] = spelt == spelt[0]
    repeats[0] = False
    for longer, shorter in zip(repeats[1:], repeats, strict=False):
        longer[:-1] |= shorter[:-1] | shorter[1:]
    return repeats


def _keys(hashes: NDArray[np.uint32]) -> NDArray[np.uint64]:
    """A key for each column's first word, its first two, and so on."""
    return (hashes * (_MIXER ** np.arange(1, LONGEST_NAME + 1, dtype=np.uint64))[:, None]).cumsum(0)


@cache
def _listed() -> tuple[NDArray[np.uint64], Indices]:
    """The sorted keys of the listed names, and the list of each."""
    kinds = {
        form: at for at, kind in enumerate(LISTS, 1) for name in listed_names(kind) for form in (name, with_s(name))
    }
    tokens = Tokens("\n".join(kinds))
    bounds = tokens.starts.searchsorted([0, *tokens.offsets_of("\n"), len(tokens.text)])
    firsts, lengths = bounds[:-1], np.diff(bounds)
    keys = _keys(tokens.hashes.take(np.arange(LONGEST_NAME)[:, None] + firsts, mode="clip"))
    fitting = (lengths <= LONGEST_NAME).nonzero()[0]
    known, places = np.unique(keys[lengths[fitting] - 1, fitting], return_index=True)
    return known, np.array(list(kinds.values()))[fitting[places]]
