"""The fast model of sentence kinds: a logistic regression for each, on labels and on a teacher's guesses."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import expit

from benchmarks.reasons.data import Example
from veracity.scoring.models.wording.kinds import KindModel, kinds, terms_of

FEWEST_SENTENCES = 4
"""A term on fewer is not weighed."""
LABEL_WEIGHT = 2
"""How many of the teacher's guesses a label counts as."""
PENALTY = 2
LEAST_WEIGHT = 0.04
"""A term that weighs less for every kind is not shipped."""


def truth_of(examples: Sequence[Example]) -> NDArray[np.bool_]:
    return np.array([[kind.name in example.kinds for kind in kinds()] for example in examples])


def fit(labelled: Sequence[Example], unlabelled: Sequence[Example], guesses: NDArray[np.float32]) -> KindModel:
    """`guesses` are log odds, with a row for each unlabelled sentence and a column for each kind."""
    examples = [*labelled, *unlabelled]
    found = [terms_of(example.sentence) for example in examples]
    counts = Counter(term for terms in found for term in terms)
    vocabulary = sorted(term for term, count in counts.items() if count >= FEWEST_SENTENCES)
    matrix = _matrix(found, vocabulary)
    targets = np.concatenate([truth_of(labelled), expit(guesses)])
    importance = np.repeat([LABEL_WEIGHT, 1], [len(labelled), len(unlabelled)])
    sides = np.array([example.side for example in examples])
    weights, offsets = np.zeros((len(vocabulary), len(kinds())), np.float32), np.zeros(len(kinds()), np.float32)
    for column, kind in enumerate(kinds()):
        chosen = (sides == kind.side) & [not kind.cues.isdisjoint(terms) for terms in found]
        used = np.flatnonzero(matrix[chosen].getnnz(0) > 1)
        solution = _regress(matrix[chosen][:, used], targets[chosen, column], importance[chosen])
        offsets[column], weights[used, column] = solution[0], solution[1:]
    kept = np.flatnonzero(abs(weights).max(axis=1) >= LEAST_WEIGHT)
    return KindModel({vocabulary[place]: row for row, place in enumerate(kept, 1)}, np.vstack([offsets, weights[kept]]))


def _matrix(found: Sequence[set[bytes]], vocabulary: Sequence[bytes]) -> csr_matrix:
    columns = {term: column for column, term in enumerate(vocabulary)}
    rows = [sorted(columns[term] for term in terms if term in columns) for terms in found]
    ends = np.cumsum([0, *map(len, rows)])
    return csr_matrix((np.ones(ends[-1]), np.concatenate(rows), ends), (len(rows), len(columns)))


def _regress(matrix: csr_matrix, targets: NDArray[np.float64], importance: NDArray[np.intp]) -> NDArray[np.float64]:
    """The offset, then the weights. scikit-learn takes no probabilities as targets."""

    def loss_and_slope(solution: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights = solution[1:]
        odds = matrix @ weights + solution[0]
        errors = importance * (expit(odds) - targets)
        loss = importance @ (np.logaddexp(0, odds) - targets * odds) + PENALTY / 2 * weights @ weights
        return loss, np.r_[errors.sum(), errors @ matrix + PENALTY * weights]

    return minimize(loss_and_slope, np.zeros(matrix.shape[1] + 1), jac=True, method="L-BFGS-B", tol=1e-5).x
