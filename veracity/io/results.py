"""Writes rows that a user gave, with new columns beside their own. No column of the input is lost."""

from collections.abc import Container, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from veracity.io.columns import Columns
from veracity.io.destination import Destination, FileFormat
from veracity.io.output import Format, Row, write_rows
from veracity.io.streams import suffix_of

_ROWS_FOR_HEADER = 200
_LATE_COLUMNS = "other_input_columns"


def own_columns(row: Row, added: Container[str]) -> dict[str, Any]:
    """The row, with `input_` before any name that an added column has."""

    def free_name(name: str) -> str:
        if name in added:
            while name in row:
                name = f"input_{name}"
        return name

    return {free_name(name): value for name, value in row.items()}


def write_results(rows: Iterator[Row], added: Columns, sources: Sequence[object], to: Destination) -> None:
    """Streams the rows, with the `added` columns last. If `sources` are Parquet files, their exact types are kept."""
    if to.form is FileFormat.PARQUET:
        from veracity.io.parquet import column_types, write_parquet_keeping

        files = [source for source in sources if isinstance(source, Path) and suffix_of(source) == ".parquet"]
        types = column_types(files) if len(files) == len(sources) else {}
        with to.binary() as file:
            write_parquet_keeping(rows, added, own_columns(types, added), file)
        return
    with to.text() as out:
        if to.form is FileFormat.JSONL:
            write_rows(rows, Format.JSONL, out=out)
        else:
            _write_under_header(rows, added, Format(to.form), out)


def _write_under_header(rows: Iterator[Row], added: Columns, form: Format, out: TextIO) -> None:
    """The header must be written before the last row is seen, so a column that comes late shares one with its like."""
    first = list(islice(rows, _ROWS_FOR_HEADER))
    columns = dict.fromkeys([*(name for row in first for name in row if name not in added), *added])

    def with_late_columns(row: Row) -> Row:
        return {**row, _LATE_COLUMNS: {name: row[name] for name in row if name not in columns} or None}

    late = [_LATE_COLUMNS] if len(first) == _ROWS_FOR_HEADER and _LATE_COLUMNS not in columns else []
    write_rows(chain(first, map(with_late_columns, rows)), form, [*columns, *late], out)
