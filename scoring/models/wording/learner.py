"""The default kind of model, which judges reliability from the wording of a page's main text alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import tanh
from typing import Self

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.records import is_reliable
from veracity.scoring.models.judging import SUREST, Estimate
from veracity.scoring.models.model_file import ModelFile, nest, part
from veracity.scoring.models.wording.page_types import TypeScorer, outline_of
from veracity.scoring.models.wording.reasons import explain
from veracity.scoring.models.wording.reliability import ReliabilityScorer
from veracity.scoring.models.wording.terms import TermWeights
from veracity.scoring.models.wording.text_terms import Reading, read
from veracity.scoring.models.wording.themes import Themes
from veracity.scoring.parsing.page import ParsedPage

KIND = "wording"
ON_SUBJECT = 0.5
"""The least score of a page on the model's subject. Training aims at 1 for such pages, and at 0 for others."""


@dataclass(frozen=True, slots=True)
class WordingLearner:
    themes: Themes
    reliability: ReliabilityScorer
    types: TypeScorer
    subject: TermWeights | None
    """Tells health pages from others. Without it, a page on any subject gets a verdict."""

    def estimate(self, pages: Sequence[ParsedPage], features: NDArray[np.float32] | None = None) -> list[Estimate]:
        """The features go unused: they describe the template as much as the content."""
        # Taking the batch through one step at a time keeps that step's tables in the processor's cache.
        readings = [read(page.tokens, self.themes) for page in pages]
        odds = list(map(self.reliability.log_odds, readings))
        types = list(map(self.types.type_of, list(map(outline_of, pages, readings))))
        on_subject = list(map(self._is_on_subject, readings))
        estimates = []
        for number, (offset, weights) in enumerate(odds):
            reliability = 0.5 + (SUREST - 0.5) * tanh((offset + weights.sum()) / 2)
            reasons = explain(readings[number], offset, weights, 1 if is_reliable(reliability) else -1)
            estimates.append(Estimate(reliability, types[number], reasons, on_subject[number]))
        return estimates

    def _is_on_subject(self, reading: Reading) -> bool:
        return self.subject is None or bool(self.subject.score(reading.words) >= ON_SUBJECT)

    def to_file(self) -> ModelFile:
        arrays = nest("reliability", self.reliability.to_arrays()) | nest("types", self.types.to_arrays())
        if self.subject is not None:
            arrays |= nest("subject", self.subject.to_arrays())
        return ModelFile(KIND, {"themes": self.themes.table}, arrays)

    @classmethod
    def from_file(cls, content: ModelFile) -> Self:
        themes = Themes(content.header["themes"])
        subject = part("subject", content.arrays)
        return cls(
            themes,
            ReliabilityScorer.from_arrays(part("reliability", content.arrays)),
            TypeScorer.from_arrays(part("types", content.arrays), len(themes)),
            TermWeights.from_arrays(subject) if subject else None,
        )
