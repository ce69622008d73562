"""Labelled pages, read once, to train models on and to test algorithms on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.errors import VeracityError
from veracity.corpus.records import LinkContext
from veracity.scoring.features import FEATURE_NAMES, join_context
from veracity.scoring.models import SHIPPED_MODEL, Learner
from veracity.scoring.models.martin.choices import Algorithm, FeatureSet, Task
from veracity.scoring.models.martin.fitting import Workbench
from veracity.scoring.models.martin.inputs import Indices, Inputs, Mask, Reader
from veracity.scoring.models.martin.learner import FeatureLearner
from veracity.scoring.models.martin.methods import Examples
from veracity.scoring.models.martin.tasks import NO_CLASS, class_names, classes_of, is_of_reliability, shortage
from veracity.scoring.models.model_file import read_model_file
from veracity.scoring.models.wording.learner import WordingLearner
from veracity.scoring.models.wording.training import LabelledPage, train


@dataclass(frozen=True)
class Study:
    pages: Sequence[LabelledPage]
    contexts: Sequence[LinkContext]
    reader: Reader
    further: bool = False
    """Whether features are drawn from the further ones as well as from Martin's 253."""

    @cached_property
    def sites(self) -> NDArray[np.str_]:
        return np.array([page.site for page in self.pages])

    @cached_property
    def outside(self) -> NDArray[np.float32]:
        """Rows of features in which only inlinks and search rank are known."""
        unknown = np.full((len(self.pages), len(FEATURE_NAMES)), np.nan, np.float32)
        return join_context(unknown, [page.page.url for page in self.pages], self.contexts)

    @cached_property
    def inputs(self) -> Inputs:
        return self.reader.read([page.page for page in self.pages], self.outside)

    def classes(self, task: Task) -> Indices:
        return classes_of(task, [page.verdict for page in self.pages], [page.type for page in self.pages])

    def workbench(self, task: Task, feature_set: FeatureSet, training: Mask | bool = True) -> Workbench:
        classes = self.classes(task)
        types = self.classes(Task.TYPE) if is_of_reliability(task) else np.full_like(classes, NO_CLASS)
        examples = Examples(self.inputs, classes, len(class_names(task)), self.sites, types)
        return Workbench(examples.rows((classes != NO_CLASS) & training), feature_set, further=self.further)

    def learnable(self) -> list[Task]:
        """What a model can learn from these labels. Types that are too few are passed over, but verdicts are not."""
        no_side, no_type = (shortage(task, self.classes(task)) for task in (Task.SIDE, Task.TYPE))
        has_sides, has_types = ((self.classes(task) != NO_CLASS).any() for task in (Task.SIDE, Task.TYPE))
        if no_side and (has_sides or not has_types):
            raise VeracityError(f"learning reliability {no_side}")
        if no_side and no_type:
            raise VeracityError(f"learning page types {no_type}")
        return [task for task, short in ((Task.SIDE, no_side), (Task.TYPE, no_type)) if not short]

    def train(self, algorithm: Algorithm, feature_set: FeatureSet) -> Learner:
        """What cannot be learnt is left to the shipped model."""
        tasks = self.learnable()
        if algorithm is Algorithm.WORDING:
            return train(self.pages)
        fitted = {
            task: self.workbench(task, feature_set).fit(algorithm, for_kappa=aims_at_kappa(task)) for task in tasks
        }
        fallback = WordingLearner.from_file(read_model_file(SHIPPED_MODEL)[1]) if len(tasks) == 1 else None
        return FeatureLearner(self.reader, fitted.get(Task.SIDE), fitted.get(Task.TYPE), fallback)


def aims_at_kappa(task: Task) -> bool:
    """A page's side comes from its reliability, which must stay a calibrated probability."""
    return task is not Task.SIDE
