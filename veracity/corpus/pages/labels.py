"""Raters' labels, and the stored pages that they belong to."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, func, select

from veracity.corpus.database import batches, insert
from veracity.corpus.ledgers.removals import remove_rows
from veracity.corpus.records import PageType, Verdict
from veracity.corpus.schema.crawls import VISIT_OF_HIT, hits, visits
from veracity.corpus.schema.labels import labels
from veracity.corpus.schema.pages import pages
from veracity.corpus.urls import url_id

_OPTIONAL = ("verdict", "type", "collection", "query")


@dataclass(frozen=True, slots=True)
class Label:
    url: str
    rater: str
    verdict: Verdict | None = None
    type: PageType | None = None
    collection: str | None = None
    """Names a set of labels, so that one set can train a model and another test it."""
    query: str | None = None
    """The search that found the page, if it was made elsewhere."""
    labelled_at: float | None = None


def put_labels(connection: Connection, given: Sequence[Label]) -> None:
    """A rater has one label for an address. What a new label leaves out is kept from the old one."""
    statement = insert(connection, labels)
    changes: dict[str, Any] = {name: func.coalesce(statement.excluded[name], labels.c[name]) for name in _OPTIONAL}
    changes["labelled_at"] = statement.excluded.labelled_at
    now = time.time()
    rows = [
        {"url_id": url_id(label.url), "url": label.url, "rater": label.rater, "labelled_at": now}
        | {name: getattr(label, name) for name in _OPTIONAL}
        for label in given
    ]
    if rows:
        connection.execute(statement.on_conflict_do_update(index_elements=labels.primary_key, set_=changes), rows)


def remove_label(connection: Connection, url: str, rater: str) -> bool:
    """Returns whether there was one."""
    return bool(remove_rows(connection, labels, labels.c.url_id.in_(_names(connection, url)), labels.c.rater == rater))


def labels_of(connection: Connection, url: str) -> list[Label]:
    """Each rater's label for the page at this address, in order of the raters' names."""
    query = select(labels).where(labels.c.url_id.in_(_names(connection, url))).order_by(labels.c.labelled_at)
    return _latest(map(_label, connection.execute(query)))


def labels_by_page(connection: Connection) -> dict[str, list[Label]]:
    """Every label, under its stored page's address, or under its own while there is no such page."""
    everything = [_label(row) for row in connection.execute(select(labels).order_by(labels.c.labelled_at))]
    stored = stored_addresses(connection, {label.url for label in everything})
    grouped: defaultdict[str, list[Label]] = defaultdict(list)
    for label in everything:
        grouped[stored.get(label.url, label.url)].append(label)
    return {url: _latest(grouped[url]) for url in sorted(grouped)}


def raters(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(labels.c.rater).distinct()))


def stored_addresses(connection: Connection, urls: Iterable[str]) -> dict[str, str]:
    """For each address that has a stored page, that page's address. They differ after a redirect."""
    found: dict[str, str] = {}
    for ids in batches(map(url_id, urls)):
        led_to = select(visits.c.url, pages.c.url).join_from(visits, pages, pages.c.id == visits.c.page_id)
        found.update(connection.execute(led_to.where(visits.c.url_id.in_(ids)).order_by(visits.c.id)).all())
        found.update((url, url) for url in connection.scalars(select(pages.c.url).where(pages.c.id.in_(ids))))
    return found


def queries_of(connection: Connection, urls: Iterable[str]) -> dict[str, set[str]]:
    """The searches that found each of these stored pages."""
    address = {url_id(url): url for url in urls}
    queries: defaultdict[str, set[str]] = defaultdict(set)
    asked = select(visits.c.page_id, hits.c.query).join_from(hits, visits, VISIT_OF_HIT).distinct()
    for ids in batches(address):
        for page_id, query in connection.execute(asked.where(visits.c.page_id.in_(ids))):
            queries[address[page_id]].add(query)
    return dict(queries)


def _names(connection: Connection, url: str) -> list[int]:
    """The ids of this address and of those that stand for it, having redirected to it."""
    asked = set(connection.scalars(select(visits.c.url).where(visits.c.page_id == url_id(url)))) - {url}
    return [url_id(url), *(url_id(name) for name, page in stored_addresses(connection, asked).items() if page == url)]


def _latest(oldest_first: Iterable[Label]) -> list[Label]:
    by_rater = {label.rater: label for label in oldest_first}
    return [by_rater[rater] for rater in sorted(by_rater)]


def _label(row: Any) -> Label:
    verdict, page_type = row.verdict and Verdict(row.verdict), row.type and PageType(row.type)
    return Label(row.url, row.rater, verdict, page_type, row.collection, row.query, row.labelled_at)
