"""Writes what a segment held into the database. Every step can be repeated, in any order of segments."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, delete, select, update

from veracity.corpus.archive.entries import Drop, Dropped, LookedUp, Scored, Searched, Unchanged, Visit
from veracity.corpus.database import add_rows, batches, put_rows, without_nul
from veracity.corpus.ledgers.visits import mark_gone, record_visits
from veracity.corpus.packing import pack, unpack
from veracity.corpus.pages.versions import FIRST_INTERVAL, Version, believed, versions_of
from veracity.corpus.records import FINDER
from veracity.corpus.schema.crawls import hits
from veracity.corpus.schema.graph import inlink_lists
from veracity.corpus.schema.pages import claims, contents, history, pages
from veracity.corpus.urls import site_of, url_id

Outcome = Scored | Unchanged | Dropped


def store_outcomes(connection: Connection, crawl_id: str, outcomes: Sequence[Outcome]) -> None:
    store_pages(connection, [outcome for outcome in outcomes if isinstance(outcome, Scored)])
    _confirm(connection, [outcome for outcome in outcomes if isinstance(outcome, Unchanged) and outcome.checked])
    record_visits(connection, crawl_id, [_visited(outcome) for outcome in outcomes])
    touched = {url for outcome in outcomes for url in (outcome.visit.url, outcome.visit.requested_url)}
    mark_gone(connection, [url_id(url) for url in touched])


def store_pages(connection: Connection, scored: Sequence[Scored]) -> None:
    """Each page becomes its address's current version, unless a later one is stored. The history keeps them all."""
    add_rows(connection, history, [_verdict_fields(page) | {"page_id": page.page_id} for page in scored])
    stored = versions_of(connection, (page.visit.url for page in scored))
    latest = {page.visit.url: page for page in sorted(scored, key=lambda page: believed(page.visit.time))}
    newer = [
        page
        for url, page in latest.items()
        if url not in stored or believed(stored[url].fetched_at) <= believed(page.visit.time)
    ]
    # The full-text index writes a new tree each time that ids go down.
    newer.sort(key=lambda page: page.page_id)
    for ids in batches(page.page_id for page in newer):
        connection.execute(delete(contents).where(contents.c.page_id.in_(ids)))
        connection.execute(delete(claims).where(claims.c.page_id.in_(ids)))
    put_rows(connection, pages, [_page_row(page, stored.get(page.visit.url)) for page in newer])
    for batch in batches(newer, 500):
        # One statement: SQLite flushes the full-text index after each statement that has a trigger.
        connection.execute(contents.insert().returning(contents.c.page_id), [_content_row(page) for page in batch])
    add_rows(connection, claims, [row for page in newer for row in _claim_rows(page)])


def store_replies(connection: Connection, crawl_id: str, replies: Sequence[Searched | LookedUp]) -> None:
    for reply in replies:
        if isinstance(reply, Searched):
            known = select(hits.c.query, hits.c.engine, hits.c.rank, hits.c.url).where(hits.c.crawl_id == crawl_id)
            seen = set(connection.execute(known))
            rows = [
                _fields(hit) | {"crawl_id": crawl_id, "url_id": url_id(hit.url), "searched_at": reply.time}
                for hit in reply.hits
                if (hit.query, hit.engine, hit.rank, hit.url) not in seen
            ]
            add_rows(connection, hits, rows)
        else:
            rows = [
                {"url_id": url_id(item.url), "provider": item.provider, "sources": item.sources, "total": item.total}
                | {"fetched_at": reply.time}
                for item in reply.inlinks
            ]
            put_rows(connection, inlink_lists, rows)


def stored_links(connection: Connection, urls: Collection[str]) -> dict[int, tuple[list[str], frozenset[str]]]:
    """The links and the nofollow links of stored pages, by page id."""
    query = select(contents.c.page_id, contents.c.links, contents.c.nofollow)
    rows = connection.execute(query.where(contents.c.page_id.in_([url_id(url) for url in urls])))
    return {row.page_id: (unpack(row.links), frozenset(unpack(row.nofollow))) for row in rows}


def _confirm(connection: Connection, unchanged: Sequence[Unchanged]) -> None:
    stored = versions_of(connection, (entry.visit.url for entry in unchanged))
    for entry in unchanged:
        version = stored.get(entry.visit.url)
        if version and believed(version.checked_at) < entry.visit.time:
            values = {"checked_at": entry.visit.time, "revisit_after": version.next_interval(changed=False)}
            connection.execute(update(pages).where(pages.c.id == url_id(version.url)), values)


def _visited(outcome: Outcome) -> tuple[Visit, Drop | None, str | None]:
    if isinstance(outcome, Dropped):
        return outcome.visit, outcome.reason, without_nul(outcome.detail)
    return outcome.visit, None, None


def _verdict_fields(page: Scored) -> dict[str, Any]:
    judgement = page.assessment.judgement
    return {
        "fetched_at": page.visit.time,
        "model": page.assessment.model,
        "findings": page.assessment.findings,
        "content_hash": page.assessment.content_hash,
        "reliability": judgement.reliability,
        "verdict": judgement.verdict.value,
        "type": judgement.type.value,
        "segment": page.segment,
    }


def _page_row(page: Scored, earlier: Version | None) -> dict[str, Any]:
    assessment, visit = page.assessment, page.visit
    interval = FIRST_INTERVAL
    if earlier:
        rescored = earlier.fetched_at == visit.time
        changed = earlier.content_hash != assessment.content_hash
        interval = earlier.revisit_after if rescored else earlier.next_interval(changed)
    return _verdict_fields(page) | {
        "id": page.page_id,
        "url": visit.url,
        "requested_url": visit.requested_url,
        "site": visit.source or site_of(visit.url),
        "title": without_nul(assessment.title),
        "language": assessment.language,
        "author": without_nul(assessment.signals["author"] or "") or None,
        "published": assessment.signals["published"],
        "opt_outs": assessment.opt_outs,
        "fingerprint": assessment.fingerprint,
        "position": page.position,
        "payload_digest": page.digest,
        "etag": page.etag,
        "last_modified": page.last_modified,
        "checked_at": max(visit.time, believed(earlier.checked_at) if earlier else 0),
        "revisit_after": interval,
        "gone_at": None,
        "finder": FINDER,
    }


def _content_row(page: Scored) -> dict[str, Any]:
    assessment = page.assessment
    return {
        "page_id": page.page_id,
        "title": without_nul(assessment.title),
        "text": without_nul(assessment.text),
        "reasons": assessment.judgement.reasons,
        "signals": assessment.signals,
        "features": assessment.features,
        "links": pack(assessment.links),
        "nofollow": pack(assessment.nofollow),
    }


def _claim_rows(page: Scored) -> list[dict[str, Any]]:
    return [
        _fields(claim) | {"page_id": page.page_id, "position": position}
        for position, claim in enumerate(page.assessment.claims)
    ]


def _fields(record: Any) -> dict[str, Any]:
    values = ((name, getattr(record, name)) for name in record.__slots__)
    return {name: without_nul(value) if isinstance(value, str) else value for name, value in values}
