"""Measures algorithms and feature sets on the corpus's labels."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from veracity.corpus.errors import VeracityError
from veracity.corpus.home import Corpus
from veracity.corpus.pages.labels import Label, queries_of
from veracity.operations.learning.studies import Material, gather
from veracity.operations.session import Reporter
from veracity.scoring.models.arrays import Mask
from veracity.scoring.models.martin.choices import Algorithm, FeatureSet, Grouping, Task
from veracity.scoring.models.martin.evaluation import Evaluation, Trial, across, by_site
from veracity.scoring.models.martin.study import Study
from veracity.scoring.models.martin.tasks import NO_CLASS, class_names
from veracity.scoring.models.measures import confusion, measure
from veracity.settings import Settings


@dataclass(frozen=True, slots=True)
class Plan:
    tasks: Sequence[Task] = tuple(Task)
    algorithms: Sequence[Algorithm] = tuple(Algorithm)
    feature_sets: Sequence[FeatureSet] = (FeatureSet.ALL,)
    folds: int = 5
    test_on: Sequence[str] = ()
    """Collections to test on, in place of folds. The material's collections, or all others, do the training."""
    by: Grouping | None = None


def evaluate(
    settings: Settings, corpus: Corpus, material: Material, plan: Plan, reporter: Reporter
) -> list[dict[str, Any]]:
    """A row for each task, algorithm, feature set and group."""
    collections = (*material.collections, *plan.test_on) if material.collections else ()
    study, labels = gather(settings, corpus, replace(material, collections=collections), reporter)
    if plan.test_on:
        names = {name.casefold() for name in plan.test_on}
        if unknown := names.difference(label.collection for given in labels for label in given):
            raise VeracityError(f"no labelled page is in the collection {min(unknown)!r}")
        test = np.array([any(label.collection in names for label in given) for given in labels])
        evaluation = Evaluation(study, across(study, ~test, test))
    else:
        evaluation = Evaluation(study, by_site(study, plan.folds))
    obstacles = {task: f"the task {task} {cause}" for task in plan.tasks if (cause := evaluation.obstacle(task))}
    tasks = [task for task in dict.fromkeys(plan.tasks) if task not in obstacles]
    if not tasks:
        raise VeracityError(obstacles[plan.tasks[0]])
    for obstacle in obstacles.values():
        reporter.warn(f"left out: {obstacle}")
    groups = {"all": evaluation.tested} | _groups(corpus, study, labels, plan.by)
    groups = {name: members & evaluation.tested for name, members in groups.items()}
    reporter.stage("Evaluating")
    rows: list[dict[str, Any]] = []
    for done, task in enumerate(tasks):
        reporter.progress(done, len(tasks))
        for trial in evaluation.trials(task, plan.algorithms, plan.feature_sets):
            rows += _rows(study, trial, groups)
    return rows


def _groups(corpus: Corpus, study: Study, labels: Sequence[Sequence[Label]], by: Grouping | None) -> dict[str, Mask]:
    if by is None:
        return {}
    names = [{getattr(label, by) for label in given} - {None} for given in labels]
    if by is Grouping.QUERY:
        urls = [page.page.url or "" for page in study.pages]
        searched = corpus.database.ask(queries_of, urls)
        names = [
            {query.casefold() for query in own | searched.get(url, set())} for own, url in zip(names, urls, strict=True)
        ]
    if not any(names):
        raise VeracityError(f"no labelled page has a {by}")
    return {f"{by}: {name}": np.array([name in own for own in names]) for name in sorted(set().union(*names))}


def _rows(study: Study, trial: Trial, groups: Mapping[str, Mask]) -> Iterator[dict[str, Any]]:
    classes, names = study.classes(trial.task), class_names(trial.task)
    for group, members in groups.items():
        if not (rows := members & (classes != NO_CLASS)).any():
            continue
        actual, predicted, sites = classes[rows], trial.predicted[rows], study.sites[rows]
        row: dict[str, Any] = {"task": trial.task, "algorithm": trial.algorithm, "features": trial.feature_set}
        row |= {"feature_count": trial.feature_count, "group": group, "pages": len(actual), "sites": len(set(sites))}
        scores = None if trial.scores is None else trial.scores[rows]
        for name, figure in measure(actual, predicted, scores, len(names), sites).items():
            row |= {name: figure.value, f"{name}_low": figure.low, f"{name}_high": figure.high}
        row["baseline"] = float(np.bincount(actual).max() / len(actual))
        yield row | {"classes": names, "confusion": confusion(actual, predicted, len(names)).tolist()}
