"""Counts the rows that were removed on purpose, so that a backup can tell them from rows that were lost."""

from sqlalchemy import ColumnElement, Connection, Table, delete

from veracity.corpus.database import advance, counter


def remove_rows(connection: Connection, table: Table, *where: ColumnElement[bool]) -> int:
    """Returns how many there were."""
    removed = connection.execute(delete(table).where(*where)).rowcount
    advance(connection, _counter_of(table), removed)
    return removed


def rows_removed(connection: Connection, table: Table) -> int:
    return counter(connection, _counter_of(table))


def _counter_of(table: Table) -> str:
    return f"{table.name}_removed"
