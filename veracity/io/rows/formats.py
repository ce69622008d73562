"""Tells a stream's format by how it starts, and reads it."""

import re
import sys
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from pydantic_core import from_json

from veracity.corpus.errors import VeracityError, describe
from veracity.io.rows.records import LONGEST_ROW, NOT_UTF8, TOO_LONG, Block, Record, Request, cell_text, is_filler
from veracity.io.streams import as_file, as_text, start_of, suffix_of

_JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
_JSON_SUFFIXES = (".json", *_JSON_LINES_SUFFIXES)
SUFFIXES = (".csv", ".tsv", *_JSON_SUFFIXES, ".parquet", ".xlsx", ".xls", ".ods")
PARQUET_MARK = b"PAR1"
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
JSON_START = re.compile(r'\s*(\{|\[\s*([\[\]{"]|$))')

_OPENS_WHOLE = re.compile(r"\s*(\[|\{\s*$)")
_GOES_ON = re.compile(r"([{\[]|[^}],)$")
_WHOLE_ROWS_AT_ONCE = 64
_NARROW_ROWS_AT_ONCE = 1 << 17
# Python's own writer gives half a surrogate pair where text was cut short, and no other format can hold one.
_HALF_SURROGATE = re.compile(rb"\\(?i:(\\|ud[89ab]..\\ud[c-f]..)|ud[89a-f]..)")


def read_parts(stream: BinaryIO, request: Request) -> Iterator[Block | Record]:
    """Blocks, or for JSON, whose rows need not have the same columns, records. An empty file gives nothing."""
    if start_of(stream).startswith(PARQUET_MARK):
        yield from _read_parquet(stream, request)
    elif start_of(stream).startswith(WORKBOOK_MARKS):
        yield _read_workbook(stream, request)
    else:
        with as_text(stream) as text:
            blank = 0
            while (first := text.readline(LONGEST_ROW)).isspace():
                blank += 1
            if first and (JSON_START.match(first) or suffix_of(Path(request.name)) in _JSON_SUFFIXES):
                yield from _read_json(first, text, blank + 1, request)
            elif first:
                from veracity.io.rows.delimited import read_delimited

                yield from read_delimited("\n" * blank + first, text, request)


def _read_parquet(stream: BinaryIO, request: Request) -> Iterator[Block]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    with as_file(stream) as source:
        try:
            # Without a buffer size, a whole row group is read at once, and one can be gigabytes.
            file = ParquetFile(source, buffer_size=2**20, pre_buffer=False)
            header, first = file.schema_arrow.names, 1
            wanted = sorted(set(request.positions(header).values()))
            if request.others:
                wanted, batches = list(range(len(header))), file.iter_batches(_WHOLE_ROWS_AT_ONCE, use_threads=False)
            else:
                batches = file.iter_batches(_NARROW_ROWS_AT_ONCE, columns=[header[position] for position in wanted])
            yield Block(header, {position: [] for position in wanted}, [], {}, "row")
            for batch in batches:
                columns = [column.to_pylist() for column in batch.columns] if request.others else batch.columns
                numbers = pa.arange(first, first := first + len(batch))
                yield Block(header, dict(zip(wanted, columns, strict=True)), numbers, {}, "row")
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise VeracityError(f"{request.name} is not readable as Parquet: {describe(error)}") from error


def _read_workbook(stream: BinaryIO, request: Request) -> Block:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with as_file(stream) as source:
            book = CalamineWorkbook.from_filelike(source)
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        ]
    except CalamineError as error:
        raise VeracityError(f"{request.name} is not readable as a workbook: {error}") from error
    texts = [[[cell_text(cell).strip() for cell in row] for row in sheet] for sheet in sheets]
    index, (top, header) = request.best_header([enumerate(rows, 1) for rows in texts])
    request.positions(header)
    numbers = [number for number, row in enumerate(texts[index], 1) if number > top and not is_filler(row, header)]
    columns = {at: [_typed(sheets[index][number - 1][at]) for number in numbers] for at in range(len(header))}
    return Block(header, columns, numbers, {}, "row")


def _typed(cell: Any) -> Any:
    """A workbook holds every number as a float, and an empty cell as text."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) <= 2**53:
        return int(cell)
    return None if cell == "" else cell


def _read_json(first: str, text: TextIO, line: int, request: Request) -> Iterator[Record]:
    """A list of rows, a single row spread over lines, or a row on each line."""
    is_named_lines = suffix_of(Path(request.name)) in _JSON_LINES_SUFFIXES
    if _OPENS_WHOLE.match(first) or (not is_named_lines and _GOES_ON.search(first.rstrip()[-2:])):
        # A table is held in memory anyway, so only a list of documents is limited.
        longest = LONGEST_ROW if request.others else sys.maxsize
        whole = "\n" * (line - 1) + first + text.read(longest - len(first) if request.others else -1)
        rows, problem = _parsed(whole, longest)
        if problem:
            raise VeracityError(f"{request.name} is {problem}")
        yield from (_record(n, row, "", "row") for n, row in enumerate(rows if isinstance(rows, list) else [rows], 1))
        return
    lines = chain([first], iter(partial(text.readline, LONGEST_ROW), ""))
    for number, written in enumerate(lines, line):
        if not written.isspace():
            row, problem = _parsed(written.removeprefix("\ufeff").rstrip("\r\n"), LONGEST_ROW)
            yield _record(number, row, problem and problem.replace("at line 1 column", "at column"), "line")
        while len(written) == LONGEST_ROW and not written.endswith("\n"):
            written = text.readline(LONGEST_ROW)


def _parsed(written: str, longest: int) -> tuple[Any, str]:
    if len(written) >= longest:
        return None, TOO_LONG
    try:
        return from_json(_HALF_SURROGATE.sub(_mended, written.encode()), cache_strings="keys"), ""
    except UnicodeEncodeError:
        return None, NOT_UTF8
    except ValueError as error:
        return None, f"not valid JSON ({error})"


def _mended(escape: re.Match[bytes]) -> bytes:
    return escape[0] if escape[1] else b"?"


def _record(number: int, row: Any, problem: str, unit: str) -> Record:
    if isinstance(row, dict):
        return Record(number, row, "", unit)
    return Record(number, {}, problem or "not a JSON object", unit)
