"""Writes rows as Parquet, a row group at a time."""

import pickle
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from veracity.corpus.errors import VeracityError
from veracity.io.columns import Columns
from veracity.io.output import Row, to_json

_ROWS_AT_ONCE = 100
_ROW_GROUP_BYTES = 32 * 2**20
_TYPES = {str: pa.string(), float: pa.float64(), int: pa.int64(), bool: pa.bool_(), datetime: pa.timestamp("ms", "UTC")}
_MISFITS = (pa.ArrowException, OverflowError, TypeError, ValueError)


def write_parquet(rows: Iterable[Row], columns: Columns, out: BinaryIO) -> None:
    _write(_in_batches(rows), _schema_of(columns), out)


def write_parquet_keeping(rows: Iterable[Row], columns: Columns, declared: Mapping[str, Any], out: BinaryIO) -> None:
    """Also writes the columns that `columns` does not name, before them.

    Such a column has its `declared` type, else one that suits all its values, else holds JSON. The last row may bring
    a new column, so the rows wait in a temporary file.
    """
    found: dict[str, Any] = {}
    with TemporaryFile() as spool:
        count = 0
        for batch in _in_batches(rows):
            for name in dict.fromkeys(name for row in batch for name in row if name not in columns):
                values = [row.get(name) for row in batch]
                found[name] = declared[name] if name in declared else _widened(found.get(name, pa.null()), values)
            pickle.dump(batch, spool, pickle.HIGHEST_PROTOCOL)
            count += 1
        spool.seek(0)
        further = [(name, pa.string() if kind in (None, pa.null()) else kind) for name, kind in found.items()]
        _write((pickle.load(spool) for _ in range(count)), pa.schema([*further, *_schema_of(columns)]), out)


def column_types(files: Sequence[Path]) -> dict[str, Any]:
    """The types that Parquet files agree on for their columns. A damaged file is reported when its rows are read."""
    types: dict[str, set[Any]] = {}
    for file in files:
        with suppress(OSError, *_MISFITS):
            for column in pq.read_schema(file):
                types.setdefault(column.name, set()).add(column.type)
    return {name: kinds.pop() for name, kinds in types.items() if len(kinds) == 1}


def _schema_of(columns: Columns) -> Any:
    return pa.schema([(name, _type_of(kind)) for name, kind in columns.items()])


def _type_of(kind: Any) -> Any:
    if isinstance(kind, list):
        return pa.list_(_type_of(kind[0]))
    return pa.struct(_schema_of(kind)) if isinstance(kind, Mapping) else _TYPES[kind]


def _widened(known: Any, values: list[Any]) -> Any:
    """A type for these values and those before, or None if there is none that loses nothing."""
    if known is None:
        return None
    try:
        new = pa.array(values).type
        if pa.types.is_binary(new) and any(isinstance(value, str) for value in values):
            return None
        schema = pa.unify_schemas([pa.schema([("v", known)]), pa.schema([("v", new)])], promote_options="permissive")
        pq.ParquetWriter(pa.MockOutputStream(), schema).close()  # Parquet has no type for an empty record
    except _MISFITS:
        return None
    return schema.field(0).type


def _write(groups: Iterator[list[Row]], schema: Any, out: BinaryIO) -> None:
    with pq.ParquetWriter(out, schema, compression="zstd") as writer:
        held, size = [], 0
        for rows in groups:
            arrays = [_array([row.get(column.name) for row in rows], column.type) for column in schema]
            held.append(pa.record_batch(arrays, schema=schema))
            size += held[-1].nbytes
            if size >= _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(held))
                held, size = [], 0
        if held:
            writer.write_table(pa.Table.from_batches(held))


def _array(values: list[Any], kind: Any) -> Any:
    if kind == pa.string():
        values = [value if value is None or isinstance(value, str) else to_json(value) for value in values]
    elif kind == pa.float64():
        values = [value if value is None else float(value) for value in values]
    elif pa.types.is_temporal(kind) and any(isinstance(value, str) for value in values):  # more than Python can hold
        return pa.concat_arrays([_time(value, kind) for value in values])
    return pa.array(values, kind)


def _time(value: Any, kind: Any) -> Any:
    if not isinstance(value, str):
        return pa.array([value], kind)
    try:
        return pa.array([value]).cast(kind)
    except _MISFITS:
        raise VeracityError(f"the time {value} cannot be written as Parquet; choose another format") from None


def _in_batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    remaining = iter(rows)
    return iter(lambda: list(islice(remaining, _ROWS_AT_ONCE)), [])
