"""Columns that a file stores row by row. Any other order is kept, since it is nearly always the author's."""

import re
from collections import Counter
from itertools import groupby, pairwise
from statistics import median

from veracity.scoring.parsing.pdf.pieces import Piece, lines_of

_LEAST_ROWS = 3
_MOST_COLUMNS = 5
_LEAST_WORDS = 3
_RUNNING_ON = 0.4
"""The least part of a column's lines that carry on a sentence. A table's cells do not."""
_SLACK = 2.0
"""Points."""
_SENTENCE_END = re.compile(r"[^\W\d_]{2}[.!?](?:\s|$)")


def in_reading_order(pieces: list[Piece]) -> list[Piece]:
    edges = Counter(
        round(piece.left / _SLACK) * _SLACK
        for before, piece in pairwise(pieces)
        if before.right < piece.left and abs(before.bottom - piece.bottom) < 2 * piece.height
    )
    # From the right, so that a row's last column is set apart while the others still count as one.
    for edge in sorted((edge for edge, rows in edges.most_common(_MOST_COLUMNS) if rows >= _LEAST_ROWS), reverse=True):
        pieces = _parted_at(edge - _SLACK, pieces)
    return pieces


def _parted_at(gutter: float, pieces: list[Piece]) -> list[Piece]:
    ordered = []
    for _, group in groupby(pieces, lambda piece: piece.left < gutter < piece.right):
        run = list(group)
        turns = [place for place, (a, b) in enumerate(pairwise(run), 1) if a.left < gutter <= b.left]
        if len(turns) >= _LEAST_ROWS:
            end = _end_of_columns(run, turns[-1], gutter)
            left = [piece for piece in run[:end] if piece.left < gutter]
            right = [piece for piece in run[:end] if piece.left >= gutter]
            if _is_prose(lines_of(left)) and _is_prose(lines_of(right)):
                run = left + right + run[end:]
        ordered += run
    return ordered


def _end_of_columns(run: list[Piece], last_turn: int, gutter: float) -> int:
    """The left column may be the longer, but what follows a space below both belongs to neither."""
    for place in range(last_turn + 1, len(run)):
        if run[place].left < gutter and run[place - 1].bottom - run[place].bottom > 2.5 * run[place].height:
            return place
    return len(run)


def _is_prose(lines: list[Piece]) -> bool:
    running_on = sum(a.text[-1] not in ".!?:" and b.text[0].islower() for a, b in pairwise(lines))
    return (
        running_on >= _RUNNING_ON * (len(lines) - 1)
        and median(len(line.text.split()) for line in lines) >= _LEAST_WORDS
        and any(_SENTENCE_END.search(line.text) for line in lines)
    )
