"""A small network that says which lines are main text. `python -m benchmarks.main_text` trains it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from veracity.scoring.parsing.furniture import COMMENT, FURNITURE, HINTS, PANEL
from veracity.scoring.parsing.layout import Layout
from veracity.scoring.parsing.prose import LEAD_LINE, PROSE_LINE, Prose

Floats = NDArray[np.float32]

WEIGHTS = Path(__file__).with_name("line_model.npz")

_FLAG_COLUMNS = [flag.bit_length() - 1 for flag in (FURNITURE, COMMENT, PANEL, *HINTS.values())]
_REGION = 0.15
"""The least part of the page's text that an element must hold to count as a region."""


@dataclass(frozen=True)
class LineModel:
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def chances(self, features: Floats) -> Floats:
        scores = np.maximum(features @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias
        return np.asarray(0.5 + 0.5 * np.tanh(scores / 2), np.float32)

    def choose(self, layout: Layout, prose: Prose) -> list[bool]:
        """The likeliest lines, as many as make the expected F1 highest."""
        features, sizes = line_features(layout, prose)
        chances = self.chances(features)
        order = np.argsort(-chances)
        right = (sizes * chances)[order].cumsum()
        least = chances[order[np.argmax(right / (sizes[order].cumsum() + right[-1]))]]
        chosen: list[bool] = (chances >= least).tolist()
        return chosen


@cache
def shipped_model() -> LineModel:
    with np.load(WEIGHTS) as arrays:
        return LineModel(**arrays)


def line_features(layout: Layout, prose: Prose) -> tuple[Floats, Floats]:
    """A row for each line, and the lines' lengths. No feature reads the words, so any language is treated alike."""
    lines, count = layout.lines, len(layout.lines)
    numbers = np.arange(count)
    size = np.fromiter(map(len, lines), np.float32, count)
    linked = np.minimum(np.array(layout.linked, np.float32), size)
    unlinked = size - linked
    in_prose = unlinked * (unlinked >= PROSE_LINE)
    ends = np.array([line[-1] in '.!?"”。' for line in lines])
    priced = np.array(["$" in line or "€" in line or "£" in line for line in lines])
    firsts = _firsts(lines)
    repeated = firsts != numbers
    sums = np.array([size, in_prose, linked, ends * size, np.ones(count), priced, repeated], np.float32)
    before = np.zeros((len(sums), count + 1), np.float32)
    sums.cumsum(1, out=before[:, 1:])
    whole = before[:2, -1:] + PROSE_LINE
    headline = layout.headlines[0] if layout.headlines else 0

    kin = _firsts(layout.places)
    of_kin = np.array([np.bincount(kin, row) for row in sums], np.float32)[:, kin]
    starts, stops = _regions(layout, before[0].tolist())
    flags = np.array([place[0] | place[1] << 32 for place in layout.places], "<u8")
    bits = np.unpackbits(flags.view(np.uint8), bitorder="little").reshape(count, 2, 32)[:, :, _FLAG_COLUMNS]
    around = bits[:, 0].T.astype(np.float32)
    counts = [size, unlinked, np.bincount(firsts)[firsts] - 1, abs(numbers - headline)]
    facts = [
        *(linked / size, ends, priced, repeated, unlinked >= PROSE_LINE, unlinked >= LEAD_LINE, prose.kept),
        *(numbers < prose.start, numbers >= prose.end, numbers < headline, numbers == headline),
        (starts <= headline) & (headline < stops),
    ]
    rows = [
        np.log1p(np.array(counts, np.float32)),
        np.array(facts, np.float32),
        before[:2, 1:] / whole,
        *_summary(of_kin, whole),
        *_summary(before[:, stops] - before[:, starts], whole),
        bits[:, 1].T,
        around,
        # Being in `main` says most where much of the page is not.
        around[:5] - (around[:5] @ size / whole[0])[:, None],
    ]
    return np.concatenate(rows, dtype=np.float32).T, size


def _firsts(values: Sequence[Hashable]) -> NDArray[np.intp]:
    """For each value, where it first occurs."""
    seen: dict[Hashable, int] = {}
    return np.fromiter(map(seen.setdefault, values, range(len(values))), np.intp, len(values))


def _regions(layout: Layout, before: list[float]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The range of the smallest region around each line."""
    count = len(layout.lines)
    starts, stops = np.zeros(count, np.intp), np.full(count, count)
    least = _REGION * before[-1]
    for start, stop in reversed(dict.fromkeys(layout.spans)):
        if before[stop] - before[start] >= least:
            starts[start:stop], stops[start:stop] = start, stop
    return starts, stops


def _summary(sums: Floats, whole: Floats) -> list[Floats]:
    """What a group of lines is like, and what part of the page it is."""
    size, count = sums[0], sums[4]
    return [sums[1:4] / size, sums[5:] / count, sums[:2] / whole, np.log1p([size / count, count])]
