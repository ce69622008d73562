"""Whether a page is like those that a user's model learned from. It needs no example of a page that is not."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import exp
from typing import Self
from zlib import crc32

import numpy as np
import orjson
from numpy.typing import NDArray

from veracity.scoring.models.fitting import inner_folds
from veracity.scoring.models.judging import Estimate, Learner
from veracity.scoring.models.model_file import Arrays, ModelFile, nest
from veracity.scoring.models.undetermined import cause_of
from veracity.scoring.models.wording.terms import Bag, Floats, Keys, checked, checked_keys
from veracity.scoring.models.wording.text_terms import MOST_WORDS
from veracity.scoring.parsing.page import ParsedPage
from veracity.scoring.reader.network import SHIPPED, VOCABULARY_FILE
from veracity.scoring.text.vocabulary import Vocabulary
from veracity.scoring.word_lists import read_word_lists

PART = "familiarity"

_SHORTEST_WORD = 3
_RAREST = 1e-6
"""The share of general English that an unlisted word is taken to have."""
_MOST_TELLING = 15.0
"""A word counts as no more than this many times commoner in the training pages, so a few names decide nothing."""
_FOLDS = 20
_SHARE_REFUSED = 0.025
_ENOUGH = 0.7
"""A score that passes however alike the training pages are, since other sites on their subject will differ more."""


@dataclass(frozen=True)
class Familiarity:
    """Scores a page by how much commoner its words are in the training pages than in general English."""

    keys: Keys
    weights: Floats
    stop_words: Keys
    least: float = 0.0

    @classmethod
    def learn(cls, pages: Sequence[ParsedPage], sites: Sequence[str]) -> "Familiarity":
        """The least score is one that nearly all the pages reach when their own site is left out."""
        stop_words = np.unique(np.array(list(map(crc32, read_word_lists()["stop_words"])), np.uint32))
        shares, english = [_word_shares(page, stop_words) for page in pages], _general_english(stop_words)
        # An error page or a foreign one is like no other, and would set the bar at nothing.
        judged = np.array([cause_of(page, on_subject=True) is None for page in pages])

        def fit(rows: NDArray[np.intp]) -> "Familiarity":
            keys, places = np.unique(np.concatenate([shares[row][0] for row in rows]), return_inverse=True)
            own = np.bincount(places, np.concatenate([shares[row][1] for row in rows])) / len(rows)
            ratios = own / np.maximum([english.get(key, 0.0) for key in keys.tolist()], _RAREST)
            return cls(keys, np.log1p(np.minimum(ratios, _MOST_TELLING)).astype(np.float32), stop_words)

        scores: list[float] = []
        for held_out in inner_folds(np.array(sites), min(_FOLDS, max(len(set(sites)), 3))):
            without = fit(np.flatnonzero(~held_out))
            scores += [without._score(*shares[row]) for row in np.flatnonzero(held_out & judged)]
        least = float(np.quantile(scores or [0.0], _SHARE_REFUSED))
        return replace(fit(np.arange(len(pages))), least=min(least, _ENOUGH))

    def knows(self, page: ParsedPage) -> bool:
        return self._score(*_word_shares(page, self.stop_words)) >= self.least

    def _score(self, keys: Keys, shares: Floats) -> float:
        found, rows = self._vocabulary.find(keys)
        return float(shares[found] @ self.weights[rows])

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.keys)

    def to_arrays(self) -> Arrays:
        least = np.array([self.least], np.float32)
        return {"keys": self.keys, "weights": self.weights, "stop_words": self.stop_words, "least": least}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        keys, stop_words = checked_keys(arrays["keys"]), checked_keys(arrays["stop_words"])
        return cls(keys, checked(arrays["weights"], len(keys)), stop_words, checked(arrays["least"], 1).item())


@dataclass(frozen=True, slots=True)
class CautiousLearner:
    """Any learner, which also says of each page whether it is familiar."""

    learner: Learner
    familiarity: Familiarity

    def estimate(self, pages: Sequence[ParsedPage], features: NDArray[np.float32]) -> list[Estimate]:
        estimates = zip(pages, self.learner.estimate(pages, features), strict=True)
        return [replace(estimate, familiar=self.familiarity.knows(page)) for page, estimate in estimates]

    def to_file(self) -> ModelFile:
        file = self.learner.to_file()
        return replace(file, arrays={**file.arrays, **nest(PART, self.familiarity.to_arrays())})


def _word_shares(page: ParsedPage, stop_words: Keys) -> tuple[Keys, Floats]:
    """The page's words of substance, and how much of it each is. Repeating a word adds little."""
    keys = page.tokens.hashes[:MOST_WORDS]
    is_word = np.fromiter(map(_is_word, page.tokens.words[:MOST_WORDS]), np.bool_)
    bag = Bag.of(keys[is_word & ~np.isin(keys, stop_words)])
    values = 1 + np.log(bag.counts, dtype=np.float32)
    return bag.keys, values / max(values.sum(), 1)


def _is_word(word: bytes) -> bool:
    return len(word) >= _SHORTEST_WORD and word.isalpha()


def _general_english(stop_words: Keys) -> Mapping[int, float]:
    """Each word's share. The reader's vocabulary has the log frequency of each piece, in text on all subjects."""
    shares: dict[int, float] = defaultdict(float)
    for piece, log_share in orjson.loads((SHIPPED / VOCABULARY_FILE).read_bytes())["model"]["vocab"]:
        if piece.startswith("▁") and _is_word(word := piece[1:].lower().encode()):
            shares[crc32(word)] += exp(log_share)
    for key in stop_words.tolist():
        shares.pop(key, None)
    total = sum(shares.values())
    return {key: share / total for key, share in shares.items()}
