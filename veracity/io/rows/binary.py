"""Parquet and workbooks. These readers run confined."""

import os
from collections.abc import Iterator
from typing import Any, BinaryIO

from veracity.corpus.errors import VeracityError, describe
from veracity.io.rows.arrays import python_values, text_array
from veracity.io.rows.records import Block, Request, cell_text, is_filler

_WHOLE_ROWS_AT_ONCE = 16
_NARROW_ROWS_AT_ONCE = 1 << 17
_ANY_TABLE_MAY_HOLD = 512 << 20
_MOST_GROWTH = 500


def read_parquet(source: BinaryIO, request: Request) -> Iterator[Block]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        # Without a buffer size, a whole row group is read at once, and one can be gigabytes.
        file = ParquetFile(source, buffer_size=2**20, pre_buffer=False)
        header, first = file.schema_arrow.names, 1
        wanted = sorted(set(request.positions(header).values()))
        if request.others:
            wanted, batches = list(range(len(header))), file.iter_batches(_WHOLE_ROWS_AT_ONCE, use_threads=False)
        else:
            names = [header[position] for position in wanted]
            batches = file.iter_batches(_NARROW_ROWS_AT_ONCE, columns=names, use_threads=False)
        yield Block(header, {position: [] for position in wanted}, [], {}, "row")
        room = _ANY_TABLE_MAY_HOLD + _MOST_GROWTH * os.fstat(source.fileno()).st_size
        for batch in batches:
            columns: list[Any] = list(map(python_values if request.others else text_array, batch.columns))
            # Whole rows are streamed, whereas a table is held.
            if not request.others and (room := room - sum(column.nbytes for column in columns)) < 0:
                raise MemoryError
            span = first, (first := first + len(batch))
            numbers = list(range(*span)) if request.others else pa.arange(*span)
            yield Block(header, dict(zip(wanted, columns, strict=True)), numbers, {}, "row")
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise VeracityError(f"{request.name} is not readable as Parquet: {describe(error)}") from error


def read_workbook(source: BinaryIO, request: Request) -> Iterator[Block]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(source)
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        ]
    except CalamineError as error:
        raise VeracityError(f"{request.name} is not readable as a workbook: {error}") from error
    index, (top, header) = request.best_header([enumerate(map(_texts, sheet), 1) for sheet in sheets])
    request.positions(header)
    filled = ((number, row) for number, row in enumerate(sheets[index], 1) if number > top and row.count("") < len(row))
    rows = {number: row for number, row in filled if not is_filler(_texts(row), header)}
    columns = {at: [_typed(row[at]) for row in rows.values()] for at in range(len(header))}
    yield Block(header, columns, list(rows), {}, "row")


def _texts(row: list[Any]) -> list[str]:
    return [cell_text(cell).strip() for cell in row]


def _typed(cell: Any) -> Any:
    """A workbook holds every number as a float, and an empty cell as text."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) <= 2**53:
        return int(cell)
    return None if cell == "" else cell
