"""Connections and transactions, the same on SQLite and PostgreSQL."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import orjson
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, make_url, select
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError

from veracity.corpus.errors import VeracityError, describe
from veracity.corpus.schema import counters

T = TypeVar("T")
P = ParamSpec("P")

BATCH = 2_000
"""Rows in one statement, well under either database's limit on parameters."""

_SQLITE_WAIT_SECONDS = 120
_PAST_A_LIMIT = "54"
"""The class of SQLSTATE that, unlike an outage, no waiting mends."""
_JSON_OPTIONS = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_UTC_Z


class DatabaseUnavailable(VeracityError):
    """The database could not do the work: it is away, full, damaged or locked for too long."""


class Database:
    def __init__(self, location: Path | str, *, read_only: bool = False) -> None:
        """`location` is a SQLite file or a database URL."""
        self.is_read_only = isinstance(location, Path) and (read_only or _is_read_only(location))
        self.engine = _engine(location, self.is_read_only)
        self.is_sqlite = self.engine.dialect.name == "sqlite"

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A snapshot: every query in it sees the same state."""
        with self._connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, committed if the block ends without an error."""
        with self._connect() as connection:
            if self.is_sqlite:
                # A read that later turns into a write fails at once where this would wait.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def ask(self, query: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """One call, in a snapshot of its own."""
        with self.read() as connection:
            return query(connection, *args, **kwargs)

    def apply(self, change: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """One call, in a transaction of its own."""
        with self.write() as connection:
            return change(connection, *args, **kwargs)

    def copy_to(self, path: Path) -> None:
        """Write a snapshot of a SQLite database to a new file."""
        with self._connect() as connection:
            connection.exec_driver_sql("VACUUM INTO CAST(? AS TEXT)", (os.fsencode(path),))

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            if (getattr(error.orig, "sqlstate", None) or "").startswith(_PAST_A_LIMIT):
                raise VeracityError(f"a value is too large for PostgreSQL: {describe(error.orig or error)}") from error
            if type(error).__name__ in ("OperationalError", "InterfaceError", "DatabaseError"):
                where = self.engine.url.database if self.is_sqlite else self.engine.url.set(query={})
                raise DatabaseUnavailable(f"database {where}: {describe(error.orig or error)}") from error
            raise


def insert(connection: Connection, table: Table) -> sqlite.Insert:
    """An INSERT with `on_conflict_do_nothing` and `on_conflict_do_update`, which both dialects spell alike."""
    if connection.dialect.name == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)  # type: ignore[return-value]


def add_rows(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows, keeping any that are there under the same key."""
    if rows:
        connection.execute(insert(connection, table).on_conflict_do_nothing(), rows)


def put_rows(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows, replacing the given columns of any that are there under the same primary key."""
    if rows:
        statement = insert(connection, table)
        changes = {name: statement.excluded[name] for name in rows[0] if not table.c[name].primary_key}
        connection.execute(statement.on_conflict_do_update(index_elements=table.primary_key, set_=changes), rows)


def batches(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def counter(connection: Connection, name: str) -> int:
    return connection.scalar(select(counters.c.value).where(counters.c.name == name)) or 0


def advance(connection: Connection, name: str, by: int = 1) -> int:
    """Add to a counter and return it. Its row stays locked until the transaction ends."""
    statement = insert(connection, counters).values(name=name, value=by)
    statement = statement.on_conflict_do_update(index_elements=["name"], set_={"value": counters.c.value + by})
    return int(connection.execute(statement.returning(counters.c.value)).scalar_one())


def _is_read_only(file: Path) -> bool:
    return file.exists() and not (os.access(file, os.W_OK) and os.access(file.parent, os.W_OK))


def _open_read_only(file: Path) -> sqlite3.Connection:
    """SQLite cannot make its log here. Without one, no program has the database open, and it is whole by itself."""
    mode = "mode=ro" if file.with_name(f"{file.name}-wal").exists() else "immutable=1"
    return sqlite3.connect(
        f"{file.absolute().as_uri()}?{mode}", uri=True, isolation_level=None, check_same_thread=False
    )


def _engine(location: Path | str, read_only: bool) -> Engine:
    try:
        url = URL.create("sqlite", database=str(location)) if isinstance(location, Path) else make_url(location)
    except (ArgumentError, ValueError):
        raise VeracityError("setting database.url: not a database URL") from None
    options: dict[str, Any] = {
        "json_serializer": lambda value: orjson.dumps(value, option=_JSON_OPTIONS).decode(),
        "json_deserializer": orjson.loads,
        "hide_parameters": True,
        "max_overflow": -1,
    }
    if url.get_backend_name() == "sqlite":
        if read_only:
            options["creator"] = partial(_open_read_only, Path(location))
        engine = create_engine(url, connect_args={"timeout": _SQLITE_WAIT_SECONDS, "isolation_level": None}, **options)
        event.listen(engine, "connect", _tune_sqlite)
        return engine
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise VeracityError("setting database.url: only sqlite:// and postgresql:// are supported")
    try:
        url = url.set(drivername="postgresql+psycopg")
        engine = create_engine(url, pool_pre_ping=True, connect_args=_postgresql_options(url), **options)
    except ImportError:
        raise VeracityError("PostgreSQL needs the `cluster` extra: pip install '.[cluster]'") from None
    event.listen(engine, "connect", _tune_postgresql)
    return engine


def _postgresql_options(url: URL) -> dict[str, int]:
    """Without these, a server that vanishes from the network is waited for for hours."""
    options = {"connect_timeout": 10, "keepalives_idle": 20, "keepalives_interval": 5, "tcp_user_timeout": 60_000}
    return {name: value for name, value in options.items() if name not in url.query}


def without_nul(text: str) -> str:
    """PostgreSQL's text cannot hold NUL."""
    return text.replace("\0", " ")


def _tune_postgresql(connection: Any, _: object) -> None:
    from psycopg.types.string import StrDumperUnknown

    class TextDumper(StrDumperUnknown):
        def dump(self, obj: str) -> Any:
            return super().dump(without_nul(obj))

    connection.adapters.register_dumper(str, TextDumper)
    # A machine that vanishes in the middle of a transaction would keep its locks, and so stop every other.
    connection.execute("SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 3; SET tcp_keepalives_count = 3")
    connection.execute("SET tcp_user_timeout = 60000")
    connection.commit()


def _tune_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript("PRAGMA synchronous=FULL; PRAGMA cache_size=-20000; PRAGMA journal_size_limit=67108864")
    connection.execute("PRAGMA secure_delete=ON")  # or a deleted page's text would stay in the file
