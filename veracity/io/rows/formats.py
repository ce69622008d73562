"""Tells a stream's format by how it starts, and reads it."""

import re
import sys
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from pydantic_core import from_json

from veracity.corpus.errors import VeracityError
from veracity.io.rows.binary import read_parquet, read_workbook
from veracity.io.rows.confined import read_confined
from veracity.io.rows.records import LONGEST_ROW, NOT_UTF8, TOO_LONG, Block, Record, Request
from veracity.io.streams import as_text, start_of, suffix_of

_JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
_JSON_SUFFIXES = (".json", *_JSON_LINES_SUFFIXES)
SUFFIXES = (".csv", ".tsv", *_JSON_SUFFIXES, ".parquet", ".xlsx", ".xls", ".ods")
PARQUET_MARK = b"PAR1"
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
JSON_START = re.compile(r'\s*(\{|\[\s*([\[\]{"]|$))')

_OPENS_WHOLE = re.compile(r"\s*(\[|\{\s*$)")
_GOES_ON = re.compile(r"([{\[]|[^}],)$")
_PARQUET_GROWTH, _WORKBOOK_GROWTH = 20, 200
# Python's own writer gives half a surrogate pair where text was cut short, and no other format can hold one.
_HALF_SURROGATE = re.compile(rb"\\(?i:(\\|ud[89ab]..\\ud[c-f]..)|ud[89a-f]..)")


def read_parts(stream: BinaryIO, request: Request) -> Iterator[Block | Record]:
    """Blocks, or for JSON, whose rows need not have the same columns, records. An empty file gives nothing."""
    if start_of(stream).startswith(PARQUET_MARK):
        yield from read_confined(read_parquet, stream, request, _PARQUET_GROWTH, "look for a huge cell")
    elif start_of(stream).startswith(WORKBOOK_MARKS):
        advice = "look for a stray cell far from the others, or save it as CSV"
        yield from read_confined(read_workbook, stream, request, _WORKBOOK_GROWTH, advice)
    else:
        with as_text(stream) as text:
            blank = 0
            while (first := text.readline(LONGEST_ROW)).isspace():
                blank += 1
            if len(first) >= LONGEST_ROW and not JSON_START.match(first):
                raise request.error(blank + 1, f"the row is {TOO_LONG}")
            if first and (JSON_START.match(first) or suffix_of(Path(request.name)) in _JSON_SUFFIXES):
                yield from _read_json(first, text, blank + 1, request)
            elif first:
                from veracity.io.rows.delimited import read_delimited

                yield from read_delimited("\n" * blank + first, text, request)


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
