"""How far raters agree with one another."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from veracity.corpus.errors import VeracityError
from veracity.corpus.home import Corpus
from veracity.corpus.pages.labels import labels_by_page
from veracity.corpus.urls import site_of
from veracity.scoring.models.martin.choices import Task
from veracity.scoring.models.martin.tasks import NO_CLASS, class_names, classes_of
from veracity.scoring.models.measures import measure
from veracity.scoring.models.raters import alpha


def agreement(corpus: Corpus) -> list[dict[str, Any]]:
    """For the side, the scale and the type: Krippendorff's alpha over all raters, and Cohen's kappa for each pair."""
    labels = corpus.database.ask(labels_by_page)
    rows: list[dict[str, Any]] = []
    for task in (Task.SIDE, Task.SCALE, Task.TYPE):
        ratings = {}
        for url, given in labels.items():
            classes = classes_of(task, [label.verdict for label in given], [label.type for label in given]).tolist()
            ratings[url] = {label.rater: n for label, n in zip(given, classes, strict=True) if n != NO_CLASS}
        if shared := {url: rated for url, rated in ratings.items() if len(rated) > 1}:
            rows += _rows(task, shared)
    if not rows:
        raise VeracityError("agreement needs pages that two or more raters have labelled")
    return rows


def _rows(task: Task, ratings: Mapping[str, Mapping[str, int]]) -> Iterator[dict[str, Any]]:
    classes = len(class_names(task))

    def row(raters: str, given: Sequence[Sequence[int]]) -> dict[str, Any]:
        same = sum(len(set(page)) == 1 for page in given) / len(given)
        overall = alpha(given, classes, ordinal=task is Task.SCALE)
        return {"task": task, "raters": raters, "pages": len(given), "same": same, "alpha": overall}

    yield row("all", [list(rated.values()) for rated in ratings.values()])
    pairs: dict[tuple[str, str], list[str]] = {}
    for url, rated in ratings.items():
        for pair in combinations(sorted(rated), 2):
            pairs.setdefault(pair, []).append(url)
    for pair, urls in sorted(pairs.items()):
        both = np.array([[ratings[url][rater] for rater in pair] for url in urls])
        kappa = measure(both[:, 0], both[:, 1], None, classes, np.array([site_of(url) for url in urls]))["kappa"]
        yield row(" and ".join(pair), both.tolist()) | {
            "kappa": kappa.value,
            "kappa_low": kappa.low,
            "kappa_high": kappa.high,
        }
