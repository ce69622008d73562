"""Trains the model of sentence kinds, and replaces the shipped file: `python -m benchmarks.reasons.build DATA`."""

import sys
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from benchmarks.reasons.data import Example, labelled_examples, written_examples
from veracity.scoring.models.model_file import pack_model
from veracity.scoring.models.wording.kinds import SHIPPED_WEIGHTS, KindModel, kinds, terms_of

PRECISION = 0.85
"""Asked of each kind on unseen sites. The labelled sentences were mostly chosen for being hard."""
FOLDS = 5
LOOSENESS = 0.5
"""The inverse of the penalty on weights."""


def fit(examples: Sequence[Example]) -> KindModel:
    terms = [terms_of(example.sentence) for example in examples]
    counts = Counter(term for found in terms for term in found)
    rows = {term: row for row, term in enumerate(sorted(term for term, count in counts.items() if count > 1))}
    cells = [(number, rows[term]) for number, found in enumerate(terms) for term in found if term in rows]
    matrix = csr_matrix((np.ones(len(cells)), tuple(zip(*cells, strict=True))), (len(terms), len(rows)))
    folds = np.array([zlib.crc32(example.site.encode()) // 5 % FOLDS if example.site else -1 for example in examples])
    columns, thresholds = [], []
    for kind in kinds():
        chosen = np.array([example.side == kind.side for example in examples])
        chosen &= [not kind.cues.isdisjoint(found) for found in terms]
        truth = np.array([kind.name in example.kinds for example in examples])
        scores = np.zeros(len(examples))
        for fold in range(FOLDS):
            weights, offset = _regress(matrix[chosen & (folds != fold)], truth[chosen & (folds != fold)])
            scores[folds == fold] = matrix[folds == fold] @ weights + offset
        real = chosen & (folds >= 0)
        least = _least_score(scores[real], truth[real])
        weights, offset = _regress(matrix[chosen], truth[chosen])
        columns.append(weights)
        thresholds.append(least - offset)
        named = real & (scores > least)
        print(f"{kind.name:12} {truth[folds >= 0].sum():4} labelled, {truth[named].sum()}/{named.sum()} right")
    return KindModel(rows, np.array(columns, np.float32).T, np.array(thresholds, np.float32))


def _regress(matrix: csr_matrix, truth: NDArray[np.bool_]) -> tuple[NDArray[np.float64], float]:
    model = LogisticRegression(C=LOOSENESS, solver="liblinear", intercept_scaling=5, random_state=0).fit(matrix, truth)
    return model.coef_[0], model.intercept_[0]


def _least_score(scores: NDArray[np.float64], truth: NDArray[np.bool_]) -> float:
    """The lowest at which the sentences above it are right often enough, and never near even odds."""
    order = np.argsort(-scores)
    is_precise = truth[order].cumsum() >= PRECISION * np.arange(1, len(order) + 1)
    return max(0.5, float(scores[order][is_precise].min(initial=scores.max())))


if __name__ == "__main__":
    trained = fit([*labelled_examples(Path(sys.argv[1])), *written_examples()])
    SHIPPED_WEIGHTS.write_bytes(pack_model(trained.to_file()))
