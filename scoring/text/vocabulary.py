"""Looking up and counting many word hashes at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class Vocabulary:
    """Starts from a table of the hashes' top bits, which is several times faster than a binary search."""

    def __init__(self, hashes: NDArray[np.uint32]) -> None:
        """`hashes` are distinct and in rising order."""
        bits = min(24, len(hashes).bit_length() + 3)
        self._shift = np.uint32(32 - bits)
        sizes = np.bincount(hashes >> self._shift, minlength=1 << bits)
        self._firsts = (sizes.cumsum() - sizes).astype(np.int32)
        self._steps = int(sizes.max()) - 1
        self._hashes = np.append(hashes, np.uint32(0xFFFFFFFF))
        self._size = len(hashes)

    def find(self, hashes: NDArray[np.uint32]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The positions in `hashes` of the known words, and each one's position in the vocabulary."""
        rows = self._firsts.take(hashes >> self._shift).astype(np.intp)
        for _ in range(self._steps):
            rows += self._hashes.take(rows) < hashes
        known = ((self._hashes.take(rows) == hashes) & (rows < self._size)).nonzero()[0]
        return known, rows.take(known)


def run_edges(values: NDArray[Any]) -> NDArray[np.intp]:
    """Where each run of equal values starts, and then where the last one ends."""
    is_edge = np.empty(len(values) + 1, np.bool_)
    is_edge[0] = is_edge[-1] = True
    np.not_equal(values[1:], values[:-1], out=is_edge[1:-1])
    return is_edge.nonzero()[0]
