"""Reads one value. Where there is no corpus, it neither creates one nor waits for SQLAlchemy to load."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from veracity.corpus.options import CorpusSettings

if TYPE_CHECKING:
    from veracity.corpus.database import Database


def peek(settings: CorpusSettings, table: str, query: str, **values: str | int) -> Any:
    location = settings.database.url.get_secret_value() if settings.database.url else settings.home / "corpus.sqlite"
    if isinstance(location, Path) and not location.exists():
        return None
    from sqlalchemy import inspect, text

    database = _database(location, os.getpid())
    with database.read() as connection:
        value = connection.scalar(text(query), values) if inspect(connection).has_table(table) else None
    if database.is_sqlite:
        database.close()  # an open SQLite file must not cross a fork, and may be replaced by the next call
    return value


@cache
def _database(location: Path | str, process: int) -> "Database":
    """A forked process must not share its parent's connections."""
    from veracity.corpus.database import Database

    return Database(location)
