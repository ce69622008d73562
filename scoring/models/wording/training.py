"""From labelled pages to a model of the default kind: the shipped one, or a user's own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.errors import VeracityError
from veracity.scoring.models import SHIPPED_MODEL
from veracity.scoring.models.judging import Estimate
from veracity.scoring.models.model_file import read_model_file
from veracity.scoring.models.regression import site_folds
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

__all__ = ["LabelledPage", "Trainer", "out_of_fold", "train"]

FEWEST_LABELS = 20
FEWEST_A_CLASS = 5


class Trainer:
    """Reads the pages once, and fits as many models to parts of them as are wanted.

    With too few page types to learn from, a model gives the shipped model's types. With no reliability labels at all,
    it gives the shipped model's verdicts.
    """

    def __init__(self, examples: Sequence[LabelledPage]) -> None:
        # A page without words, such as one that failed to load, has nothing to teach.
        examples = [e if len(e.page.tokens) else replace(e, verdict=None, type=None) for e in examples]
        sides = Counter(SCALE[example.verdict] > 0 for example in examples if example.verdict in SCALE)
        types = Counter(example.type for example in examples if example.type is not None)
        self._learns_reliability = bool(sides)
        self._learns_types = _suffices(list(types.values()))
        if (sides or not types) and not _suffices(list(sides.values())):
            raise VeracityError(
                f"Training needs at least {FEWEST_LABELS} pages with a reliability label, and {FEWEST_A_CLASS} on each "
                f"side of the scale. There are {sides[True]} reliable and {sides[False]} unreliable."
            )
        if not sides and not self._learns_types:
            raise VeracityError(
                f"Training needs at least {FEWEST_LABELS} pages with a type, and two types with {FEWEST_A_CLASS} pages "
                f"each. There are {', '.join(f'{count} {name}' for name, count in types.most_common())}."
            )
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
            shipped = _shipped()
            reliability, subject = shipped.reliability, shipped.subject
        types = fit_types(lessons, rows) if self._learns_types else _shipped().types
        return WordingLearner(lessons.themes, reliability, types, subject)


def _suffices(counts: Sequence[int]) -> bool:
    return sum(counts) >= FEWEST_LABELS and sum(count >= FEWEST_A_CLASS for count in counts) >= 2


def _shipped() -> WordingLearner:
    return WordingLearner.from_file(read_model_file(SHIPPED_MODEL)[1])


def train(examples: Sequence[LabelledPage]) -> WordingLearner:
    """Pass the result to `save_model`."""
    return Trainer(examples).fit()


def out_of_fold(examples: Sequence[LabelledPage], folds: int = 5) -> list[Estimate]:
    """Each page's estimate, in order, from a model that saw no page of its site."""
    trainer = Trainer(examples)
    labelled_sites = {site for site, e in zip(trainer.sites, examples, strict=True) if e.verdict in SCALE or e.type}
    if min(folds, len(labelled_sites)) < 2:
        raise VeracityError("Folding by site needs at least 2 folds, and labelled pages from at least 2 sites.")
    estimates: dict[int, Estimate] = {}
    for held_out in site_folds(trainer.sites, folds):
        rows = np.flatnonzero(held_out).tolist()
        estimates.update(zip(rows, trainer.fit(held_out).estimate([examples[row].page for row in rows]), strict=True))
    return [estimates[row] for row in range(len(examples))]
