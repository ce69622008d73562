"""What has been deleted, and when. A deletion holds for every job that had begun before it."""

import time

from sqlalchemy import Connection, func, select

from veracity.corpus.database import advance, counter
from veracity.corpus.ledgers.blocks import Blocklist
from veracity.corpus.schema.crawls import crawls
from veracity.corpus.schema.pages import deletions


def record(connection: Connection, targets: Blocklist) -> None:
    note_change(connection)
    connection.execute(deletions.insert(), [{"target": each, "deleted_at": time.time()} for each in targets.targets])


def since_start_of(connection: Connection, crawl_id: str) -> Blocklist:
    """All of them, for a crawl that is not known."""
    began = func.coalesce(select(crawls.c.created_at).where(crawls.c.id == crawl_id).scalar_subquery(), 0)
    return Blocklist(frozenset(connection.scalars(select(deletions.c.target).where(deletions.c.deleted_at >= began))))


def note_change(connection: Connection) -> None:
    advance(connection, "deletions")


def changes(connection: Connection) -> int:
    """Rises with each step of a deletion. A worker that read its segment before one must read it again."""
    return counter(connection, "deletions")
