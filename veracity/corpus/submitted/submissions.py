"""What the daemon adds to a crawl that no command waits for. It is concluded once nothing more will be added."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, delete, exists, func, select, tuple_, update

from veracity.corpus.database import add_rows
from veracity.corpus.ledgers.crawls import UNFINISHED, CrawlState
from veracity.corpus.schema.crawls import crawls, visits
from veracity.corpus.schema.submissions import items, submissions, webhooks

SCORE = "score"
"""The kind of a crawl that is a list of items."""

_OPEN = submissions.c.concluded_at.is_(None)
_WITH_CRAWL = submissions.join(crawls, crawls.c.id == submissions.c.crawl_id)
_FORGOTTEN_AT_ONCE = 5


@dataclass(frozen=True, slots=True)
class Submission:
    crawl_id: str
    problems: list[str]
    """A line for each provider that failed."""
    awaited_revision: int | None
    concluded_at: float | None


_SUMMARY = select(*(submissions.c[name] for name in Submission.__slots__))


def add(connection: Connection, crawl_id: str, problems: Sequence[str] = (), fingerprint: str | None = None) -> None:
    add_rows(connection, submissions, [{"crawl_id": crawl_id, "problems": problems, "fingerprint": fingerprint}])


def add_problems(connection: Connection, crawl_id: str, problems: Sequence[str]) -> None:
    if problems and (submission := find(connection, crawl_id)):
        known = list(dict.fromkeys([*submission.problems, *problems]))
        connection.execute(update(submissions).where(submissions.c.crawl_id == crawl_id), {"problems": known})


def find(connection: Connection, crawl_id: str) -> Submission | None:
    row = connection.execute(_SUMMARY.where(submissions.c.crawl_id == crawl_id)).first()
    return Submission(*row) if row else None


def with_fingerprint(connection: Connection, fingerprint: str) -> str | None:
    """The crawl that has these very items, unless it was cancelled."""
    same = (submissions.c.fingerprint == fingerprint) & (crawls.c.state != CrawlState.CANCELLED)
    crawl_id: str | None = connection.scalar(select(crawls.c.id).select_from(_WITH_CRAWL).where(same))
    return crawl_id


def count_open(connection: Connection) -> int:
    return connection.scalar(select(func.count()).where(_OPEN)) or 0


def ended(connection: Connection) -> list[Submission]:
    """Those whose crawl has ended, and that are not concluded yet."""
    query = _SUMMARY.select_from(_WITH_CRAWL).where(_OPEN, crawls.c.state.not_in(UNFINISHED))
    return [Submission(*row) for row in connection.execute(query)]


def await_revision(connection: Connection, crawl_id: str, revision: int) -> None:
    connection.execute(update(submissions).where(submissions.c.crawl_id == crawl_id), {"awaited_revision": revision})


def conclude(connection: Connection, crawl_id: str) -> None:
    connection.execute(
        update(submissions).where(submissions.c.crawl_id == crawl_id, _OPEN), {"concluded_at": time.time()}
    )


def pages_of(connection: Connection, crawl_id: str) -> list[int]:
    query = select(visits.c.page_id).where(visits.c.crawl_id == crawl_id, visits.c.page_id.is_not(None))
    return list(connection.scalars(query.distinct()))


def newest_crawls(connection: Connection, states: Sequence[CrawlState], after: str | None, limit: int) -> list[str]:
    """The ids of all crawls, the commands' too, starting after the crawl `after`."""
    query = select(crawls.c.id).order_by(crawls.c.created_at.desc(), crawls.c.id.desc()).limit(limit)
    # A list of items is nothing once its results are forgotten.
    query = query.where((crawls.c.kind != SCORE) | exists().where(submissions.c.crawl_id == crawls.c.id))
    if after is not None:
        last = select(crawls.c.created_at).where(crawls.c.id == after).correlate(None).scalar_subquery()
        query = query.where(tuple_(crawls.c.created_at, crawls.c.id) < tuple_(last, after))
    return list(connection.scalars(query.where(crawls.c.state.in_(states)) if states else query))


def forget_some(connection: Connection, before: float) -> bool:
    """Delete the results and webhooks of a few crawls that were concluded by then. Returns whether there were any."""
    undelivered = select(webhooks.c.crawl_id).where(webhooks.c.due_at.is_not(None))
    query = select(submissions.c.crawl_id).where(submissions.c.concluded_at < before)
    old = connection.scalars(query.where(submissions.c.crawl_id.not_in(undelivered)).limit(_FORGOTTEN_AT_ONCE)).all()
    for table in (items, webhooks, submissions):
        connection.execute(delete(table).where(table.c.crawl_id.in_(old)))
    return bool(old)
