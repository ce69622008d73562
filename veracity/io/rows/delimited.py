"""CSV and its kin. Arrow parses the rows, a block of whole rows at a time."""

import csv
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import StringIO
from typing import Any, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from veracity.io.compression import Damage
from veracity.io.rows.records import LONGEST_ROW, NOT_UTF8, TOO_LONG, Block, NumberedCells, Request, is_filler
from veracity.io.streams import UNDECODED

_SEPARATORS = ",\t;|"
_HEADER_WITHIN = 1 << 18
_BLOCK = 1 << 20
_STRAY_QUOTE = "a quotation mark is unclosed or misplaced, so the rest of the file cannot be read"
_LINE_END = r"\r\n?|\n"


def read_delimited(start: str, text: TextIO, request: Request) -> Iterator[Block]:
    """`start` is what has been read of `text` already."""
    pieces = _pieces(text, request.others)
    head = start + next(pieces, "")
    sample = head[:_HEADER_WITHIN]
    index, (line, header) = request.best_header([_possible_headers(sample, mark) for mark in _SEPARATORS])
    if UNDECODED.search("".join(header)):
        raise request.error(line, NOT_UTF8)
    positions, separator = request.positions(header), _SEPARATORS[index]
    shortest = max((positions[column] for column in request.required), default=min(positions.values(), default=-1)) + 1
    line, rest, more = line + 1, b"", "".join(re.split(_LINE_END, head, maxsplit=line)[line:])
    del head
    undecoded: list[int] = []  # lines whose rows are yet to be given
    yield Block(header, {position: [] for position in range(len(header))}, [], {})
    while more := more or next(pieces, ""):
        if len(rest) + len(more) >= LONGEST_ROW:
            raise request.error(line, f"the row is {TOO_LONG}, or {_STRAY_QUOTE}")
        more = more.removeprefix("\ufeff").replace("\n\ufeff", "\n")  # where files were joined
        more += "" if more.endswith(("\n", "\r")) else "\n"
        try:
            rest += more.encode()
        except UnicodeEncodeError:
            numbered = enumerate(re.split(_LINE_END, rest.decode() + more), line)
            undecoded += [number for number, written in numbered if UNDECODED.search(written)]
            rest += more.encode(errors="replace")
        more = ""
        whole, rest = _whole_rows(rest, separator)
        if whole:
            block, line = _block(whole, separator, header, shortest, line)
            starts = block.numbers.to_pylist() if undecoded else []
            spoilt = {starts[bisect_right(starts, number) - 1]: NOT_UTF8 for number in undecoded if number < line}
            undecoded = [number for number in undecoded if number >= line]
            yield block._replace(problems={**block.problems, **spoilt})
    if rest:
        raise request.error(line, _STRAY_QUOTE)


def _pieces(text: TextIO, each_row_counts: bool) -> Iterator[str]:
    """Runs of whole lines. If `each_row_counts`, those before any damage are given, at some cost in speed."""
    size = _HEADER_WITHIN
    while not each_row_counts and (piece := text.read(size) + text.readline(LONGEST_ROW)):
        yield piece
        size = _BLOCK
    lines: list[str] = []
    try:
        while line := text.readline(LONGEST_ROW):
            if lines and (size := size - len(line)) < 0:
                yield "".join(lines)
                lines, size = [], _BLOCK
            lines.append(line)
    except Damage:
        yield from filter(None, ["".join(lines)])
        raise
    yield "".join(lines)


def _possible_headers(sample: str, separator: str) -> Iterator[NumberedCells]:
    """Each with the line that it ends on."""
    reader = csv.reader(StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):  # a cell that is too long for this reader, and so for a header
        yield from ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)


def _whole_rows(data: bytes, separator: str) -> tuple[bytes, bytes]:
    """Parts the well-formed rows from what follows. Arrow would let a stray quotation mark swallow later rows."""
    if b'"' not in data:
        return data, b""
    plain = f"[^{separator}\r\n]"
    cell = f' *(?:"(?:[^"]|"")*" *|(?:"(?:[^"\r\n]|"")*" *)?[^ "{separator}\r\n]{plain}*)?'
    rows = rf"\A(?:{cell}(?:[{separator}]{cell})*(?:{_LINE_END}))*"
    rest = pc.replace_substring_regex(pa.scalar(data), rows, "").as_py()
    whole = data[: len(data) - len(rest)]
    if b" " in whole and f'{separator} "'.encode() in whole:
        whole = re.sub(f'(?<!{plain}) *((?:"[^"]*")+)'.encode(), rb"\1", whole)
    return whole, rest


def _block(data: bytes, separator: str, header: Sequence[str], shortest: int, line: int) -> tuple[Block, int]:
    """The rows that start at `line`, and the line after them."""
    width = len(header)
    table, ragged = _parse(data, separator, width)
    faults = {}
    if ragged:
        evened = []
        for row in ragged:
            text = row.text.rstrip(f"{separator} ") if row.actual_columns > width else row.text
            count = row.actual_columns - row.text.count(separator, len(text))
            if count > width or (row.actual_columns < shortest and not is_filler(text.split(separator), header)):
                faults[row.number - 1] = f"{row.actual_columns} cells, but the header has {width}"
                text, count = '"?' + "\n" * len(re.findall(_LINE_END, text)) + '"', 1
            evened.append(f"{text}{separator * (width - count)}\n")
        places = np.array([row.number - 1 for row in ragged])
        order = np.insert(np.arange(len(table)), places - np.arange(len(places)), len(table) + np.arange(len(places)))
        table = pa.concat_tables([table, _parse("".join(evened).encode(), separator, width)[0]]).take(order)
    heights = np.ones(len(table), np.int64)
    if len(table) != data.count(b"\n") or re.search(rb"\r(?!\n)", data):
        heights += sum(pc.count_substring_regex(column, _LINE_END).to_numpy() for column in table.columns)
    lines = line + heights.cumsum() - heights
    problems = {int(lines[index]): fault for index, fault in faults.items()}
    first = pc.utf8_trim_whitespace(table[0])
    suspects = pc.indices_nonzero(pc.or_(pc.is_in(first, pa.array(["", header[0]])), pc.starts_with(first, "```")))
    if len(suspects):
        kept = np.ones(len(table), bool)
        kept[suspects] = [not is_filler(list(row.values()), header) for row in table.take(suspects).to_pylist()]
        table, lines = table.filter(kept), lines[kept]
    return Block(header, dict(enumerate(table.columns)), pa.array(lines), problems), line + int(heights.sum())


def _parse(data: bytes, separator: str, width: int) -> tuple[Any, list[Any]]:
    """The rows of this width as text, and the others as they were written."""
    ragged = []

    def set_aside(row: Any) -> str:
        ragged.append(row)
        return "skip"

    types = dict.fromkeys(map(str, range(width)), pa.string())
    table = arrow_csv.read_csv(
        pa.BufferReader(data),
        arrow_csv.ReadOptions(column_names=list(types), block_size=len(data) + 1, use_threads=False),
        arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False, invalid_row_handler=set_aside),
        arrow_csv.ConvertOptions(column_types=types, check_utf8=False),
    )
    return table, ragged
