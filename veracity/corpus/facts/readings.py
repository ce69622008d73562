"""Keeps what the reader has read, since one reading costs more than a whole page. No text is kept, only digests."""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import Connection, select

from veracity.corpus.database import add_rows, batches
from veracity.corpus.schema.facts import readings

_CHANCES = ("supports", "refutes", "open", "unrelated")


def kept_readings(connection: Connection, ids: Collection[int]) -> dict[int, list[float]]:
    query = select(readings.c.id, *(readings.c[name] for name in _CHANCES))
    rows = (row for some in batches(ids) for row in connection.execute(query.where(readings.c.id.in_(some))))
    return {reading_id: chances for reading_id, *chances in rows}


def keep_readings(connection: Connection, chances: Mapping[int, Sequence[float]]) -> None:
    # In order, so that two writers on PostgreSQL cannot wait for each other.
    rows = [{"id": key, **dict(zip(_CHANCES, chances[key], strict=True))} for key in sorted(chances)]
    add_rows(connection, readings, rows)
