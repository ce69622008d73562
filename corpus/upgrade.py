"""Brings a database to this release's format."""

import secrets

from sqlalchemy import inspect

from corpus.database import Database, add_rows
from corpus.schema import all_tables, counters


def upgrade(database: Database) -> None:
    tables = all_tables()
    with database.read() as connection:
        if set(inspect(connection).get_table_names()) >= set(tables.tables):
            return
    if database.is_sqlite:
        with database.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    with database.write() as connection:
        if not database.is_sqlite:
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('veracity upgrade'))")
        tables.create_all(connection)
        add_rows(connection, counters, [{"name": "corpus", "value": secrets.randbits(40)}])
