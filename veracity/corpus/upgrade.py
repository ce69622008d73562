"""Brings a database to this release's format. One from a later release is refused, untouched."""

import secrets
from pathlib import Path

from sqlalchemy import Connection, inspect

from veracity.corpus.database import Database, add_rows
from veracity.corpus.errors import VeracityError
from veracity.corpus.schema import counters

FORMAT = 5
"""The latest revision in migrations/versions. It is repeated here so that most commands need not load Alembic."""

MIGRATIONS = Path(__file__).with_name("migrations")


def is_current(database: Database) -> bool:
    return database.ask(_format_of) == FORMAT


def upgrade(database: Database) -> None:
    if is_current(database):
        return

    from alembic import command
    from alembic.config import Config

    if database.is_sqlite:
        with database.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    # One transaction, so a migration that fails leaves the old format whole.
    with database.write() as connection:
        if not database.is_sqlite:
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('veracity upgrade'))")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, str(FORMAT))
        add_rows(connection, counters, [{"name": "corpus", "value": secrets.randbits(40)}])


def _format_of(connection: Connection) -> int:
    tables = inspect(connection).get_table_names()
    found = None
    if "alembic_version" in tables:
        found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if (found is not None and not found.isdecimal()) or (found is None and "pages" in tables):
        raise VeracityError("the database belongs to another program; give Veracity an empty one")
    if int(found or 0) > FORMAT:
        raise VeracityError(f"the database has format {found}, from a later release of Veracity; upgrade to open it")
    return int(found or 0)
