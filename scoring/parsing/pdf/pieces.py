"""The text of a PDF page with its places."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from veracity.scoring.parsing.characters import superscript

Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""

_WORD = re.compile(r"[^\s\0\x02\ufffe]+[\x02\ufffe]?")
_HYPHENS = str.maketrans("\x02\ufffe\u2010", "---")
"""PDFium has two marks for a hyphen at the end of a line."""
_INNER_DIGIT = re.compile(r".\d")

# In heights of a line.
_GAP = 0.7
_SAME_ROW = 0.6
_RISE = 0.2


@dataclass(slots=True)
class Piece:
    """Words that follow each other on one row."""

    text: str
    left: float
    bottom: float
    right: float
    height: float
    has_gaps: bool = False

    def is_continued_by(self, other: "Piece") -> bool:
        height = max(self.height, other.height)
        return abs(other.bottom - self.bottom) <= _SAME_ROW * height and other.left >= self.left


def read_pieces(text_page: Any, most_characters: int) -> list[Piece]:
    """In the order in which the file stores them."""
    text = text_page.get_text_range()
    box_at = _boxes(text_page, text)
    pieces: list[Piece] = []
    for word in _WORD.finditer(text, 0, most_characters):
        start, end = word.span()
        left, bottom, _, top = box_at(start)
        piece = Piece(word[0].translate(_HYPHENS), left, bottom, box_at(end - 1)[2], top - bottom)
        if _INNER_DIGIT.search(piece.text):
            piece.text = _with_raised_digits(piece, [box_at(place) for place in range(start, end)])
        last = pieces[-1] if pieces else None
        if last is None or not last.is_continued_by(piece) or piece.left - last.right > _GAP * last.height:
            pieces.append(piece)
            continue
        if piece.text[0].isdigit() and _is_raised(box_at(start), last):
            last.text += superscript(last.text, piece.text, "")
        else:
            last.text += f" {piece.text}"
        last.right = max(last.right, piece.right)
    return pieces


def lines_of(pieces: Iterable[Piece]) -> list[Piece]:
    """Joins the pieces of one row, such as a table's cells."""
    lines: list[Piece] = []
    for piece in pieces:
        if lines and lines[-1].is_continued_by(piece):
            lines[-1].text += f" {piece.text}"
            lines[-1].right = piece.right
            lines[-1].has_gaps = True
        else:
            lines.append(replace(piece))
    return lines


def _boxes(text_page: Any, text: str) -> Callable[[int], Box]:
    """The box of the character at each offset. The text leaves out some of the page's characters."""
    from pypdfium2 import raw

    box, handle = raw.FS_RECTF(), text_page.raw
    is_aligned = len(text) == text_page.count_chars()
    # PDFium counts in UTF-16.
    wide = [match.start() for match in re.finditer("[\U00010000-\U0010ffff]", text)]

    def box_at(offset: int) -> Box:
        if not is_aligned:
            offset = raw.FPDFText_GetCharIndexFromTextIndex(handle, offset + bisect_left(wide, offset))
        raw.FPDFText_GetLooseCharBox(handle, offset, box)
        return box.left, box.bottom, box.right, box.top

    return box_at


def _is_raised(box: Box, piece: Piece) -> bool:
    return box[1] - piece.bottom > _RISE * piece.height and box[3] - box[1] < (1 - _RISE / 2) * piece.height


def _with_raised_digits(word: Piece, boxes: list[Box]) -> str:
    raised = [place for place, box in enumerate(boxes) if _is_raised(box, word)]
    if not raised:
        return word.text
    before, after = word.text[: raised[0]], word.text[raised[-1] + 1 :]
    return before + superscript(before, word.text[raised[0] : raised[-1] + 1], after) + after
