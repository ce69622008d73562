"""A page's reliability, as a sum over its sentences."""

from dataclasses import dataclass
from math import log
from typing import Self

import numpy as np
from numpy.typing import NDArray

from veracity.scoring.models.model_file import Arrays
from veracity.scoring.models.wording.terms import Floats, TermWeights, checked
from veracity.scoring.models.wording.text_terms import Reading

SHORT_PAGE, LONG_PAGE = 100, 800
"""Words. Between the two, the same score becomes stronger evidence."""


def longness(words: int) -> float:
    """From 0 for a short page to 1 for a long one."""
    return log(min(max(words, SHORT_PAGE), LONG_PAGE) / SHORT_PAGE, LONG_PAGE / SHORT_PAGE)


def sentence_scores(terms: TermWeights, reading: Reading) -> NDArray[np.float64]:
    found, rows, values = terms.values(reading.terms)
    counts = reading.terms.counts
    scores = np.zeros(len(counts))
    scores[found] = values * terms.weights.take(rows)
    shares = (scores / counts).repeat(counts)
    return np.bincount(reading.sentences, shares, len(reading.bounds) - 1).astype(np.float64, copy=False)


@dataclass(frozen=True, slots=True)
class ReliabilityScorer:
    terms: TermWeights
    calibration: Floats
    """The slope and the offset that turn a score into log odds: a row for short pages and a row for long ones."""

    def log_odds(self, reading: Reading) -> tuple[float, NDArray[np.float64]]:
        """The log odds of reliability before any sentence is counted, and what each sentence adds."""
        long = longness(reading.length)
        slope, offset = (np.array([1 - long, long]) @ self.calibration).tolist()
        return offset, slope * sentence_scores(self.terms, reading)

    def to_arrays(self) -> Arrays:
        return {**self.terms.to_arrays(), "calibration": self.calibration}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(TermWeights.from_arrays(arrays), checked(arrays["calibration"], 2, 2))
