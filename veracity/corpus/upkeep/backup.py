"""Copies a single-machine corpus while it is in use. What a backup holds is never replaced with something worse."""

import shutil
import sqlite3
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from sqlalchemy import Connection, Table, select

from veracity.corpus.archive.copies import Copy
from veracity.corpus.archive.entries import Visit
from veracity.corpus.archive.scrubbing import scrub
from veracity.corpus.archive.storage import Folder
from veracity.corpus.database import Database, batches
from veracity.corpus.errors import VeracityError
from veracity.corpus.home import ARCHIVE_FOLDER, DATABASE_FILE, Corpus
from veracity.corpus.ledgers import deletions
from veracity.corpus.ledgers.blocks import Blocklist
from veracity.corpus.ledgers.removals import rows_removed
from veracity.corpus.ledgers.segments import SegmentState
from veracity.corpus.plurals import counted
from veracity.corpus.schema.crawls import segments
from veracity.corpus.schema.graph import domain_ranks
from veracity.corpus.schema.labels import labels
from veracity.corpus.schema.models import model_choices, models
from veracity.corpus.schema.pages import blocks, pages
from veracity.corpus.schema.submissions import watches
from veracity.corpus.upkeep.audit import LISTED, Finding, check_database, unknown

_MARK = "backup-of"
_NOT_ARCHIVED = {
    "label": labels,
    "model": models,
    "model choice": model_choices,
    "watch": watches,
    "block": blocks,
    "domain rank": domain_ranks,
}
_LEFT_OUT = shutil.ignore_patterns(f"{DATABASE_FILE}*", ARCHIVE_FOLDER, "run", "logs", ".*", "*.toml", _MARK)


@dataclass(slots=True)
class BackedUp:
    segments: int = 0
    """How many were copied."""
    findings: list[Finding] = field(default_factory=list)


def back_up(corpus: Corpus, target: Path) -> BackedUp:
    """Make `target` a home of its own, or bring an earlier backup there up to date.

    The database goes first, so the archive then holds all that the copy refers to.
    """
    if not corpus.database.is_sqlite or not isinstance(corpus.archive, Folder):
        raise VeracityError("this corpus is in shared stores; back them up with pg_dump and an S3 tool")
    sealed = set(corpus.archive.names())
    _claim(target, corpus, sealed)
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
        (target / _MARK).write_text(corpus.id)
    finally:
        snapshot.unlink(missing_ok=True)
    return done


def _claim(target: Path, corpus: Corpus, sealed: set[str]) -> None:
    if target.resolve().is_relative_to(corpus.home.resolve()):
        raise VeracityError("the backup must be outside the home")
    mark = target / _MARK
    if not mark.exists():
        if target.exists() and any(target.iterdir()):
            raise VeracityError(f"{target} is neither empty nor a backup; give a new folder")
    # A database that was rebuilt from nothing has a new id, but the same segments.
    elif mark.read_text() != corpus.id and sealed.isdisjoint(Folder(target / ARCHIVE_FOLDER).names()):
        raise VeracityError(f"{target} is a backup that has nothing in common with this corpus; give a new folder")
    if (target / "run").exists():
        raise VeracityError(f"{target} has been used as a home, and may hold work of its own")
    target.mkdir(parents=True, exist_ok=True)
    if not mark.exists():
        mark.write_text(corpus.id)


def _refuse_if_worse(snapshot: Connection, faults: list[Finding], earlier: Path) -> None:
    if not earlier.exists():
        return
    lost: Counter[str] = Counter()
    with suppress(VeracityError), closing(Database(earlier)) as database, database.read() as connection:
        # A segment's row is never removed, and a page's only with a visit to show for it.
        lost["segment"] = _lost_rows(connection, snapshot, segments)
        for held in batches(connection.execute(select(pages.c.url, pages.c.requested_url))):
            lost["page"] += len(unknown(snapshot, [Visit(*page, 0, 0) for page in held]))
        for noun, table in _NOT_ARCHIVED.items():
            lost[noun] = _lost_rows(connection, snapshot, table)
    if lost.total():
        losses = ", ".join(counted(n, noun, "watches" if noun == "watch" else None) for noun, n in (+lost).items())
        raise VeracityError(
            f"the backup is left as it was, since it has what the home's database has lost: {losses}. To get that back,"
            f" put {earlier} in place of the home's {DATABASE_FILE}* and run `veracity rebuild`;"
            " to do without, back up into a new folder"
        )
    if faults:
        cause = f"the home's database has {counted(len(faults), 'fault')}, which `veracity check` lists"
        raise VeracityError(f"{cause}, so the backup is left as it was")


def _lost_rows(backup: Connection, snapshot: Connection, table: Table) -> int:
    """How many more of the backup's rows are gone than have been removed on purpose since it was made."""
    key, gone = list(table.primary_key), 0
    for held in batches(backup.execute(select(*key))):
        gone += len(set(held).difference(snapshot.execute(select(*key).where(key[0].in_([row[0] for row in held])))))
    removed = max(rows_removed(snapshot, table) - rows_removed(backup, table), 0)
    return max(gone - removed, 0)


def _copy_archive(snapshot: Connection, home: Folder, sealed: set[str], backup: Folder, done: BackedUp) -> None:
    """A segment that was sealed after the snapshot waits for the next backup."""
    ledger = {row.name: row for row in snapshot.execute(LISTED)}
    deleted = cache(partial(deletions.since_start_of, snapshot))
    for name in sorted(sealed.union(ledger, backup.names())):
        row, ours, theirs = ledger.get(name), _content(home, name), _content(backup, name)
        read = partial(Copy.of, listed=row)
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


def _without_deleted(copy: Copy, deleted: Callable[[str], Blocklist]) -> bytes:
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
