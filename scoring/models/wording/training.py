"""From labelled pages to a model of the default kind: the shipped one, or a user's own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from veracity.scoring.models import SHIPPED_MODEL
from veracity.scoring.models.fitting import learnable
from veracity.scoring.models.model_file import read_model_file
from veracity.scoring.models.wording.fitting import (
    SCALE,
    LabelledPage,
    Lessons,
    fit_reliability,
    fit_subject,
    fit_types,
)
from veracity.scoring.models.wording.learner import WordingLearner
from veracity.scoring.models.wording.themes import default_themes


class Trainer:
    """Reads the pages once, and fits as many models to parts of them as are wanted.

    With too few page types to learn from, a model gives the shipped model's types. With no reliability labels at all,
    it gives the shipped model's verdicts.
    """

    def __init__(self, examples: Sequence[LabelledPage]) -> None:
        # A page without words, such as one that failed to load, has nothing to teach.
        examples = [e if len(e.page.tokens) else replace(e, verdict=None, type=None) for e in examples]
        sides = ["reliable" if SCALE[e.verdict] > 0 else "unreliable" for e in examples if e.verdict in SCALE]
        self._learns_reliability, self._learns_types = learnable(sides, [e.type for e in examples if e.type])
        self._lessons = Lessons.of(examples, default_themes())

    @property
    def sites(self) -> NDArray[np.str_]:
        return self._lessons.sites

    def fit(self, held_out: NDArray[np.bool_] | None = None) -> WordingLearner:
        """A model that has seen nothing of the pages held out, not even their words."""
        lessons = self._lessons
        rows = np.arange(len(lessons.examples)) if held_out is None else np.flatnonzero(~held_out)
        if self._learns_reliability:
            reliability, subject = fit_reliability(lessons, rows), fit_subject(lessons, rows)
        else:
            shipped = shipped_learner()
            reliability, subject = shipped.reliability, shipped.subject
        types = fit_types(lessons, rows) if self._learns_types else shipped_learner().types
        return WordingLearner(lessons.themes, reliability, types, subject)


def shipped_learner() -> WordingLearner:
    return WordingLearner.from_file(read_model_file(SHIPPED_MODEL)[1])


def train(examples: Sequence[LabelledPage]) -> WordingLearner:
    return Trainer(examples).fit()
