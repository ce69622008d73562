"""A small network that says which lines are main text. `python -m benchmarks.main_text` trains it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from veracity.scoring.parsing.furniture import COMMENT, FURNITURE, HINTS, PANEL
from veracity.scoring.parsing.layout import Layout, Place
from veracity.scoring.parsing.prose import LEAD_LINE, PROSE_LINE, Prose

Floats = NDArray[np.float32]

WEIGHTS = Path(__file__).with_name("line_model.npz")

_FLAG_ROWS = np.array(
    [half + flag.bit_length() - 1 for half in (0, 32) for flag in (FURNITURE, COMMENT, PANEL, *HINTS.values())]
)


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
        order = (-chances).argsort()
        right = (sizes * chances)[order].cumsum()
        least = chances[order[(right / (sizes[order].cumsum() + right[-1])).argmax()]]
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
    linked = np.minimum(np.fromiter(layout.linked, np.float32, count), size)
    unlinked = size - linked
    is_prose = unlinked >= PROSE_LINE
    ends = np.frombuffer(bytes([line[-1] in '.!?"”。' for line in lines]), np.bool_)
    priced = np.frombuffer(bytes(["$" in line or "€" in line or "£" in line for line in lines]), np.bool_)
    firsts = _firsts(lines)
    repeated = firsts != numbers
    sums = np.array([size, unlinked * is_prose, linked, ends * size, priced, repeated], np.float32)
    so_far = sums[:2].cumsum(1)
    whole = so_far[:, -1:] + PROSE_LINE
    from_headline = numbers - (layout.headlines[0] if layout.headlines else 0)
    counts = [size, unlinked, np.bincount(firsts)[firsts] - 1, abs(from_headline)]
    facts = [ends, priced, repeated, is_prose, unlinked >= LEAD_LINE, np.frombuffer(bytes(prose.kept), np.bool_)]
    facts += [numbers < prose.start, numbers >= prose.end, from_headline < 0, from_headline == 0]
    rows: list[ArrayLike] = [
        np.log1p(np.array(counts, np.float32)),
        facts,
        [linked / size],
        so_far / whole,
        _kin_features(layout.places, sums, whole),
    ]
    return np.concatenate(rows, dtype=np.float32).T, size


def _kin_features(places: list[Place], sums: Floats, whole: Floats) -> Floats:
    """For each line, its place, and what all the lines in such a place are like: a listing's prices, for example."""
    kinds = {place: number for number, place in enumerate(dict.fromkeys(places))}
    kind = np.fromiter(map(kinds.__getitem__, places), np.intp, len(places))
    count = np.bincount(kind)
    totals = np.array([np.bincount(kind, row) for row in sums], np.float32)
    size = totals[0]
    flags = np.array([around | own << 32 for around, own, _ in kinds], "<u8")
    bits = np.unpackbits(flags.view(np.uint8), bitorder="little").reshape(-1, 64).T[_FLAG_ROWS]
    # Being in `main` says most where much of the page is not.
    unusual = bits[:5] - (bits[:5] @ size / whole[0])[:, None]
    rows = [totals[1:4] / size, totals[4:] / count, totals[:2] / whole, np.log1p([size / count, count]), bits, unusual]
    features: Floats = np.concatenate(rows, dtype=np.float32).take(kind, 1)
    return features


def _firsts(values: Sequence[str]) -> NDArray[np.intp]:
    """For each value, where it first occurs."""
    seen: dict[str, int] = {}
    return np.fromiter(map(seen.setdefault, values, range(len(values))), np.intp, len(values))
