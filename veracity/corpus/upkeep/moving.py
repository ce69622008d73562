"""Copies a SQLite corpus to PostgreSQL and a shared archive, and reads everything back to verify it.

The archive goes first, and an interrupted copy of it is taken up where it stopped. The database is one transaction.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from typing import Any

from sqlalchemy import JSON, Boolean, Column, Connection, Integer, Table, Text, cast, func, literal, select

from veracity.corpus.archive.storage import Storage
from veracity.corpus.database import batches, counter, put_rows, without_nul
from veracity.corpus.errors import VeracityError, describe
from veracity.corpus.home import Corpus
from veracity.corpus.schema import all_tables, counters

Row = tuple[Any, ...]

_MOVED = "moved"
"""A counter with the digest of what was moved in."""
_SEGMENTS_AT_ONCE = 4
_ROWS_AT_ONCE = 50
_DIGESTS = 2**63


@dataclass(frozen=True, slots=True)
class Moved:
    rows: int
    segments: int
    new_segments: int


def was_moved(source: Corpus, target: Corpus, own_counters: Collection[str]) -> bool:
    """Whether the target has had this very corpus moved in. Raises if it holds any other."""
    with target.database.read() as there:
        if not (moved := counter(there, _MOVED)):
            _refuse_unless_empty(there)
            for name in target.archive.names():
                if _content(source.archive, name) is None:
                    raise VeracityError(f"the target archive holds another corpus: segment {name} is not from this one")
            return False
    with source.database.read() as here:
        if moved != _digest_of_all(here, own_counters):
            raise VeracityError("the target database holds another corpus, or this one as it was at an earlier move")
    return True


def move(source: Corpus, target: Corpus, own_counters: Collection[str], progress: Callable[[int, int], None]) -> Moved:
    """The target keeps its `own_counters`, so services that already run on it need no restart."""
    tables = [table for table in all_tables().sorted_tables if table is not counters]
    with source.database.read() as here:
        rows = sum(here.scalar(select(func.count()).select_from(table)) or 0 for table in tables)
        total = sum(1 for _ in source.archive.names())
        segments = new_segments = 0
        for was_new in _copy_archive(source.archive, target.archive):
            segments, new_segments = segments + 1, new_segments + was_new
            progress(segments, total + len(tables))
        with target.database.write() as there:
            names = ", ".join(map(there.dialect.identifier_preparer.format_table, tables))
            there.exec_driver_sql(f"LOCK TABLE {names} IN EXCLUSIVE MODE")
            _refuse_unless_empty(there)
            digest = 0
            for done, table in enumerate(tables, 1):
                digest += _copy_table(here, there, table)
                progress(segments + done, total + len(tables))
            carried = _carried_counters(here, own_counters)
            carried.append((_MOVED, (digest + _digest(carried)) % _DIGESTS))
            put_rows(there, counters, [{"name": name, "value": value} for name, value in carried])
            there.exec_driver_sql(f"ANALYZE {names}")
    return Moved(rows, segments, new_segments)


def _refuse_unless_empty(connection: Connection) -> None:
    for table in all_tables().sorted_tables:
        if table is not counters and connection.scalar(select(literal(1)).select_from(table).limit(1)):
            raise VeracityError(f"the target database holds another corpus: it has rows in `{table.name}`")


def _content(archive: Storage, name: str) -> bytes | None:
    with suppress(FileNotFoundError):
        return archive.get(name)
    return None


def _copy_archive(source: Storage, target: Storage) -> Iterator[bool]:
    with ThreadPoolExecutor(_SEGMENTS_AT_ONCE) as threads:
        for names in batches(source.names(), 4 * _SEGMENTS_AT_ONCE):
            yield from threads.map(partial(_copy_segment, source, target), names)


def _copy_segment(source: Storage, target: Storage, name: str) -> bool:
    data = source.get(name)
    if _content(target, name) == data:
        return False
    target.put(name, data)
    if _content(target, name) != data:
        raise VeracityError(f"segment {name} reads back differently from the target archive")
    return True


def _copy_table(here: Connection, there: Connection, table: Table) -> int:
    import psycopg

    quoting = there.dialect.identifier_preparer
    statement = f"COPY {quoting.format_table(table)} ({', '.join(map(quoting.format_column, table.c))}) FROM STDIN"
    driver: Any = there.connection.driver_connection

    def sent() -> Iterator[Row]:
        for row in _rows(here, table):
            copy.write_row(row)
            yield row

    try:
        with driver.cursor() as cursor, cursor.copy(statement) as copy:
            digest = _digest(sent())
    except psycopg.Error as error:
        raise VeracityError(f"table `{table.name}` could not be copied: {describe(error):.300}") from error
    if _digest(_rows(there, table)) != digest:
        raise VeracityError(f"table `{table.name}` reads back differently from the target database")
    if (serial := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, serial.name)
        there.execute(select(func.setval(sequence, func.greatest(func.max(serial), 0) + 1, False)))
    return digest


def _rows(connection: Connection, table: Table) -> Iterator[Row]:
    """In the form that both databases give alike, and that COPY takes."""

    def plain(column: Column[Any]) -> Any:
        if isinstance(column.type, JSON):
            return cast(column, Text)
        return cast(column, Integer) if isinstance(column.type, Boolean) else column

    for row in connection.execute(select(*map(plain, table.c)).execution_options(yield_per=_ROWS_AT_ONCE)):
        yield tuple(without_nul(value) if isinstance(value, str) else value for value in row)


def _carried_counters(connection: Connection, own_counters: Collection[str]) -> list[Row]:
    return [row for row in _rows(connection, counters) if row[0] not in own_counters]


def _digest(rows: Iterable[Row]) -> int:
    """A sum, so the order of the rows is of no account."""
    return sum(int.from_bytes(blake2b(repr(row).encode(), digest_size=8).digest()) for row in rows)


def _digest_of_all(connection: Connection, own_counters: Collection[str]) -> int:
    digests = (_digest(_rows(connection, table)) for table in all_tables().sorted_tables if table is not counters)
    return (sum(digests) + _digest(_carried_counters(connection, own_counters))) % _DIGESTS
