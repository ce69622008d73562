import numpy as np
import pytest

from veracity.scoring.pagerank import DAMPING, pagerank


@pytest.mark.parametrize("seed", range(10))
def test_it_solves_the_defining_equation(seed):
    links = np.random.default_rng(seed).random((12, 12)) < 0.15
    moves = np.where(links.any(axis=1, keepdims=True), links, 1)
    moves = moves / moves.sum(axis=1, keepdims=True)
    exact = np.linalg.solve(np.eye(12) - DAMPING * moves.T, np.full(12, 1 - DAMPING))
    assert pagerank(12, *np.nonzero(links)) == pytest.approx(exact, abs=1e-4)


def test_an_empty_graph():
    assert pagerank(0, np.empty(0, np.int32), np.empty(0, np.int32)).size == 0
