"""Predictions for pages whose sites the classifier has never seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from veracity.corpus.errors import VeracityError
from veracity.scoring.models.arrays import Floats, Indices, Mask
from veracity.scoring.models.fitting import FEWEST_A_CLASS, shortage_of, site_folds
from veracity.scoring.models.judging import Estimate, verdict_of
from veracity.scoring.models.martin.choices import Algorithm, FeatureSet, Task
from veracity.scoring.models.martin.study import Study, aims_at_kappa
from veracity.scoring.models.martin.tasks import NO_CLASS, class_names, classes_of, is_of_reliability, labels_of
from veracity.scoring.models.wording.training import Trainer


@dataclass(frozen=True, slots=True)
class Split:
    training: Mask
    test: Mask


@dataclass(frozen=True, slots=True)
class Trial:
    """One algorithm's predictions for one task, with a row for each page of the study."""

    task: Task
    algorithm: str
    feature_set: FeatureSet | None
    predicted: Indices
    scores: Floats | None
    feature_count: int | None = None
    """The mean over the folds."""


def by_site(study: Study, folds: int) -> list[Split]:
    if len(set(study.sites)) < 2:
        raise VeracityError("testing needs labelled pages from at least 2 sites, since it holds out whole sites")
    return [Split(~held_out, held_out) for held_out in site_folds(study.sites, folds)]


def across(study: Study, training: Mask, test: Mask) -> list[Split]:
    """Training loses any page of a site that the test has."""
    return [Split(training & ~np.isin(study.sites, study.sites[test]), test)]


def trial_of(task: Task, name: str, estimates: Sequence[Estimate]) -> Trial:
    """A whole model's answers, read as a task's. It gives a probability for reliability, and none for types."""
    predicted = classes_of(task, [verdict_of(e.reliability) for e in estimates], [e.type for e in estimates])
    if not is_of_reliability(task) or task is Task.SCALE:
        return Trial(task, name, None, predicted, None)
    sides = np.array([(1 - e.reliability, e.reliability) for e in estimates])
    return Trial(task, name, None, predicted, sides[:, ::-1] if task is Task.UNRELIABLE else sides)


@dataclass(frozen=True)
class Evaluation:
    study: Study
    splits: Sequence[Split]

    @cached_property
    def tested(self) -> Mask:
        tested: Mask = np.any([split.test for split in self.splits], axis=0)
        return tested

    def obstacle(self, task: Task) -> str | None:
        """Why the task cannot be tested on these labels, if it cannot."""
        classes = self.study.classes(task)
        if short := shortage_of(labels_of(task, classes[np.any([split.training for split in self.splits], axis=0)])):
            return short
        if (classes[self.tested] == NO_CLASS).all():
            return "has no labelled page to test on"
        if any(np.count_nonzero(classes[split.training] != NO_CLASS) < FEWEST_A_CLASS for split in self.splits):
            return "has nearly all its labels on one site"
        return None

    def trials(
        self, task: Task, algorithms: Sequence[Algorithm], feature_sets: Sequence[FeatureSet]
    ) -> Iterator[Trial]:
        if Algorithm.WORDING in algorithms:
            yield trial_of(task, Algorithm.WORDING, self._wording_estimates)
        if Algorithm.CLOSEST in algorithms:
            (trial,) = self._on_features(task, [Algorithm.CLOSEST], FeatureSet.ALL)
            yield replace(trial, feature_set=None, feature_count=None)
        if takers := [algorithm for algorithm in algorithms if algorithm.takes_features]:
            for feature_set in feature_sets:
                yield from self._on_features(task, takers, feature_set)

    def _on_features(self, task: Task, algorithms: Sequence[Algorithm], feature_set: FeatureSet) -> Iterator[Trial]:
        inputs = self.study.inputs
        scores = np.zeros((len(algorithms), len(inputs), len(class_names(task))))
        counts = []
        for split in self.splits:
            workbench = self.study.workbench(task, feature_set, split.training)
            for algorithm, own in zip(algorithms, scores, strict=True):
                classifier = workbench.fit(algorithm, for_kappa=aims_at_kappa(task))
                own[split.test] = classifier.probabilities(inputs.rows(split.test))
                counts.append(len(classifier.columns))
        for algorithm, own in zip(algorithms, scores, strict=True):
            yield Trial(task, algorithm, feature_set, own.argmax(axis=1), own, round(np.mean(counts)))

    @cached_property
    def _wording_estimates(self) -> list[Estimate]:
        """One model answers every task."""
        pages = self.study.pages
        trainer = Trainer(pages)
        estimates: dict[int, Estimate] = {}
        for split in self.splits:
            rows = np.flatnonzero(split.test).tolist()
            found = trainer.fit(~split.training).estimate([pages[row].page for row in rows])
            estimates.update(zip(rows, found, strict=True))
        filler = next(iter(estimates.values()))
        return [estimates.get(row, filler) for row in range(len(pages))]
