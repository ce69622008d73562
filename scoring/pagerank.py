"""PageRank by power iteration."""

import numpy as np
from numpy.typing import NDArray

DAMPING = 0.85
_TOLERANCE = 1e-6
_MAX_ROUNDS = 100


def pagerank(nodes: int, sources: NDArray[np.int32], targets: NDArray[np.int32]) -> NDArray[np.float64]:
    """Each node's rank, scaled so that the mean is 1. A node without links shares its rank among all."""
    rank = np.ones(nodes)
    out_degree = np.bincount(sources, minlength=nodes)
    for _ in range(_MAX_ROUNDS if nodes else 0):
        passed = DAMPING * np.bincount(targets, (rank / np.maximum(out_degree, 1))[sources], nodes)
        previous, rank = rank, passed + (nodes - passed.sum()) / nodes
        if np.abs(rank - previous).mean() < _TOLERANCE:
            break
    return rank
