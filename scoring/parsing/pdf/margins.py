"""Running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from veracity.scoring.parsing.pdf.pieces import Piece

_ROWS = 3
"""How many rows at the top and at the foot of a page can be margin."""
_APART = 2
"""Heights of a line."""
_MOST_PAGES = 0.4
"""Odd and even pages can each have a header of their own."""
_NUMBER = re.compile(r"\d{1,4}")
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:page |p\. ?)?(?:(\d{1,4})|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-–— ]*", re.IGNORECASE)

Row = list[Piece]


def split_margins(pages: Sequence[list[Piece]]) -> tuple[list[list[Piece]], list[str]]:
    """Each page without its margins, and the distinct texts that stood in them."""
    rows = list(map(_rows, pages))
    repeats = _Repeats(rows)
    running = [repeats.running_rows(page, number) for number, page in enumerate(rows)]
    # A header that occurs once, as for a short chapter, stands where the others do.
    places = {_place(row) for found in running for row in found}
    bodies = []
    margins: list[Row] = []
    for pieces, page, found in zip(pages, rows, running, strict=True):
        ends = [(page[0], page[1]), (page[-1], page[-2])] if len(page) > 1 else []
        found += [row for row, inner in ends if _place(row) in places and _is_apart(row, inner)]
        dropped = {id(piece) for row in found for piece in row}
        # Pages that are alike all through, such as copies of one form, have no margin.
        body = [piece for piece in pieces if id(piece) not in dropped]
        bodies.append(body or pieces)
        margins += found if body else []
    return bodies, list(dict.fromkeys(map(_text, margins)))


class _Repeats:
    def __init__(self, pages: Sequence[list[Row]]) -> None:
        self._pages = len(pages)
        self._seen = defaultdict(list)
        for number, page in enumerate(pages):
            for row in page[:_ROWS] + page[_ROWS:][-_ROWS:]:
                for key in _keys(row, number):
                    self._seen[key].append((number, row[0]))

    def running_rows(self, page: list[Row], number: int) -> list[Row]:
        found = []
        for side in (page, page[::-1]):
            for row, inner in pairwise(side[: _ROWS + 1]):
                if not self._is_running(row, _is_apart(row, inner), number):
                    break
                found.append(row)
        return found

    def _is_running(self, row: Row, is_apart: bool, number: int) -> bool:
        if (match := _PAGE_NUMBER.fullmatch(_text(row))) and (
            match[0][0] in "pP" or (is_apart and int(match[1] or 0) <= self._pages + 1)
        ):
            return True
        pages = {page for key in _keys(row, number) for page, other in self._seen[key] if _is_level(row[0], other)}
        return len(pages) > 1 and (is_apart or len(pages) >= _MOST_PAGES * self._pages)


def _is_apart(row: Row, inner: Row) -> bool:
    return abs(row[0].bottom - inner[0].bottom) > _APART * row[0].height


def _is_level(one: Piece, other: Piece) -> bool:
    """A title is often repeated as the header, but in smaller type."""
    return abs(one.bottom - other.bottom) <= _APART * one.height and abs(one.height - other.height) < one.height / 5


def _place(row: Row) -> tuple[int, int]:
    return round(row[0].bottom), round(row[0].height)


def _rows(pieces: list[Piece]) -> list[Row]:
    rows: list[Row] = []
    for piece in sorted(pieces, key=lambda piece: -piece.bottom):
        if rows and rows[-1][0].bottom - piece.bottom < piece.height / 2:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return rows


def _text(row: Row) -> str:
    return " ".join(piece.text for piece in sorted(row, key=lambda piece: piece.left))


def _keys(row: Row, page: int) -> list[tuple[int | None, str]]:
    """What a row shares with its repeats: its words in any order, where one number may rise with the page's."""
    text = _text(row)[:300]
    variants: list[tuple[int | None, str]] = [(None, text)]
    variants += [(int(n[0]) - page, text[: n.start()] + text[n.end() :]) for n in _NUMBER.finditer(text)]
    return [(offset, " ".join(sorted(rest.split()))) for offset, rest in variants]
