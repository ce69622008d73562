"""The one reader of users' tables: CSV, TSV, JSON Lines, Excel and Parquet, plain or gzipped. Every cell is text."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from functools import cached_property, reduce
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson
from isal import igzip, isal_zlib

from veracity.corpus.errors import VeracityError, describe

if TYPE_CHECKING:
    import pyarrow as pa

MAX_BYTES = 4 << 30
"""The most that a gzipped table may unpack to."""

_SEPARATORS = ",\t;|"
_HEADER_WITHIN_ROWS = 50
_HEADER_WITHIN_BYTES = 1 << 18
_BATCH = 100_000
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)")
_JSON = re.compile(rb'\s*(\[\s*)?\{\s*"')

_NumberedRow = tuple[int, Sequence[str]]


@dataclass(frozen=True)
class Table:
    """The wanted columns, with cells trimmed and empty rows left out. An absent optional column has no entry."""

    name: str
    header: Sequence[str]
    """All the columns of the file, wanted or not."""
    arrays: Mapping[str, "pa.ChunkedArray"]
    """The columns in Arrow's form, for tables too long to hold as Python strings."""
    line_array: "pa.ChunkedArray"

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        return {name: array.to_pylist() for name, array in self.arrays.items()}

    @cached_property
    def lines(self) -> list[int]:
        """The line of the file (or row of the sheet) where each row starts, from 1."""
        return list(self.line_array.to_pylist())

    def __len__(self) -> int:
        return len(self.line_array)


@dataclass(frozen=True)
class _Request:
    """The columns that a caller wants from one table."""

    name: str
    required: Sequence[str]
    optional: Sequence[str]
    names: Mapping[str, str]

    @cached_property
    def titles(self) -> dict[str, str]:
        """The header that each column has in the file. A header that a flag names serves no other column."""
        named = {column: _fold(title) for column, title in self.names.items()}
        wanted = (*self.required, *self.optional)
        return {c: named.get(c, _fold(c)) for c in wanted if c in named or _fold(c) not in named.values()}

    def matches(self, header: Sequence[str]) -> int:
        return len(set(self.titles.values()).intersection(map(_fold, header)))

    def positions(self, header: Sequence[str]) -> dict[str, int]:
        folded = [_fold(cell) for cell in header]
        found = {column: folded.index(title) for column, title in self.titles.items() if title in folded}
        needed = (*self.required, *(column for column in self.optional if column in self.names))
        if missing := [column for column in needed or (() if found else self.optional) if column not in found]:
            wanted = " or ".join(repr(self.names.get(column, column)) for column in missing)
            raise VeracityError(f"{self.name} has no column {wanted}; its columns are: {', '.join(header)[:200]}")
        for position in found.values():
            if folded.count(folded[position]) > 1:
                raise VeracityError(f"{self.name} has two columns named {header[position]!r}")
        return found

    def error(self, line: int, problem: str) -> VeracityError:
        return VeracityError(f"{self.name}, line {line}: {problem}")


def read_table(
    path: str | Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    names: Mapping[str, str] | None = None,
) -> Table:
    """Read the wanted columns of a file, or of standard input if `path` is "-". The content tells the format.

    `names` maps a wanted column to the header that the user gave for it. Headers match in any letter case.
    """
    piped = str(path) == "-"
    request = _Request("standard input" if piped else str(path), required, optional, names or {})
    data = _unzipped(sys.stdin.buffer.read() if piped else Path(path).expanduser().read_bytes(), request)
    if data.startswith(b"PAR1"):
        return _read_parquet(data, request)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _read_workbook(data, request)
    data = _utf8(data, request)
    if not data or data.isspace():
        raise VeracityError(f"{request.name} is empty")
    if _JSON.match(data):
        return _from_objects(_json_objects(data, request), request)
    return _read_delimited(data, request)


def table_from(
    rows: Any, required: Sequence[str], optional: Sequence[str] = (), names: Mapping[str, str] | None = None
) -> Table:
    """The same for data in memory: a data frame, mappings, or tuples in the order of the required columns."""
    request = _Request("the table", required, optional, names or {})
    if hasattr(rows, "columns"):
        keys = list(getattr(rows, "column_names", rows.columns))
        header = list(map(str, keys))
        return _from_columns({c: rows[keys[i]] for c, i in request.positions(header).items()}, header, request)
    objects = (row if isinstance(row, Mapping) else dict(zip(required, row, strict=False)) for row in rows)
    return _from_objects(enumerate(objects, 1), request)


def _fold(title: str) -> str:
    return " ".join(title.replace("_", " ").casefold().split())


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return "" if cell != cell else str(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, list | tuple):
        return "; ".join(map(_text, cell))
    if isinstance(cell, datetime) and cell.timetz() == time():
        return cell.date().isoformat()
    return "" if cell is None else str(cell)


def _unzipped(data: bytes, request: _Request) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        with igzip.open(io.BytesIO(data)) as file:  # type: ignore[no-untyped-call]
            # Seeking measures it and keeps nothing, so a bomb costs no memory.
            if file.seek(MAX_BYTES + 1) > MAX_BYTES:
                raise VeracityError(f"{request.name} unpacks to more than {MAX_BYTES >> 30} GB")
        return bytes(igzip.decompress(data))  # type: ignore[no-untyped-call]
    except (OSError, EOFError, isal_zlib.error) as error:  # type: ignore[misc]
        raise VeracityError(f"{request.name} is a damaged gzip file: {error}") from error


def _utf8(data: bytes, request: _Request) -> bytes:
    if data.isascii():
        return data
    from w3lib.encoding import read_bom

    encoding, mark = read_bom(data)
    try:
        return data[len(mark or b"") :].decode(encoding or "utf-8").encode()
    except UnicodeDecodeError as error:
        raise request.error(data.count(b"\n", 0, error.start) + 1, "not UTF-8; save the file as UTF-8") from error


def _finish(
    request: _Request, header: Sequence[str], arrays: Mapping[str, "pa.ChunkedArray"], lines: "pa.ChunkedArray"
) -> Table:
    import pyarrow.compute as pc

    arrays = {column: pc.utf8_trim_whitespace(array) for column, array in arrays.items()}
    filled = reduce(pc.or_, (pc.cast(pc.binary_length(array), "bool") for array in arrays.values()))
    if not pc.all(filled, min_count=0).as_py():
        arrays, lines = {column: array.filter(filled) for column, array in arrays.items()}, lines.filter(filled)
    return Table(request.name, header, arrays, lines)


def _counting(first: int, count: int) -> "pa.ChunkedArray":
    import pyarrow as pa

    return pa.chunked_array([pa.arange(first, first + count)])


def _from_rows(rows: Iterator[_NumberedRow], columns: Sequence[str], header: Sequence[str], request: _Request) -> Table:
    import pyarrow as pa

    lines, chunks = [], [list[Any]() for _ in columns]
    while batch := list(islice(rows, _BATCH)):
        lines.append(pa.array([line for line, _ in batch], pa.int64()))
        for position, chunk in enumerate(chunks):
            chunk.append(pa.array([cells[position] for _, cells in batch], pa.string()))
    arrays = {column: pa.chunked_array(chunk, pa.string()) for column, chunk in zip(columns, chunks, strict=True)}
    return _finish(request, header, arrays, pa.chunked_array(lines, pa.int64()))


def _from_columns(columns: Mapping[str, Any], header: Sequence[str], request: _Request) -> Table:
    import pyarrow as pa

    def as_text(column: Any) -> "pa.ChunkedArray":
        try:
            array = pa.chunked_array(column)
        except (pa.ArrowException, TypeError):  # a data frame's column of mixed types
            return pa.chunked_array([[_text(cell) for cell in column]], pa.string())
        if pa.types.is_nested(array.type) or pa.types.is_temporal(array.type) or pa.types.is_floating(array.type):
            return pa.chunked_array([[_text(cell) for cell in array.to_pylist()]], pa.string())
        return array.cast(pa.string()).fill_null("")

    arrays = {name: as_text(column) for name, column in columns.items()}
    return _finish(request, header, arrays, _counting(1, len(next(iter(arrays.values())))))


def _read_parquet(data: bytes, request: _Request) -> Table:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(pa.BufferReader(data))
        header = file.schema_arrow.names
        titles = {column: header[position] for column, position in request.positions(header).items()}
        table = file.read(list(set(titles.values())))
        return _from_columns({column: table[title] for column, title in titles.items()}, header, request)
    except (pa.ArrowException, OSError) as error:
        raise VeracityError(f"{request.name} is not readable as Parquet: {describe(error)}") from error


def _read_workbook(data: bytes, request: _Request) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        ]
    except CalamineError as error:
        raise VeracityError(f"{request.name} is not readable as a workbook: {error}") from error
    texts = [[(line, list(map(_text, row))) for line, row in enumerate(sheet, 1)] for sheet in sheets]
    index, (line, header) = _best_header(texts, request)
    return _from_grid(texts[index][line:], header, request)


def _best_header(readings: Sequence[Iterable[_NumberedRow]], request: _Request) -> tuple[int, _NumberedRow]:
    """Among the readings of a file (its sheets, or its separators), the row that names most of the wanted columns."""
    rows = ((index, row) for index, rows in enumerate(readings) for row in islice(rows, _HEADER_WITHIN_ROWS))
    candidates = [(index, row) for index, row in rows if any(row[1])]
    if not candidates:
        raise VeracityError(f"{request.name} is empty")
    return max(candidates, key=lambda found: (request.matches(found[1][1]), -found[1][0], len(found[1][1])))


def _from_grid(rows: Iterable[_NumberedRow], header: Sequence[str], request: _Request) -> Table:
    positions = request.positions(header)
    shortest = max((positions[column] + 1 for column in request.required), default=0)

    def wanted_cells() -> Iterator[_NumberedRow]:
        for line, cells in rows:
            if cells == header or not "".join(cells).strip():
                continue
            if len(cells) < shortest or "".join(cells[len(header) :]).strip():
                raise request.error(line, f"{len(cells)} cells, but the header has {len(header)}")
            yield line, [cells[position] if position < len(cells) else "" for position in positions.values()]

    return _from_rows(wanted_cells(), list(positions), header, request)


def _delimited_rows(data: bytes, separator: str, request: _Request, strict: bool) -> Iterator[_NumberedRow]:
    csv.field_size_limit(2**31 - 1)
    text = io.TextIOWrapper(io.BytesIO(data), "utf-8", "ignore", newline="")
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise request.error(line, f"a quotation mark is unclosed or misplaced ({error})") from error


def _read_delimited(data: bytes, request: _Request) -> Table:
    head = data[:_HEADER_WITHIN_BYTES]
    index, (line, header) = _best_header([_delimited_rows(head, s, request, False) for s in _SEPARATORS], request)
    separator = _SEPARATORS[index]
    if (table := _read_regular(data, separator, line, header, request)) is not None:
        return table
    rows = (row for row in _delimited_rows(data, separator, request, True) if row[0] > line)
    return _from_grid(rows, header, request)


def _read_regular(data: bytes, separator: str, line: int, header: Sequence[str], request: _Request) -> Table | None:
    """The fast way, for a file with one full row on each line. None if the file is not like that."""
    import pyarrow as pa
    from pyarrow import csv as arrow_csv

    positions = {column: str(position) for column, position in request.positions(header).items()}
    head = list(islice(_LINE.finditer(data, 0, data.rfind(b"\n", 0, _HEADER_WITHIN_BYTES) + 1), line))
    if len(head) < line:
        return None
    start = head[-1].end()
    repeats_header = data.find(b"\n" + head[-1][0], start - 1) >= 0
    last_line = data[data.rfind(b"\n", 0, -1) + 1 :]
    if repeats_header or last_line.count(b'"') % 2 or f"{separator} ".encode() in head[-1][0]:
        return None
    types = dict.fromkeys(positions.values(), pa.string())
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[start:]),
            arrow_csv.ReadOptions(column_names=list(map(str, range(len(header)))), block_size=1 << 24),
            arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(column_types=types, include_columns=list(types), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) != data.count(b"\n", start) + (not data.endswith(b"\n")):
        return None
    return _finish(request, header, {c: table[p] for c, p in positions.items()}, _counting(line + 1, len(table)))


def _json_objects(data: bytes, request: _Request) -> Iterator[tuple[int, Mapping[str, Any]]]:
    listed = data[:_HEADER_WITHIN_BYTES].lstrip().startswith(b"[")
    for line, text in enumerate([data] if listed else io.BytesIO(data), 1):
        if text.isspace():
            continue
        try:
            parsed = orjson.loads(text)
        except orjson.JSONDecodeError as error:
            raise request.error(error.lineno if listed else line, f"not valid JSON ({error.msg})") from error
        for number, row in enumerate(parsed, 1) if listed else [(line, parsed)]:
            if not isinstance(row, dict):
                raise request.error(number, "not a JSON object")
            yield number, row


def _from_objects(objects: Iterator[tuple[int, Mapping[str, Any]]], request: _Request) -> Table:
    folded: dict[str, str] = {}  # every key met so far: objects need not all have the same ones
    titles = list(request.titles.values())

    def wanted_cells(line: int, row: Mapping[str, Any]) -> _NumberedRow:
        cells = {folded.get(key) or folded.setdefault(key, _fold(str(key))): cell for key, cell in row.items()}
        return line, [_text(cells.get(title)) for title in titles]

    table = _from_rows((wanted_cells(*numbered) for numbered in objects), list(request.titles), (), request)
    header = list(dict.fromkeys(folded.values() or titles))
    return Table(table.name, header, {c: table.arrays[c] for c in request.positions(header)}, table.line_array)
