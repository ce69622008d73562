"""Copies a single-machine corpus while it is in use. What a backup holds is never replaced with something worse."""

import shutil
import sqlite3
import zlib
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Self

from sqlalchemy import Connection, select

from veracity.corpus.archive.entries import Visit
from veracity.corpus.archive.members import members
from veracity.corpus.archive.scrubbing import scrub
from veracity.corpus.archive.segment_reader import DamagedArchive
from veracity.corpus.archive.storage import Folder
from veracity.corpus.database import Database, batches
from veracity.corpus.errors import VeracityError
from veracity.corpus.home import ARCHIVE_FOLDER, DATABASE_FILE, Corpus
from veracity.corpus.ledgers import deletions
from veracity.corpus.ledgers.blocks import Blocklist
from veracity.corpus.ledgers.segments import SegmentState
from veracity.corpus.schema.crawls import segments
from veracity.corpus.schema.pages import pages
from veracity.corpus.upkeep.audit import Finding, check_database, unknown

_MARK = "backup-of"
_LEFT_OUT = shutil.ignore_patterns(f"{DATABASE_FILE}*", ARCHIVE_FOLDER, "run", "logs", ".*", "*.toml", _MARK)


@dataclass(slots=True)
class BackedUp:
    segments: int = 0
    """How many were copied."""
    findings: list[Finding] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Copy:
    """One copy of a segment."""

    data: bytes
    headers: list[dict[str, str]]
    """Of the records before any damage."""
    is_whole: bool

    @classmethod
    def of(cls, data: bytes, entries: int | None) -> Self:
        headers = []
        with suppress(DamagedArchive, zlib.error):
            for member in members(data):
                zlib.decompress(member.data, wbits=31)  # for its checksum
                headers.append(member.headers)
            return cls(data, headers, entries in (None, len(headers) - 1))
        return cls(data, headers, False)

    def is_as_good_as(self, other: Self) -> bool:
        """A deletion changes neither the first record of a segment nor the number of its records."""
        if self.is_whole and other.is_whole:
            return self.headers[0] == other.headers[0] and len(self.headers) >= len(other.headers)
        return (self.is_whole, len(self.headers)) > (other.is_whole, len(other.headers))


def back_up(corpus: Corpus, target: Path) -> BackedUp:
    """Make `target` a home of its own, or bring an earlier backup there up to date.

    The database goes first, so the archive then holds all that the copy refers to.
    """
    if not corpus.database.is_sqlite or not isinstance(corpus.archive, Folder):
        raise VeracityError("this corpus is in shared stores; back them up with pg_dump and an S3 tool")
    _claim(target, corpus)
    sealed = set(corpus.archive.names())
    snapshot = target / f".{DATABASE_FILE}.partial"
    snapshot.unlink(missing_ok=True)
    try:
        corpus.database.copy_to(snapshot)
        with closing(Database(snapshot)) as copy, copy.read() as connection:
            done = BackedUp(findings=list(check_database(connection)))
            _refuse_if_worse(connection, done.findings, target / DATABASE_FILE)
            _copy_archive(connection, corpus.archive, sealed, Folder(target / ARCHIVE_FOLDER), done)
        with closing(sqlite3.connect(snapshot)) as file:
            file.execute("PRAGMA journal_mode=WAL")
        _copy_other_files(corpus.home, target)
        for log in target.glob(f"{DATABASE_FILE}-*"):
            log.unlink()
        snapshot.replace(target / DATABASE_FILE)
    finally:
        snapshot.unlink(missing_ok=True)
    return done


def _claim(target: Path, corpus: Corpus) -> None:
    if target.resolve().is_relative_to(corpus.home.resolve()):
        raise VeracityError("the backup must be outside the home")
    mark = target / _MARK
    if target.exists() and any(target.iterdir()) and not (mark.exists() and mark.read_text() == corpus.id):
        raise VeracityError(f"{target} is neither empty nor a backup of this corpus")
    if (target / "run").exists():
        raise VeracityError(f"{target} has been used as a home, and may hold work of its own")
    target.mkdir(parents=True, exist_ok=True)
    mark.write_text(corpus.id)


def _refuse_if_worse(snapshot: Connection, faults: list[Finding], earlier: Path) -> None:
    if not earlier.exists():
        return
    lost: Counter[str] = Counter()
    with suppress(VeracityError), closing(Database(earlier)) as database, database.read() as connection:
        # A segment's row is never removed, and a page's only with a visit to show for it.
        listed = set(connection.scalars(select(segments.c.name)))
        lost["segments"] = len(listed.difference(snapshot.scalars(select(segments.c.name))))
        for held in batches(connection.execute(select(pages.c.url, pages.c.requested_url))):
            lost["pages"] += len(unknown(snapshot, [Visit(*page, 0, 0) for page in held]))
    if lost.total():
        cause = f"has lost {lost['pages']:,} pages and {lost['segments']:,} segments that the backup's has"
    elif faults:
        cause = f"has {len(faults):,} faults, which `veracity check` lists"
    else:
        return
    raise VeracityError(f"the home's database {cause}, so the backup is left as it was")


def _copy_archive(snapshot: Connection, home: Folder, sealed: set[str], backup: Folder, done: BackedUp) -> None:
    """A segment that was sealed after the snapshot waits for the next backup."""
    ledger = {row.name: row for row in snapshot.execute(select(segments.c.name, segments.c.entries, segments.c.state))}
    deleted = cache(partial(deletions.since_start_of, snapshot))
    for name in sorted(sealed.union(ledger, backup.names())):
        row, ours, theirs = ledger.get(name), _content(home, name), _content(backup, name)
        read = partial(_Copy.of, entries=row.entries if row else None)
        new = None if ours is None else read(ours)
        old = new if theirs == ours else None if theirs is None else read(theirs)
        best = new if new and (old is None or new.is_as_good_as(old)) else old
        if best and (data := _without_deleted(best, deleted)) != theirs:
            backup.put(name, data)
            done.segments += best is new
        held = "the backup has a whole copy" if best and best.is_whole else "the backup has no whole copy"
        if new is None and row and row.state != SegmentState.EXPIRED:
            done.findings.append(Finding("missing segment", name, held))
        elif new and (best is not new or not new.is_whole):
            done.findings.append(Finding("damaged segment", name, held))
        elif new and old and not old.is_whole:
            done.findings.append(
                Finding("damaged copy of segment", name, "the backup has a whole one now", harmless=True)
            )


def _content(archive: Folder, name: str) -> bytes | None:
    try:
        return archive.get(name)
    except FileNotFoundError:
        return None
    except OSError:  # such as a bad sector
        return b""


def _without_deleted(copy: _Copy, deleted: Callable[[str], Blocklist]) -> bytes:
    targets = deleted(copy.headers[0].get("Veracity-Crawl", "") if copy.headers else "")
    return scrub(copy.data, targets.covers).data if targets.targets else copy.data


def _copy_other_files(source: Path, target: Path) -> None:
    """Without their modes, or the backup of a read-only home could not be added to."""
    names = [path.name for path in source.iterdir()]
    for name in set(names) - _LEFT_OUT(source, names):
        if (source / name).is_dir():
            (target / name).mkdir(exist_ok=True)
            _copy_other_files(source / name, target / name)
        else:
            shutil.copyfile(source / name, target / name)
