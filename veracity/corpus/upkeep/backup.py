"""Copies a single-machine corpus while it is in use."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from veracity.corpus.archive.storage import SUFFIX, Folder
from veracity.corpus.errors import VeracityError
from veracity.corpus.home import ARCHIVE_FOLDER, DATABASE_FILE, Corpus

_MARK = "backup-of"
_LEFT_OUT = shutil.ignore_patterns(f"{DATABASE_FILE}*", ARCHIVE_FOLDER, "run", "logs", ".*", "*.toml", _MARK)


def back_up(corpus: Corpus, target: Path) -> int:
    """Make `target` a home of its own, or bring an earlier backup there up to date. Returns the segments copied.

    The database goes first, so the archive then holds all that the copy refers to.
    """
    if not corpus.database.is_sqlite or not isinstance(corpus.archive, Folder):
        raise VeracityError("this corpus is in shared stores; back them up with pg_dump and an S3 tool")
    if target.resolve().is_relative_to(corpus.home.resolve()):
        raise VeracityError("the backup must be outside the home")
    mark = target / _MARK
    if target.exists() and any(target.iterdir()) and not (mark.exists() and mark.read_text() == corpus.id):
        raise VeracityError(f"{target} is neither empty nor a backup of this corpus")
    if (target / "run").exists():
        raise VeracityError(f"{target} has been used as a home, and may hold work of its own")
    target.mkdir(parents=True, exist_ok=True)
    mark.write_text(corpus.id)
    snapshot = target / f".{DATABASE_FILE}.partial"
    snapshot.unlink(missing_ok=True)
    corpus.database.copy_to(snapshot)
    with closing(sqlite3.connect(snapshot)) as copy:
        copy.execute("PRAGMA journal_mode=WAL")
    copied = _copy_archive(corpus.archive, Folder(target / ARCHIVE_FOLDER))
    shutil.copytree(corpus.home, target, ignore=_LEFT_OUT, dirs_exist_ok=True)
    for log in target.glob(f"{DATABASE_FILE}-*"):
        log.unlink()
    snapshot.replace(target / DATABASE_FILE)
    return copied


def _copy_archive(source: Folder, target: Folder) -> int:
    """A segment from which a page was deleted has another size, and is copied again."""
    sizes = {path.name: path.stat().st_size for path in target.root.glob("*/*")}
    changed = [path for path in source.root.glob("*/[!.]*") if sizes.get(path.name) != path.stat().st_size]
    for path in changed:
        target.put(path.name.removesuffix(SUFFIX), path.read_bytes())
    return len(changed)
