"""Near-duplicate pages, by MinHash and locality-sensitive hashing."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from veracity.scoring.parsing import ParsedPage

SHINGLE_WORDS = 4
SLOTS = 64
"""Each is 16 bits, so a fingerprint is 128 bytes."""
SIMILARITY = 0.7
"""The least estimated share of word runs that two duplicates have in common."""
LEAST_WORDS = 20
"""Shorter texts, such as error pages, match by chance, so they get an empty fingerprint."""

_SLOT_SHIFT = np.uint64(58)
_SLOT_STARTS = np.arange(SLOTS, dtype=np.uint64) << _SLOT_SHIFT
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_COMPARED_AT_ONCE = 100_000


def fingerprint(page: ParsedPage) -> bytes:
    """One-permutation MinHash: the hash range is cut into slots, and each keeps the first shingle from its start."""
    words = _word_hashes(page)
    count = len(words) - SHINGLE_WORDS + 1
    if len(words) < LEAST_WORDS:
        return b""
    shingles = words[:count] * _MIXER
    for offset in range(1, SHINGLE_WORDS):
        shingles += words[offset : offset + count]
        shingles *= _MIXER
    shingles.sort()
    least = shingles.take(shingles.searchsorted(_SLOT_STARTS), mode="wrap")
    return (least >> np.uint64(24)).astype("<u2").tobytes()


def _word_hashes(page: ParsedPage) -> NDArray[np.uint64]:
    """Tokens see only the Latin alphabet, so a text in another script is compared by its pairs of characters."""
    tokens = page.tokens
    if len(tokens) * 12 >= len(page.text):
        return tokens.hashes.astype(np.uint64)
    characters = tokens.codes.astype(np.uint64)
    return characters[:-1] << np.uint64(21) | characters[1:]


def duplicate_groups(fingerprints: Sequence[bytes]) -> NDArray[np.intp]:
    """For each page, the position of the first page of its group. A page with no duplicate gets its own position."""
    groups = np.arange(len(fingerprints))
    known = np.flatnonzero(np.fromiter(map(len, fingerprints), np.intp, len(fingerprints)))
    slots = np.frombuffer(b"".join(fingerprints), "<u2").reshape(len(known), SLOTS)
    roots = np.arange(len(known))
    # Four slots make one band, which is read as one number.
    for band in slots.view("<u8").T if len(known) else ():
        order = np.argsort(band, kind="stable")
        keys = band[order]
        repeats = np.flatnonzero(keys[1:] == keys[:-1]) + 1
        # Comparing with the bucket's first page and the one before keeps a crowded bucket linear.
        for others in (keys.searchsorted(keys[repeats]), repeats - 1):
            for start in range(0, len(repeats), _COMPARED_AT_ONCE):
                part = slice(start, start + _COMPARED_AT_ONCE)
                roots = _join_alike(roots, slots, order[repeats[part]], order[others[part]])
    groups[known] = known[roots]
    return groups


def _join_alike(
    roots: NDArray[np.intp], slots: NDArray[np.uint16], left: NDArray[np.intp], right: NDArray[np.intp]
) -> NDArray[np.intp]:
    apart = roots[left] != roots[right]
    left, right = left[apart], right[apart]
    alike = (slots[left] == slots[right]).sum(axis=1) >= SIMILARITY * SLOTS
    left, right = left[alike], right[alike]
    while not np.array_equal(ours := roots[left], theirs := roots[right]):
        np.minimum.at(roots, np.maximum(ours, theirs), np.minimum(ours, theirs))
        while not np.array_equal(higher := roots[roots], roots):
            roots = higher
    return roots
