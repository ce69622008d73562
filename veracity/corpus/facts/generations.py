"""Derived results are written as a new generation, in short transactions, and then a pointer is switched.

Readers take `current(connection)` inside `Database.read`, so they see the old results or the new, never half of each.
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Table, delete, select, tuple_, update

from veracity.corpus.database import BATCH, Database, advance, batches, counter, put_rows
from veracity.corpus.schema import all_tables, counters
from veracity.corpus.schema.graph import generations


@dataclass(frozen=True, slots=True)
class Freshness:
    revision: int
    """How many changes the corpus has had."""
    covered: int
    """The last of them that the current generation covers."""
    wanted: int
    """The last that someone is waiting to see covered."""
    finished_at: float | None


def record_change(connection: Connection) -> None:
    """Begin every transaction that changes pages with this. Its lock also puts such transactions in one order."""
    advance(connection, "revision")


def current(connection: Connection) -> int:
    """The generation to read. It is 0, and has no rows, until the first is written."""
    return counter(connection, "generation")


def freshness(connection: Connection) -> Freshness:
    values = dict(connection.execute(select(counters.c.name, counters.c.value)).all())
    row = connection.execute(select(generations).where(generations.c.id == values.get("generation", 0))).first()
    covered, finished_at = (row.revision, row.finished_at) if row else (0, None)
    return Freshness(values.get("revision", 0), covered, values.get("wanted", 0), finished_at)


def ask_for_fresh(database: Database) -> int:
    """Ask for a generation that covers every change so far, and return the revision to wait for."""
    with database.write() as connection:
        revision = counter(connection, "revision")
        put_rows(connection, counters, [{"name": "wanted", "value": revision}])
    return revision


def refuse_waiters(database: Database) -> None:
    """Tell those who wait that no generation is coming."""
    with database.write() as connection:
        put_rows(connection, counters, [{"name": "wanted", "value": 0}])


@contextmanager
def new_generation(database: Database) -> Iterator[int]:
    """Yields a generation's number, and makes it the current one if the block ends without an error."""
    with database.write() as connection:
        number = advance(connection, "generations_begun")
        row = {"id": number, "revision": counter(connection, "revision"), "started_at": time.time()}
        connection.execute(generations.insert(), row)
    yield number
    with database.write() as connection:
        advance(connection, "generations_finished")
        if number > current(connection):
            connection.execute(update(generations).where(generations.c.id == number).values(finished_at=time.time()))
            put_rows(connection, counters, [{"name": "generation", "value": number}])
    _clear_old(database)


def write_rows(database: Database, table: Table, generation: int, rows: Iterable[Mapping[str, Any]]) -> None:
    """Add rows to a generation in transactions short enough to hold up no worker."""
    for batch in batches({**row, "generation": generation} for row in rows):
        with database.write() as connection:
            connection.execute(table.insert(), batch)


def _clear_old(database: Database) -> None:
    with database.write() as connection:
        kept = current(connection)
        connection.execute(delete(generations).where(generations.c.id < kept))
    for table in all_tables().tables.values():
        if "generation" in table.c:
            some = select(*table.primary_key).where(table.c.generation < kept).limit(BATCH)
            deleted = BATCH
            while deleted == BATCH:
                with database.write() as connection:
                    deleted = connection.execute(delete(table).where(tuple_(*table.primary_key).in_(some))).rowcount
