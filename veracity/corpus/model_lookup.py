"""Finds the active model. Where there is no corpus, it neither creates one nor waits for SQLAlchemy to load."""

import os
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


def model_changes(settings: CorpusSettings) -> int | None:
    """Rises whenever a kept model may have changed."""
    found: int | None = _value(settings, "counters", "SELECT value FROM counters WHERE name = 'model_changes'")
    return found


def _value(settings: CorpusSettings, table: str, query: str, **values: str) -> Any:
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
