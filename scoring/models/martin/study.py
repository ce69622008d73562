"""Labelled pages, read once, to train models on and to test algorithms on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from veracity.corpus.records import LinkContext
from veracity.scoring.features import FEATURE_NAMES, join_context
from veracity.scoring.models.arrays import Indices, Mask
from veracity.scoring.models.familiarity import CautiousLearner, Familiarity
from veracity.scoring.models.fitting import learnable
from veracity.scoring.models.judging import Learner
from veracity.scoring.models.martin.algorithms.methods import Examples
from veracity.scoring.models.martin.choices import Algorithm, FeatureSet, Task
from veracity.scoring.models.martin.fitting import Workbench
from veracity.scoring.models.martin.inputs import FeatureReader, Inputs
from veracity.scoring.models.martin.learner import FeatureLearner
from veracity.scoring.models.martin.tasks import NO_CLASS, class_names, classes_of, is_of_reliability, labels_of
from veracity.scoring.models.wording.fitting import LabelledPage
from veracity.scoring.models.wording.training import shipped_learner, train


@dataclass(frozen=True)
class Study:
    pages: Sequence[LabelledPage]
    contexts: Sequence[LinkContext]
    reader: FeatureReader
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
        tasks = Task.SIDE, Task.TYPE
        return list(compress(tasks, learnable(*(labels_of(task, self.classes(task)) for task in tasks))))

    def train(self, algorithm: Algorithm, feature_set: FeatureSet) -> Learner:
        """What cannot be learnt is left to the shipped model, which has its own test of subject."""
        tasks = self.learnable()
        learner = self._fit(tasks, algorithm, feature_set)
        if Task.SIDE not in tasks:
            return learner
        rated = list(compress(self.pages, self.classes(Task.SIDE) != NO_CLASS))
        return CautiousLearner(learner, Familiarity.learn([one.page for one in rated], [one.site for one in rated]))

    def _fit(self, tasks: Sequence[Task], algorithm: Algorithm, feature_set: FeatureSet) -> Learner:
        if algorithm is Algorithm.WORDING:
            return train(self.pages)
        fitted = {
            task: self.workbench(task, feature_set).fit(algorithm, for_kappa=aims_at_kappa(task)) for task in tasks
        }
        fallback = shipped_learner() if len(tasks) == 1 else None
        return FeatureLearner(self.reader, fitted.get(Task.SIDE), fitted.get(Task.TYPE), fallback)


def aims_at_kappa(task: Task) -> bool:
    """A page's side comes from its reliability, which must stay a calibrated probability."""
    return task is not Task.SIDE
