"""A page's type. Unlike its reliability, this rests on its title, links and layout as well as its text."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import log, log1p, sqrt
from typing import Self
from zlib import crc32

import numpy as np

from veracity.corpus.records import PageType
from veracity.scoring.models.model_file import Arrays, nest, part
from veracity.scoring.models.wording.terms import Bag, Floats, Keys, TermWeights, checked
from veracity.scoring.models.wording.text_terms import MARK_KEYS, Reading
from veracity.scoring.parsing.page import ParsedPage
from veracity.scoring.text.tokens import Tokens, fold

TYPES = tuple(PageType)
FIELDS = ("text", "opening")
OPENING_WORDS = 35
MOST_PAGE_WORDS = 2500
_MARKUP_MEASURES = 11
_FULL_PAGE = 3000
"""Characters. The layout of a smaller page says less."""
_EVERY_BYTE, _MIX = np.uint64(0x0101010101010101), np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, slots=True)
class Outline:
    """What a page's type is told from."""

    bags: Mapping[str, Bag]
    measures: Floats


def outline_of(page: ParsedPage, reading: Reading) -> Outline:
    title = np.array([crc32(word) for word in fold(page.title).split()], np.uint32)
    # A title's words count both as opening words and, with their bits flipped, as terms of their own.
    opening = np.concatenate([title, ~title, page.tokens.hashes[:OPENING_WORDS]])
    bags = {"text": Bag.of(_stems(page.whole_tokens)), "opening": Bag.of(opening)}
    ellipses = reading.text.count("...") + reading.text.count("…")
    counts = np.concatenate([reading.theme_counts, reading.mark_counts, [ellipses]])
    rates = np.sqrt(counts * (100 / (reading.length + 20)))
    return Outline(bags, np.concatenate([rates, _markup_measures(page, reading)], dtype=np.float32))


def _stems(tokens: Tokens) -> Keys:
    """A key for the first eight letters of each word. For a whole page, this is far cheaper than its words' hashes."""
    heads = tokens.heads[:MOST_PAGE_WORDS]
    # Spaces become zero bytes, and the lowest of those marks the end of the word.
    letters = heads ^ _EVERY_BYTE * np.uint64(ord(" "))
    spaces = (letters - _EVERY_BYTE) & ~letters & _EVERY_BYTE * np.uint64(0x80)
    stems: Keys = ((heads & (spaces ^ (spaces - np.uint64(1)))) * _MIX >> np.uint64(32)).astype(np.uint32)
    return stems


def _markup_measures(page: ParsedPage, reading: Reading) -> list[float]:
    """Each is near 0 for an ordinary page, so that a page without markup is taken for neither extreme."""
    if page.tree is None:
        return [0.0] * _MARKUP_MEASURES
    whole, lines, words = len(page.whole_text) + 50, reading.text.count("\n") + 1, reading.length + 20
    measures = [
        1.0,
        log(words / 650),
        3 * min(1, len(page.anchor_text) / whole) - 0.7,
        2 * min(1, len(page.text) / whole) - 1.2,
        log1p(len(page.links)) - 4,
        log1p(len(page.link_origins)) - 1.5,
        min(3, 2 * sqrt(len(page.links) / words)) - 0.7,
        log1p(len(reading.text) / lines) - 5,
        4 * sqrt(reading.text.count("?\n") / lines) - 0.5,
        log1p(page.whole_text.count("$")) / 2,
        log1p(len(page.anchor_text) / (page.anchor_text.count("\n") + 1)) - 3,
    ]
    return [measure * min(1, whole / _FULL_PAGE) for measure in measures]


@dataclass(frozen=True, slots=True)
class TypeScorer:
    fields: Mapping[str, TermWeights]
    measures: Floats
    """A row of weights for each measure."""
    offsets: Floats

    def type_of(self, outline: Outline) -> PageType:
        scores = self.offsets + outline.measures @ self.measures
        for name, terms in self.fields.items():
            scores += terms.score(outline.bags[name])
        return TYPES[scores.argmax()]

    def to_arrays(self) -> Arrays:
        arrays = {"measures": self.measures, "offsets": self.offsets}
        for name, terms in self.fields.items():
            arrays |= nest(name, terms.to_arrays())
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays, themes: int) -> Self:
        measures = themes + len(MARK_KEYS) + 1 + _MARKUP_MEASURES
        return cls(
            {name: TermWeights.from_arrays(part(name, arrays), len(TYPES)) for name in FIELDS},
            checked(arrays["measures"], measures, len(TYPES)),
            checked(arrays["offsets"], len(TYPES)),
        )
