"""Selection, tuning and calibration, from the training pages alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from veracity.scoring.models.arrays import Floats, Indices
from veracity.scoring.models.fitting import FEWEST_PAGES, calibrate, inner_folds
from veracity.scoring.models.martin.algorithms.bayes import ByType, NaiveBayes
from veracity.scoring.models.martin.algorithms.closest import RADII, Closest
from veracity.scoring.models.martin.algorithms.methods import Examples, Method
from veracity.scoring.models.martin.algorithms.svm import COSTS, Svm
from veracity.scoring.models.martin.algorithms.tree import Tree
from veracity.scoring.models.martin.choices import Algorithm, FeatureSet
from veracity.scoring.models.martin.classifier import Classifier
from veracity.scoring.models.martin.selection import INNER_FOLDS, select
from veracity.scoring.models.measures import confusion, kappa

_SETTINGS: Mapping[str, Sequence[Callable[[Examples], Method]]] = {
    "tree": [Tree.fit],
    "bayes": [NaiveBayes.fit],
    "svm": [partial(Svm.fit, cost=cost) for cost in COSTS],
    "closest": [partial(Closest.fit, radius=radius) for radius in RADII],
    "by_type": [ByType.fit],
}
_VOTERS = ("tree", "bayes", "svm", "closest")
_LEANS = (0.0, 0.25, 0.5, 0.75, 1.0)
_LEAST_SLOPE = 0.01


@dataclass(frozen=True, slots=True)
class _Calibrated:
    slope: float
    offsets: Floats
    loss: float


@dataclass(frozen=True, slots=True)
class _Tuned:
    method: Method
    held_out_scores: Floats
    slope: float


class Workbench:
    """Fits classifiers to one task's pages on one feature set. They share the selection, and a vote shares them."""

    def __init__(self, examples: Examples, feature_set: FeatureSet, *, further: bool = False) -> None:
        self._examples = examples
        self._select = partial(select, feature_set=feature_set, further=further)
        self._tuned: dict[str, _Tuned] = {}

    def fit(self, algorithm: Algorithm, *, for_kappa: bool = False) -> Classifier:
        """With `for_kappa`, rare classes are favoured as far as that raises kappa, at the cost of calibration."""
        names = self._voters() if algorithm is Algorithm.VOTE else [algorithm.value]
        members = {name: self._tune(name) for name in names}
        scores = np.sum([member.slope * member.held_out_scores for member in members.values()], axis=0)
        whole = _calibrate(scores, self._examples.one_hot)
        offsets = whole.offsets + (self._lean(whole.slope * scores + whole.offsets) if for_kappa else 0)
        voters = {name: (member.method, whole.slope * member.slope) for name, member in members.items()}
        values = self._examples.inputs.values[:, self._columns]
        typical = np.nanmedian(np.where(np.isnan(values).all(axis=0), 0, values), axis=0)
        return Classifier(self._columns, typical, voters, offsets)

    @cached_property
    def _columns(self) -> Indices:
        return self._select(self._examples)

    @cached_property
    def _folds(self) -> list[tuple[Indices, Examples, Examples]]:
        """Features are chosen afresh in each, or the held-out scores would be too good and the model too sure."""
        folds = []
        for held_out in inner_folds(self._examples.sites, INNER_FOLDS):
            training, test = self._examples.rows(~held_out), self._examples.rows(held_out)
            columns = self._select(training)
            folds.append((np.flatnonzero(held_out), training.columns(columns), test.columns(columns)))
        return folds

    def _voters(self) -> list[str]:
        typed = min(np.count_nonzero(training.types >= 0) for _, training, _ in self._folds)
        return [*_VOTERS, "by_type"] if typed >= FEWEST_PAGES else [*_VOTERS]

    def _tune(self, name: str) -> _Tuned:
        if name not in self._tuned:
            one_hot, tried = self._examples.one_hot, []
            for fit in _SETTINGS[name]:
                scores = np.empty_like(one_hot)
                for rows, training, test in self._folds:
                    scores[rows] = fit(training).scores(test.inputs)
                tried.append((_calibrate(scores, one_hot), scores, fit))
            calibrated, scores, fit = min(tried, key=lambda trial: trial[0].loss)
            self._tuned[name] = _Tuned(fit(self._examples.columns(self._columns)), scores, calibrated.slope)
        return self._tuned[name]

    def _lean(self, odds: Floats) -> Floats:
        examples = self._examples
        sizes = examples.one_hot.sum(axis=0)
        rarity: Floats = -np.log(np.where(sizes > 0, sizes, sizes.max()))

        def agreement(lean: float) -> float:
            predicted = (odds + lean * rarity).argmax(axis=1)
            return float(np.nan_to_num(kappa(confusion(examples.classes, predicted, examples.class_count))))

        return max(_LEANS, key=agreement) * rarity


def _calibrate(scores: Floats, one_hot: Floats) -> _Calibrated:
    """One slope, and an offset for each class."""
    centre = scores.mean(axis=0)
    centred = scores - centre
    centred -= centred.mean(axis=1, keepdims=True)
    spread = centred.std() if centred.std() > 1e-9 else 1.0
    centred /= spread
    pages, classes = one_hot.shape
    aims = (one_hot * pages + 1) / (pages + classes)

    offsets = np.broadcast_to(np.eye(classes), (pages, classes, classes))
    terms, loss = calibrate(centred[:, :, None], offsets, aims, _LEAST_SLOPE)
    slope = float(terms[0] / spread)
    return _Calibrated(slope, terms[1:] - slope * centre, loss)
