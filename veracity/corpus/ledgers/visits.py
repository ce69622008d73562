"""What became of each URL of each crawl, and what follows from that: pages that are gone, and work that failed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import BindParameter, Connection, Row, bindparam, delete, exists, func, select, union_all, update

from veracity.corpus.archive.entries import Drop, Visit
from veracity.corpus.database import insert
from veracity.corpus.ledgers import crawls
from veracity.corpus.schema.crawls import visits
from veracity.corpus.schema.pages import claims, pages
from veracity.corpus.urls import url_id

MAY_PASS = (
    Drop.BAD_CERTIFICATE,
    Drop.CONNECTION_FAILED,
    Drop.CRASHED,
    Drop.RATE_LIMITED,
    Drop.ROBOTS_UNAVAILABLE,
    Drop.SERVER_ERROR,
    Drop.TIMEOUT,
)
"""The reasons that another try could mend."""

_IDS: BindParameter[int] = bindparam("ids", expanding=True)
_OF_IDS = visits.c.url_id.in_(_IDS)
_LED_ELSEWHERE = func.coalesce(visits.c.page_id, visits.c.missing_id) != visits.c.url_id
_ABSENCES = union_all(
    select(visits.c.missing_id.label("page_id"), visits.c.visited_at).where(visits.c.missing_id.in_(_IDS)),
    select(visits.c.url_id, visits.c.visited_at).where(_OF_IDS, _LED_ELSEWHERE),
).subquery()
_GONE_SINCE = (
    select(pages.c.id, func.min(_ABSENCES.c.visited_at))
    .join_from(_ABSENCES, pages, pages.c.id == _ABSENCES.c.page_id)
    .where(_ABSENCES.c.visited_at > pages.c.checked_at, pages.c.gone_at.is_(None))
    .group_by(pages.c.id)
)


def record_visits(connection: Connection, crawl_id: str, ends: Sequence[tuple[Visit, Drop | None, str | None]]) -> None:
    """Each end is a visit, and a reason and detail if it gave no page. A URL counts once, and a page beats a reason."""
    rows = [
        {
            "crawl_id": crawl_id,
            "url_id": url_id(visit.requested_url),
            "url": visit.requested_url,
            "depth": visit.depth,
            "visited_at": visit.time,
            "page_id": None if reason else url_id(visit.url),
            "missing_id": url_id(visit.url) if reason is Drop.GONE else None,
            "reason": reason and reason.value,
            "detail": detail,
        }
        for visit, reason, detail in sorted(ends, key=lambda end: end[1] is not None)
    ]
    if not rows:
        return
    mended = delete(visits).where(visits.c.crawl_id == crawl_id, _OF_IDS, visits.c.reason.is_not(None))
    stored = [row["url_id"] for row in rows if row["page_id"] is not None]
    withdrawn = connection.scalars(mended.returning(visits.c.reason), {"ids": stored}).all()
    added = connection.scalars(insert(connection, visits).on_conflict_do_nothing().returning(visits.c.reason), rows)
    counts = Counter(reason or crawls.STORED for reason in added)
    counts.subtract(withdrawn)
    crawls.add_tallies(connection, crawl_id, "urls", counts)


def mark_gone(connection: Connection, page_ids: Sequence[int]) -> None:
    """Take the claims from those of these pages that have since given 404 or 410, or moved.

    It goes by the visits, so the order in which segments are stored changes nothing.
    """
    for page_id, gone_at in connection.execute(_GONE_SINCE, {"ids": page_ids}).all():
        # Without validators, a page that comes back is read in full and regains its claims.
        forgotten = dict.fromkeys(("payload_digest", "etag", "last_modified"))
        connection.execute(update(pages).where(pages.c.id == page_id).values(gone_at=gone_at, **forgotten))
        connection.execute(delete(claims).where(claims.c.page_id == page_id))


def failed(connection: Connection) -> Iterator[Row[Any]]:
    """The visits that ended for a reason that may pass, and were their URL's last."""
    later = visits.alias()
    superseded = exists().where(later.c.url_id == visits.c.url_id, later.c.id > visits.c.id)
    query = select(visits).where(visits.c.reason.in_([reason.value for reason in MAY_PASS]), ~superseded)
    yield from connection.execute(query.order_by(visits.c.id).execution_options(yield_per=1000))
