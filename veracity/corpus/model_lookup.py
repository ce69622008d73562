"""Finds the active model without opening the corpus: `score` must not create one, nor wait for SQLAlchemy to load."""

import os
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from veracity.corpus.options import CorpusSettings

if TYPE_CHECKING:
    from veracity.corpus.database import Database


def active_model_id(settings: CorpusSettings) -> str | None:
    """None is the shipped model."""
    found: str | None = _value(
        settings, "model_choices", "SELECT model_id FROM model_choices ORDER BY step DESC LIMIT 1"
    )
    return found


def model_content(settings: CorpusSettings, model_id: str) -> bytes | None:
    found: bytes | None = _value(settings, "models", "SELECT content FROM models WHERE id = :id", id=model_id)
    return found


def _value(settings: CorpusSettings, table: str, query: str, **values: str) -> Any:
    location = settings.database.url.get_secret_value() if settings.database.url else settings.home / "corpus.sqlite"
    if isinstance(location, Path):
        if not location.exists():
            return None
        try:
            with closing(sqlite3.connect(f"{location.absolute().as_uri()}?mode=rw", uri=True)) as file:
                return (file.execute(query, values).fetchone() or [None])[0]
        except sqlite3.Error:
            pass  # The full way tells a missing table from a busy or damaged database.
    from sqlalchemy import inspect, text

    with _database(location, os.getpid()).read() as connection:
        return connection.scalar(text(query), values) if inspect(connection).has_table(table) else None


@cache
def _database(location: Path | str, process: int) -> "Database":
    """A forked process must not share its parent's connections."""
    from veracity.corpus.database import Database

    return Database(location)
