"""One learner, or several that vote, on chosen columns and with calibrated scores."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from veracity.scoring.models.arrays import Floats, Indices, log_softmax
from veracity.scoring.models.martin.algorithms.bayes import ByType, NaiveBayes
from veracity.scoring.models.martin.algorithms.closest import Closest
from veracity.scoring.models.martin.algorithms.methods import Evidence, Method
from veracity.scoring.models.martin.algorithms.svm import Svm
from veracity.scoring.models.martin.algorithms.tree import Tree
from veracity.scoring.models.martin.inputs import COLUMNS, Inputs
from veracity.scoring.models.model_file import Arrays, nest, part

_METHODS: Mapping[str, Any] = {"tree": Tree, "bayes": NaiveBayes, "svm": Svm, "closest": Closest, "by_type": ByType}


@dataclass(frozen=True, slots=True)
class Classifier:
    columns: Indices
    """Places in `COLUMNS`."""
    typical: Floats
    """Each column's median in training."""
    voters: Mapping[str, tuple[Method, float]]
    """Each learner, and what turns its scores into log odds."""
    offsets: Floats

    def probabilities(self, inputs: Inputs) -> Floats:
        chosen = inputs.columns(self.columns)
        odds = self.offsets + sum(weight * method.scores(chosen) for method, weight in self.voters.values())
        return np.exp(log_softmax(odds))

    def contributions(self, page: Inputs) -> dict[Evidence, float]:
        """For one page and two classes: the log odds of the second class, piece by piece, but for a constant."""
        chosen = page.columns(self.columns)
        totals: defaultdict[Evidence, float] = defaultdict(float)
        for method, weight in self.voters.values():
            for evidence, lead in method.contributions(chosen):
                totals[evidence] += weight * lead
        return totals

    def to_arrays(self) -> Arrays:
        """Columns are kept by name, so that a release may add features."""
        arrays = {"columns": np.array(COLUMNS)[self.columns], "typical": self.typical, "offsets": self.offsets}
        for name, (method, weight) in self.voters.items():
            fields = {field: getattr(method, field) for field in _METHODS[name].__slots__}
            arrays |= nest(name, fields | {"vote": np.array(weight)})
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        if not all(np.isfinite(array).all() for array in arrays.values() if array.dtype.kind != "U"):
            raise ValueError("expected finite numbers")
        voters = {}
        for name, method in _METHODS.items():
            if fields := part(name, arrays):
                weight = float(fields.pop("vote"))
                voters[name] = (method(**fields), weight)
        columns = np.array([COLUMNS.index(name) for name in arrays["columns"].tolist()], np.intp)
        return cls(columns, arrays["typical"].reshape(len(columns)), voters, arrays["offsets"])
