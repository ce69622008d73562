"""The classes that each task sorts labelled pages into."""

from collections.abc import Mapping, Sequence

import numpy as np

from veracity.corpus.records import PageType, Verdict
from veracity.scoring.models.arrays import Indices
from veracity.scoring.models.martin.choices import Task
from veracity.scoring.models.raters import side_of

TYPES = tuple(PageType)
NO_CLASS = -1

_BY_VERDICT: Mapping[Task, Mapping[Verdict | None, int]] = {
    Task.RELIABLE: {verdict: verdict is Verdict.PROBABLY_RELIABLE for verdict in Verdict},
    Task.UNRELIABLE: {verdict: side_of(verdict) < 0 for verdict in Verdict},
    Task.SIDE: {verdict: side_of(verdict) > 0 for verdict in Verdict if side_of(verdict)},
    Task.SCALE: {verdict: step for step, verdict in enumerate(Verdict)},
}
_FULL_SCALES = {Task.SIDE: ("unreliable", "reliable"), Task.SCALE: tuple(Verdict), Task.TYPE: TYPES}


def class_names(task: Task) -> tuple[str, ...]:
    """Of two classes, the second is the one that precision and recall speak of."""
    return tuple(map(str, _FULL_SCALES.get(task, ("other", task))))


def is_of_reliability(task: Task) -> bool:
    return task in _BY_VERDICT


def classes_of(task: Task, verdicts: Sequence[Verdict | None], types: Sequence[PageType | None]) -> Indices:
    if task in _BY_VERDICT:
        return np.array([_BY_VERDICT[task].get(verdict, NO_CLASS) for verdict in verdicts], np.intp)
    places = {kind: place if task is Task.TYPE else kind.value == task.value for place, kind in enumerate(TYPES)}
    return np.array([places[kind] if kind else NO_CLASS for kind in types], np.intp)


def labels_of(task: Task, classes: Indices) -> list[str]:
    return [class_names(task)[place] for place in classes if place != NO_CLASS]
