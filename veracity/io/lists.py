"""Reads a list, such as of URLs or statements: one a line, or a table's column."""

import re
from collections.abc import Callable, Iterable
from io import BufferedReader, BytesIO
from pathlib import Path

from veracity.corpus.errors import VeracityError
from veracity.corpus.urls import typed_url
from veracity.io.rows.formats import JSON_START, PARQUET_MARK, SUFFIXES, WORKBOOK_MARKS
from veracity.io.rows.records import NOT_UTF8, Request
from veracity.io.rows.tables import MAX_BYTES, table_of
from veracity.io.streams import UNDECODED, as_text, name_of, open_input, suffix_of

_HEADER_WITHIN_LINES = 10
_QUOTED = re.compile(r'"[^"]*"')

Items = list[tuple[int, str]]


def read_list(path: Path, column: str, parse: Callable[[str], str]) -> list[str]:
    """Every item, through `parse`. An error names its line."""
    items, _ = _items(path, column, suffix_of(path) in SUFFIXES)
    return _parsed(path, items, parse)


def read_seeds(path: Path) -> list[str]:
    """A plain list may have comments, and may be a one-column CSV file without a header."""
    items, is_table = _items(path, "url", False)
    if not is_table:
        items = [(number, cell) for number, line in items if (cell := line.rstrip(",;")) and cell[0] != "#"]
        bare = [_QUOTED.sub("", line) for _, line in items]
        # An address may hold a comma or a semicolon, but a CSV file with one on every line has a second column.
        marks = ",;" if bare and suffix_of(path) == ".csv" else ""
        if any("\t" in line for line in bare) or any(all(mark in line for line in bare) for mark in marks):
            raise VeracityError(f"{name_of(path)} has several columns, so it needs a header row with `url` in it")
    return _parsed(path, items, lambda cell: typed_url(cell.strip('"')))


def _items(path: Path, column: str, is_table: bool) -> tuple[Items, bool]:
    request = Request(name_of(path), [column])
    with open_input(path, MAX_BYTES) as stream:
        data = stream.read()
    if not is_table and not data.startswith((PARQUET_MARK, *WORKBOOK_MARKS)):
        with as_text(BufferedReader(BytesIO(data))) as text:
            lines = [(number, line.strip()) for number, line in enumerate(text, 1) if line.strip()]
        top = [line for _, line in lines if not line.startswith("#")][:_HEADER_WITHIN_LINES]
        header = re.compile(rf'(?!.*://)(.*[,;\t|])?[ "]*{column}[ "]*([,;\t|]|$)', re.IGNORECASE)
        if not (top and JSON_START.match(top[0])) and not any(map(header.match, top)):
            if bad := [number for number, line in lines if UNDECODED.search(line)]:
                raise request.error(bad[0], NOT_UTF8)
            return lines, False
    table = table_of(BufferedReader(BytesIO(data)), request)
    return list(zip(table.lines, table.columns[column], strict=True)), True


def _parsed(path: Path, items: Iterable[tuple[int, str]], parse: Callable[[str], str]) -> list[str]:
    parsed = []
    for number, item in items:
        try:
            parsed.append(parse(item))
        except VeracityError as error:
            raise VeracityError(f"{name_of(path)}, line {number}: {error}") from None
    return parsed
