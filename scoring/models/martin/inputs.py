"""Pages as the learners see them: columns of features, and a vector in a semantic space."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from veracity.scoring.features import (
    CONTEXT_FEATURE_NAMES,
    FEATURE_NAMES,
    MARTIN_FEATURE_NAMES,
    NOMINAL_FEATURES,
    WORD_PAIRS,
    FeatureExtractor,
)
from veracity.scoring.features.lsa import Space
from veracity.scoring.features.text import TextFeatures
from veracity.scoring.features.words import WordFeatures
from veracity.scoring.models.arrays import Floats, Indices, Mask
from veracity.scoring.parsing import ParsedPage
from veracity.scoring.signals import read_signals
from veracity.scoring.text.tokens import Tokens

_PLACE = {name: place for place, name in enumerate(FEATURE_NAMES)}
_NUMERIC = [name for name in FEATURE_NAMES if name not in NOMINAL_FEATURES]
_INDICATORS = {
    f"{name}_is_{category}": (name, number)
    for name, categories in NOMINAL_FEATURES.items()
    for number, category in enumerate(categories)
}
_COLLAPSED = {f"anywhere_{pair[0].removeprefix('in_page_')}": pair for pair in WORD_PAIRS}

COLUMNS = (*_NUMERIC, *_INDICATORS, *_COLLAPSED)
"""The features, with a column for each category of a nominal one, and then the collapsed words."""


def candidate_columns(*, further: bool, collapsed: bool) -> Indices:
    """Martin's features, with or without the further ones, and with each word's two counts apart or added."""
    names = {*(FEATURE_NAMES if further else MARTIN_FEATURE_NAMES), *_INDICATORS}
    if collapsed:
        names = names.difference(*WORD_PAIRS).union(_COLLAPSED)
    return np.flatnonzero([name in names for name in COLUMNS])


def columns_of(features: Floats) -> Floats:
    def take(names: Sequence[str]) -> Floats:
        return features[:, [_PLACE[name] for name in names]]

    nominal, categories = zip(*_INDICATORS.values(), strict=True)
    indicators = np.where(np.isnan(take(nominal)), np.nan, take(nominal) == categories)
    in_page, in_anchors = zip(*WORD_PAIRS, strict=True)
    return np.hstack([take(_NUMERIC), indicators, take(in_page) + take(in_anchors)], dtype=np.float64)


def squash(values: Floats) -> Floats:
    """Counts run over several orders of magnitude, so they are compared by their logarithms."""
    squashed: Floats = np.sign(values) * np.log1p(np.abs(values))
    return squashed


def centre_and_spread(values: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation, over its known values. A constant column has a spread of 1."""
    known = np.maximum((~np.isnan(values)).sum(axis=0), 1)
    centre = np.nansum(values, axis=0) / known
    spread = np.sqrt(np.nansum((values - centre) ** 2, axis=0) / known)
    return centre, np.where(spread > 1e-9, spread, 1)


def standardise(values: Floats, centre: Floats, spread: Floats) -> Floats:
    """An unknown value becomes the mean, where it counts neither way."""
    return np.nan_to_num((values - centre) / spread)


def directions(space: Space, texts: Sequence[Tokens]) -> Floats:
    """Each text's unit vector, or zeros if the space knows none of its words."""
    vectors = np.array([space.fold_in(tokens) for tokens in texts], np.float32).reshape(-1, space.dimensions)
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.float32(1e-12))
    return unit


@dataclass(frozen=True, slots=True)
class Inputs:
    values: Floats
    """A row of `COLUMNS` for each page, or of those that were chosen. NaN means unknown."""
    vectors: Floats
    urls: NDArray[np.str_]

    def __len__(self) -> int:
        return len(self.values)

    def rows(self, chosen: Mask | Indices | slice) -> Self:
        return type(self)(self.values[chosen], self.vectors[chosen], self.urls[chosen])

    def columns(self, chosen: Indices) -> Self:
        return replace(self, values=self.values[:, chosen])


@dataclass(frozen=True)
class FeatureReader:
    """The word lists and the space that features depend on. A model carries its own, so settings cannot skew it."""

    word_lists: Mapping[str, Sequence[bytes]]
    space: Space

    def read(self, pages: Sequence[ParsedPage], outside: Floats) -> Inputs:
        """Of `outside`, only the first columns are taken: those of inlinks and search rank."""
        features = self._extractor.extract(pages, [read_signals(page) for page in pages])
        features[:, : len(CONTEXT_FEATURE_NAMES)] = outside[:, : len(CONTEXT_FEATURE_NAMES)]
        urls = np.array([(page.url or "")[:200] for page in pages])
        return Inputs(columns_of(features), directions(self.space, [page.tokens for page in pages]), urls)

    @cached_property
    def _extractor(self) -> FeatureExtractor:
        return FeatureExtractor(self.space, TextFeatures(self.word_lists), WordFeatures(self.word_lists))
