"""The wanted columns of a whole file or data frame, held in memory. Every cell is text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from veracity.corpus.errors import VeracityError
from veracity.io.rows.arrays import text_array
from veracity.io.rows.formats import read_parts
from veracity.io.rows.records import Block, Record, Request, fold
from veracity.io.streams import name_of, open_input

if TYPE_CHECKING:
    import pyarrow as pa

MAX_BYTES = 4 << 30
"""The most that a compressed table may unpack to."""

_RECORDS_AT_ONCE = 10_000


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


def read_table(
    path: str | Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    names: Mapping[str, str] | None = None,
) -> Table:
    """Read the wanted columns of a file, or of standard input if `path` is "-". The first bad row raises.

    `names` maps a wanted column to the header that the user gave for it. Headers match in any letter case.
    """
    with open_input(Path(path), MAX_BYTES) as stream:
        return table_of(stream, Request(name_of(Path(path)), required, optional, names or {}))


def table_of(stream: BinaryIO, request: Request) -> Table:
    for kind, parts in groupby(read_parts(stream, request), type):
        alike: Iterator[Any] = parts
        return _from_blocks(alike, request) if kind is Block else _from_records(alike, request)
    raise VeracityError(f"{request.name} is empty")


def table_from(
    rows: Any, required: Sequence[str], optional: Sequence[str] = (), names: Mapping[str, str] | None = None
) -> Table:
    """The same for data in memory: a data frame, mappings, or tuples in the order of the required columns."""
    import pyarrow as pa

    request = Request("the table", required, optional, names or {})
    if hasattr(rows, "columns"):
        keys = list(getattr(rows, "column_names", rows.columns))
        header = list(map(str, keys))
        columns = {position: rows[keys[position]] for position in request.positions(header).values()}
        return _from_blocks([Block(header, columns, pa.arange(1, len(rows) + 1), {})], request)
    objects = (row if isinstance(row, Mapping) else dict(zip(required, row, strict=False)) for row in rows)
    return _from_records((Record(number, row) for number, row in enumerate(objects, 1)), request)


def _from_records(records: Iterator[Record], request: Request) -> Table:
    titles = list(dict.fromkeys(request.titles.values()))
    folded: dict[str, str] = {}  # every key met so far: records need not all have the same ones

    def blocks() -> Iterator[Block]:
        while True:
            numbers, columns = [], [list[Any]() for _ in titles]
            for number, row, problem, unit in islice(records, _RECORDS_AT_ONCE):
                if problem:
                    raise request.error(number, problem, unit)
                cells = {folded.get(key) or folded.setdefault(key, fold(key)): cell for key, cell in row.items()}
                numbers.append(number)
                for title, column in zip(titles, columns, strict=False):
                    column.append(cells.get(title))
            yield Block(titles, dict(enumerate(columns)), numbers, {})
            if not numbers:
                return

    table = _from_blocks(blocks(), request)
    header = list(dict.fromkeys(folded.values() or titles))
    return Table(table.name, header, {c: table.arrays[c] for c in request.positions(header)}, table.line_array)


def _from_blocks(blocks: Iterable[Block], request: Request) -> Table:
    import pyarrow as pa
    import pyarrow.compute as pc

    pieces = []
    for block in blocks:
        if block.problems:
            raise request.error(*min(block.problems.items()))
        positions = request.positions(block.header)
        arrays = [pc.utf8_trim_whitespace(text_array(block.columns[position])) for position in positions.values()]
        piece = pa.table([*arrays, pa.array(block.numbers, pa.int64())], [*positions, ""])
        filled = reduce(pc.or_, (pc.cast(pc.binary_length(array), "bool") for array in arrays))
        pieces.append(piece if pc.all(filled, min_count=0).as_py() else piece.filter(filled))
    whole = pa.concat_tables(pieces)
    return Table(request.name, block.header, {column: whole[column] for column in positions}, whole[""])
