"""What a caller asks of a file of rows, and what each format gives."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from veracity.corpus.errors import VeracityError
from veracity.corpus.media import MAX_DOCUMENT_BYTES

LONGEST_ROW = 2 * MAX_DOCUMENT_BYTES
TOO_LONG = f"over the limit of {LONGEST_ROW:,} characters"
NOT_UTF8 = "not UTF-8; save the file as UTF-8"

_FENCE = re.compile(r"```[\w-]*")
"""The line that Markdown puts before and after a block of code."""
_HEADER_WITHIN_ROWS = 50

NumberedCells = tuple[int, Sequence[str]]


class Record(NamedTuple):
    """One row, with its columns' own names and types."""

    number: int
    cells: Mapping[str, Any]
    problem: str = ""
    """Why it could not be read."""
    unit: str = "line"

    def text(self, column: str) -> str:
        """A cell as trimmed text, however its header is spelt."""
        return next((cell_text(cell).strip() for name, cell in self.cells.items() if fold(name) == column), "")


class Block(NamedTuple):
    """Many rows under one header. A column, and `numbers`, is a list or an Arrow array."""

    header: Sequence[str]
    columns: Mapping[int, Any]
    numbers: Any
    problems: Mapping[int, str]
    unit: str = "line"


@dataclass(frozen=True)
class Request:
    """The columns that a caller needs of the file `name`. If none is required, one of the optional ones is."""

    name: str
    required: Sequence[str]
    optional: Sequence[str] = ()
    names: Mapping[str, str] = field(default_factory=dict)
    """The headers that the user gave for some of them."""
    others: bool = False
    """Whether the other columns are read too."""

    @cached_property
    def titles(self) -> dict[str, str]:
        """The header that each column has in the file. A header that a flag names serves no other column."""
        named = {column: fold(title) for column, title in self.names.items()}
        wanted = (*self.required, *self.optional)
        return {c: named.get(c, fold(c)) for c in wanted if c in named or fold(c) not in named.values()}

    def best_header(self, readings: Sequence[Iterable[NumberedCells]]) -> tuple[int, NumberedCells]:
        """Among the readings of a file (its sheets, or its separators), the row that names most of the columns."""
        rows = ((index, row) for index, rows in enumerate(readings) for row in islice(rows, _HEADER_WITHIN_ROWS))

        def merit(found: tuple[int, NumberedCells]) -> tuple[int, ...]:
            line, cells = found[1]
            return any(cells), len(set(self.titles.values()).intersection(map(fold, cells))), -line, len(cells)

        return max(rows, key=merit, default=(0, (1, ())))

    def positions(self, header: Sequence[str]) -> dict[str, int]:
        folded = [fold(cell) for cell in header]
        found = {column: folded.index(title) for column, title in self.titles.items() if title in folded}
        needed = (*self.required, *(column for column in self.optional if column in self.names))
        if missing := [column for column in needed or (() if found else self.optional) if column not in found]:
            wanted = " or ".join(repr(self.names.get(column, column)) for column in missing)
            raise VeracityError(f"{self.name} has no column {wanted}; its columns are: {', '.join(header)[:200]}")
        for position in found.values():
            if folded.count(folded[position]) > 1:
                raise VeracityError(f"{self.name} has two columns named {header[position]!r}")
        return found

    def error(self, number: int, problem: str, unit: str = "line") -> VeracityError:
        return VeracityError(f"{self.name}, {unit} {number}: {problem}")


@lru_cache(1024)
def fold(title: object) -> str:
    return " ".join(str(title).replace("_", " ").casefold().split())


def is_filler(cells: Sequence[str], header: Sequence[str]) -> bool:
    """An empty row, a fence, or the header again, as where files were joined."""
    written = "".join(cells).strip()
    return not written or bool(_FENCE.fullmatch(written)) or [cell.strip() for cell in cells] == list(header)


def cell_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return "" if cell != cell else str(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, list | tuple):
        return "; ".join(map(cell_text, cell))
    if isinstance(cell, datetime) and cell.timetz() == time():
        return cell.date().isoformat()
    return "" if cell is None else str(cell)
