"""A model made of Martin's learners, as the second kind of model file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.records import PageType, is_reliable
from veracity.scoring.features import FEATURE_NAMES
from veracity.scoring.features.lsa import Space
from veracity.scoring.models.judging import SUREST, Estimate
from veracity.scoring.models.martin.classifier import Classifier
from veracity.scoring.models.martin.inputs import FeatureReader
from veracity.scoring.models.martin.reasons import explain
from veracity.scoring.models.martin.tasks import TYPES
from veracity.scoring.models.model_file import ModelFile, nest, part
from veracity.scoring.models.wording.learner import KIND as WORDING
from veracity.scoring.models.wording.learner import WordingLearner
from veracity.scoring.parsing import ParsedPage

KIND = "features"


@dataclass(frozen=True, slots=True)
class FeatureLearner:
    reader: FeatureReader
    reliability: Classifier | None
    types: Classifier | None
    fallback: WordingLearner | None
    """Gives whichever of the two had no labels to learn from."""

    def estimate(self, pages: Sequence[ParsedPage], features: NDArray[np.float32]) -> list[Estimate]:
        if not pages:
            return []
        inputs = self.reader.read(pages, features)
        blank = [Estimate(0.5, PageType.OTHER, ())] * len(pages)
        estimates = self.fallback.estimate(pages, features) if self.fallback else blank
        if self.reliability:
            for row, chance in enumerate(
                self.reliability.probabilities(inputs)[:, 1].clip(1 - SUREST, SUREST).tolist()
            ):
                side = 1 if is_reliable(chance) else -1
                reasons = explain(self.reliability, inputs.rows(slice(row, row + 1)), pages[row], side)
                estimates[row] = Estimate(chance, estimates[row].type, reasons)
        if self.types:
            for row, place in enumerate(self.types.probabilities(inputs).argmax(axis=1)):
                estimates[row] = replace(estimates[row], type=TYPES[place])
        return estimates

    def to_file(self) -> ModelFile:
        space = self.reader.space
        arrays = nest("space", {"terms": space.terms, "directions": space.directions, "scales": space.scales})
        for name, classifier in (("reliability", self.reliability), ("types", self.types)):
            arrays |= nest(name, classifier.to_arrays() if classifier else {})
        fallback = self.fallback.to_file() if self.fallback else ModelFile(WORDING, {}, {})
        lists = {name: [word.decode("latin-1") for word in words] for name, words in self.reader.word_lists.items()}
        header = {"word_lists": lists, "fallback": fallback.header}
        return ModelFile(KIND, header, arrays | nest("fallback", fallback.arrays))

    @classmethod
    def from_file(cls, content: ModelFile) -> Self:
        header = content.header
        lists = {name: [word.encode("latin-1") for word in words] for name, words in header["word_lists"].items()}
        space, reliability, types, fallback = (
            part(name, content.arrays) for name in ("space", "reliability", "types", "fallback")
        )
        if not fallback and not (reliability and types):
            raise ValueError("a part is missing")
        learner = cls(
            FeatureReader(lists, Space(**space)),
            Classifier.from_arrays(reliability) if reliability else None,
            Classifier.from_arrays(types) if types else None,
            WordingLearner.from_file(ModelFile(WORDING, header["fallback"], fallback)) if fallback else None,
        )
        # Arrays that do not fit together fail here, and not on a user's pages.
        learner.estimate([ParsedPage(None, "", "A trial page.")], np.zeros((1, len(FEATURE_NAMES)), np.float32))
        return learner
