"""A corpus: its database and its archive."""

import fcntl
import shutil
import weakref
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import Self

from veracity.corpus.archive.storage import Storage, open_storage
from veracity.corpus.database import Database, DatabaseUnavailable, counter
from veracity.corpus.errors import VeracityError
from veracity.corpus.options import CorpusSettings
from veracity.corpus.upgrade import is_current, upgrade

DATABASE_FILE = "corpus.sqlite"
ARCHIVE_FOLDER = "archive"


@dataclass(frozen=True)
class Corpus(AbstractContextManager["Corpus"]):
    home: Path
    database: Database
    archive: Storage
    id: str
    """Tells this corpus's keys from another's in a shared Redis."""

    @classmethod
    def open(cls, settings: CorpusSettings) -> Self:
        """Open the corpus, making it if it is new."""
        home = settings.home
        home.mkdir(parents=True, exist_ok=True)
        url = settings.database.url
        database = Database(url.get_secret_value() if url else home / DATABASE_FILE)
        if not database.is_sqlite and not settings.archive.url:
            raise VeracityError(
                "a PostgreSQL corpus needs archive.url too: set it to the archive that every machine uses"
            )
        if database.is_read_only:
            database = _readable(database, home / DATABASE_FILE)
        else:
            # SQLite does not wait for a rival while it switches a new file to WAL.
            with (home / ".opening.lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                upgrade(database)
        number = database.ask(counter, "corpus")
        return cls(home, database, _archive_of(settings), f"{number:x}")

    def __exit__(self, *_: object) -> None:
        self.database.close()


def require_corpus(settings: CorpusSettings, *, archive_will_do: bool = False) -> None:
    """For work that makes no sense on a new corpus, where opening a mistyped home would make one."""
    if settings.database.url or (settings.home / DATABASE_FILE).exists():
        return
    if not any(_archive_of(settings).names()):
        raise VeracityError(f"there is no corpus in {settings.home}")
    if not archive_will_do:
        raise VeracityError(f"there is no corpus in {settings.home}, only an archive; `veracity rebuild` restores it")


def _archive_of(settings: CorpusSettings) -> Storage:
    return open_storage(settings.archive.url or str(settings.home / ARCHIVE_FOLDER))


def _readable(database: Database, file: Path) -> Database:
    """A read-only database that has an older format, or a log to recover from, is read through a temporary copy."""
    with suppress(DatabaseUnavailable):
        if is_current(database):
            return database
    database.close()
    copy = Path(mkdtemp(prefix="veracity-"), file.name)
    try:
        for part in filter(Path.exists, (file, file.with_name(f"{file.name}-wal"))):
            shutil.copyfile(part, copy.with_name(part.name))
        with closing(Database(copy)) as writable:
            upgrade(writable)
        database = Database(copy, read_only=True)
    finally:
        weakref.finalize(database, shutil.rmtree, copy.parent, ignore_errors=True)
    return database
