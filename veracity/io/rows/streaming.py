"""Rows one at a time, each with all its columns and their types."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from veracity.io.rows.formats import read_parts
from veracity.io.rows.records import Block, Record, Request, fold
from veracity.io.streams import name_of, open_input


def read_rows(path: Path, required: Sequence[str]) -> Iterator[Record]:
    """A bad row is a record with a `problem`. A bad file, or a header without a column, raises `VeracityError`."""
    with open_input(path) as stream:
        for row in rows_of(stream, name_of(path), required):
            missing = [column for column in required if column not in map(fold, row.cells)]
            yield row._replace(problem=f"the row has no `{missing[0]}`") if missing and not row.problem else row


def rows_of(stream: BinaryIO, name: str, required: Sequence[str], one_of: Sequence[str] = ()) -> Iterator[Record]:
    for part in read_parts(stream, Request(name, required, one_of, others=True)):
        yield from _records(part) if isinstance(part, Block) else [part]


def _records(block: Block) -> Iterator[Record]:
    names: dict[str, None] = {}
    for position, title in enumerate(block.header, 1):
        names[title if title and title not in names else f"{title or 'column'}_{position}"] = None
    unnamed = [name for name, title in zip(names, block.header, strict=False) if not title]
    for number, *values in zip(*map(_listed, (block.numbers, *block.columns.values())), strict=True):
        cells = dict(zip(names, values, strict=False))
        for name in unnamed:
            if cells[name] in (None, ""):
                del cells[name]
        problem = block.problems.get(number, "")
        yield Record(number, {} if problem else cells, problem, block.unit)


def _listed(column: Any) -> list[Any]:
    return column if isinstance(column, list) else column.to_pylist()
