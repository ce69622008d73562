"""Submitted items, each of which ends in one result: a page or a failure."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, select, update

from veracity.corpus.archive.segment_writer import SegmentWriter
from veracity.corpus.database import BATCH, advance, batches, without_nul
from veracity.corpus.facts.claims import ReadClaims, with_claims_read
from veracity.corpus.ledgers.crawls import STORED
from veracity.corpus.page_fields import Page
from veracity.corpus.pages.listing import pages_by_id
from veracity.corpus.schema.crawls import visits
from veracity.corpus.schema.submissions import items, parcels

Result = dict[str, Any]

_WAITING = items.c.sequence.is_(None)


@dataclass(frozen=True, slots=True)
class Failure:
    code: str
    error: str


@dataclass(frozen=True, slots=True)
class Parcel:
    """Supplied content that one worker scores in one go."""

    crawl_id: str
    attempts: int
    content: bytes
    positions: Sequence[int]


def add(connection: Connection, crawl_id: str, rows: Sequence[Mapping[str, Any]]) -> None:
    """Each row has `caller_id`, `digest`, `url_id`, `parcel` and `echoed`."""
    placed = [
        {**row, "crawl_id": crawl_id, "position": position, "caller_id": orjson.dumps(row["caller_id"]).decode()}
        for position, row in enumerate(rows)
    ]
    connection.execute(items.insert(), placed)


def add_parcel(connection: Connection, crawl_id: str, segment: SegmentWriter, urgent: bool) -> None:
    row = {"name": segment.name, "crawl_id": crawl_id, "urgent": urgent, "content": segment.finish()}
    connection.execute(parcels.insert(), row)


def waiting_parcels(connection: Connection, crawl_id: str | None = None) -> dict[str, bool]:
    """Their names, and whether each is urgent."""
    query = select(parcels.c.name, parcels.c.urgent)
    return dict(connection.execute(query.where(parcels.c.crawl_id == crawl_id) if crawl_id else query).all())


def take_parcel(connection: Connection, name: str) -> Parcel | None:
    """Counts an attempt. Returns None if the parcel has been scored, or its crawl cancelled."""
    counted = update(parcels).where(parcels.c.name == name).values(attempts=parcels.c.attempts + 1)
    row = connection.execute(counted.returning(parcels.c.crawl_id, parcels.c.attempts, parcels.c.content)).first()
    positions = connection.scalars(select(items.c.position).where(items.c.parcel == name).order_by("position")).all()
    return Parcel(row.crawl_id, row.attempts - 1, row.content, positions) if row else None


def drop_parcel(connection: Connection, name: str) -> None:
    connection.execute(delete(parcels).where(parcels.c.name == name))


def settle(connection: Connection, crawl_id: str, outcomes: Mapping[int, Page | Failure]) -> None:
    """Give items their results, by position. An item that has one keeps it."""
    for positions in batches(sorted(outcomes)):
        # The counter's lock lasts until the commit, so a reader's cursor can pass no result that is yet to show.
        first = advance(connection, "results") * BATCH
        query = select(items.c.position, items.c.digest, items.c.echoed).where(items.c.crawl_id == crawl_id, _WAITING)
        waiting = connection.execute(query.where(items.c.position.in_(positions)).order_by("position")).all()
        scored_before = _scored_before(connection, [item.digest for item in waiting])
        rows = []
        for sequence, (position, digest, echoed) in enumerate(waiting, first):
            outcome = outcomes[position]
            if isinstance(outcome, Failure):
                error = without_nul(outcome.error)
                row = {"page": None, "code": outcome.code, "error": error, "is_repeat": digest in scored_before}
            else:
                row = {
                    "page": outcome | echoed,
                    "code": None,
                    "error": None,
                    "is_repeat": scored_before.get(digest, False),
                }
            rows.append(row | {"at": position, "sequence": sequence})
        if rows:
            connection.execute(
                update(items).where(items.c.crawl_id == crawl_id, items.c.position == bindparam("at")), rows
            )


def settle_fetched(connection: Connection, crawl_id: str) -> None:
    """Give each item whose URL the crawl is done with its page as it is stored now, or its failure."""
    visited = (visits.c.crawl_id == items.c.crawl_id) & (visits.c.url_id == items.c.url_id)
    query = select(items.c.position, visits.c.url, visits.c.page_id, visits.c.reason, visits.c.detail)
    rows = connection.execute(query.join_from(items, visits, visited).where(items.c.crawl_id == crawl_id, _WAITING))
    fetched = rows.all()
    # Reading would hold up this transaction, so the claims are kept unread until someone asks for the result.
    became = _became(connection, fetched, list)
    settle(connection, crawl_id, dict(zip([row.position for row in fetched], became, strict=True)))


def fail_rest(connection: Connection, crawl_id: str, failure: Failure) -> None:
    waiting = connection.scalars(select(items.c.position).where(items.c.crawl_id == crawl_id, _WAITING))
    settle(connection, crawl_id, dict.fromkeys(waiting, failure))
    connection.execute(delete(parcels).where(parcels.c.crawl_id == crawl_id))


def count_waiting(connection: Connection) -> int:
    return connection.scalar(select(func.count()).where(_WAITING)) or 0


def tally(connection: Connection, crawl_id: str) -> tuple[Counter[str], int]:
    """A crawl's results by outcome, as `crawls.tally` counts them, and how many items wait."""
    query = select(items.c.code, func.count(items.c.sequence), func.count()).where(items.c.crawl_id == crawl_id)
    rows = connection.execute(query.group_by(items.c.code)).all()
    outcomes = Counter({code or STORED: settled for code, settled, _ in rows})
    return outcomes, sum(total for _, _, total in rows) - outcomes.total()


def results(
    connection: Connection, crawl_id: str | None, after: int, limit: int, read: ReadClaims | None
) -> list[Result]:
    """One crawl's results in the order that they came or, with no crawl, every crawl's without the repeats."""
    wanted: ColumnElement[bool] = items.c.crawl_id == crawl_id if crawl_id else items.c.is_repeat.is_(False)
    query = select(items).where(wanted, items.c.sequence > after).order_by(items.c.sequence).limit(limit)
    return [
        _result(
            row.sequence,
            row.crawl_id,
            orjson.loads(row.caller_id),
            with_claims_read(row.page, read) if row.page else Failure(row.code, row.error),
        )
        for row in connection.execute(query)
    ]


def visit_results(
    connection: Connection, crawl_id: str, after: int, limit: int, read: ReadClaims | None
) -> list[Result]:
    """The same for a search or a crawl, where a result's id is the URL that was asked for."""
    query = select(visits).where(visits.c.crawl_id == crawl_id, visits.c.id > after).order_by(visits.c.id)
    rows = connection.execute(query.limit(limit)).all()
    return [
        _result(row.id, crawl_id, row.url, outcome)
        for row, outcome in zip(rows, _became(connection, rows, read), strict=True)
    ]


def _became(connection: Connection, visited: Sequence[Any], read: ReadClaims | None) -> list[Page | Failure]:
    pages = pages_by_id(connection, (visit.page_id for visit in visited), read)
    return [
        pages[visit.page_id] | {"requested_url": visit.url}
        if visit.page_id in pages
        else Failure(visit.reason or "deleted", visit.detail or "the page has been deleted")
        for visit in visited
    ]


def _scored_before(connection: Connection, digests: Collection[str]) -> dict[str, bool]:
    """For each item that has had a result, whether any was a page."""
    query = select(items.c.digest, func.count() > func.count(items.c.code))
    query = query.where(items.c.digest.in_(digests), items.c.is_repeat.is_(False)).group_by(items.c.digest)
    return dict(connection.execute(query).all())


def _result(cursor: int, crawl_id: str, caller_id: str | int, outcome: Page | Failure) -> Result:
    about = {"id": caller_id, "job": crawl_id, "cursor": str(cursor)}
    if isinstance(outcome, Failure):
        return about | {"status": "failed", "page": None, "code": outcome.code, "error": outcome.error}
    return about | {"status": "scored", "page": outcome, "code": None, "error": None}
