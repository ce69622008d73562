"""A page as a row of numbers: Martin's 253 features, then the further ones. NaN means unknown."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.records import LinkContext
from veracity.scoring.features import further, links, markup, text, words
from veracity.scoring.features.lsa import Space, shipped_space
from veracity.scoring.parsing import ParsedPage
from veracity.scoring.signals import Signals
from veracity.scoring.word_lists import read_word_lists

_MARTINS_GROUPS = {"links": links.NAMES, "text": text.NAMES, "markup": markup.NAMES, "words": words.NAMES}
_GROUPS = _MARTINS_GROUPS | {"signals": (*further.NAMES, *words.TOTAL_NAMES)}

FEATURE_GROUPS = {name: group for group, names in _GROUPS.items() for name in names}
FEATURE_NAMES = tuple(FEATURE_GROUPS)
MARTIN_FEATURE_NAMES = tuple(name for names in _MARTINS_GROUPS.values() for name in names)
"""The first 253 columns."""
CONTEXT_FEATURE_NAMES = links.CONTEXT_NAMES
"""The first columns, which only `join_context` fills."""
NOMINAL_FEATURES = {"domain": links.DOMAINS}
"""Columns whose value is a position in a list of categories."""
WORD_PAIRS = tuple(zip(words.PAGE_NAMES, words.ANCHOR_NAMES, strict=True))
"""The two columns of each word, which the thesis adds together for its collapsed feature set."""


@dataclass(frozen=True)
class FeatureExtractor:
    space: Space
    text_features: text.TextFeatures
    word_features: words.WordFeatures

    @classmethod
    def load(cls, word_lists: Path | None = None, space: Space | None = None) -> Self:
        lists = read_word_lists(word_lists)
        return cls(space or shipped_space(), text.TextFeatures(lists), words.WordFeatures(lists))

    def extract(self, pages: Sequence[ParsedPage], signals: Sequence[Signals]) -> NDArray[np.float32]:
        """A row for each page, in the order of `FEATURE_NAMES`."""
        # One group at a time for all the pages keeps its tables in the processor's cache.
        lsa = [self.space.measure(page.tokens) for page in pages]
        word_counts = [self.word_features(page) for page in pages]
        groups = (
            [links.link_features(page) for page in pages],
            list(map(self.text_features, pages, lsa)),
            [markup.markup_features(page) for page in pages],
            [counts for counts, _ in word_counts],
            list(map(further.further_features, pages, signals, lsa)),
            [totals for _, totals in word_counts],
        )
        values = chain.from_iterable(chain.from_iterable(zip(*groups, strict=True)))
        return np.fromiter(values, np.float32).reshape(len(pages), len(FEATURE_NAMES))


def join_context(
    matrix: NDArray[np.float32], urls: Sequence[str | None], contexts: Sequence[LinkContext]
) -> NDArray[np.float32]:
    """A copy of the matrix with its inlink and rank columns filled in."""
    joined = matrix.copy()
    for row, url, context in zip(joined, urls, contexts, strict=True):
        row[: len(CONTEXT_FEATURE_NAMES)] = links.context_features(url, context)
    return joined
