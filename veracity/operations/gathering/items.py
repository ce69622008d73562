"""Accepts a list of items to score in the background.

A bare URL is fetched like any seed, and its page joins the corpus. Supplied content is scored and thrown away: it is
only the caller's word for what a URL holds, so it never replaces a crawled page or has a vote on a fact.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, field
from hashlib import sha256
from typing import Any

from redis import RedisError

from veracity.corpus.archive.entries import Captured, Drop, Dropped, Response
from veracity.corpus.archive.segment_writer import SEGMENT_ENTRIES, SegmentWriter
from veracity.corpus.errors import VeracityError
from veracity.corpus.ledgers import crawls
from veracity.corpus.submitted import items, submissions
from veracity.corpus.submitted.items import Failure
from veracity.corpus.submitted.submissions import SCORE
from veracity.corpus.submitted.webhooks import Webhook
from veracity.corpus.urls import typed_url, url_id
from veracity.crawler.options import CrawlRules
from veracity.io.documents import Input, from_row
from veracity.operations.gathering.submitting import begin, queue_up, require_room
from veracity.workers.services.runtime import Runtime


@dataclass(frozen=True, slots=True)
class Item:
    id: str | int | None = None
    url: str | None = None
    title: str | None = None
    html: str | None = None
    text: str | None = None

    def supplied(self) -> Input | None:
        """The content that came with it, if any did."""
        if self.html is None and self.text is None:
            return None
        return from_row({"url": self.url, "title": self.title, "html": self.html, "text": self.text})

    def address(self) -> str:
        """What to fetch, for an item with no content."""
        if self.url is None:
            raise VeracityError("give `html`, `text` or `url`")
        return typed_url(self.url)

    def digest(self) -> str:
        return sha256(json.dumps(astuple(self)).encode()).hexdigest()[:32]


@dataclass(slots=True)
class _Plan:
    rows: list[dict[str, Any]] = field(default_factory=list)
    seeds: dict[str, None] = field(default_factory=dict)
    parcels: list[SegmentWriter] = field(default_factory=list)
    failures: dict[int, Failure] = field(default_factory=dict)

    def add(self, item: Item, digest: str) -> None:
        row: dict[str, Any] = {"caller_id": item.id, "digest": digest, "url_id": None, "parcel": None, "echoed": {}}
        try:
            if content := item.supplied():
                row["parcel"] = self._pack(content.entry)
                row["echoed"] = {**content.echoed, "requested_url": item.url}
            else:
                self.seeds[url := item.address()] = None
                row["url_id"] = url_id(url)
        except VeracityError as error:
            is_address = item.html is None and item.text is None
            self.failures[len(self.rows)] = Failure(Drop.INVALID_URL if is_address else Drop.UNREADABLE, str(error))
        self.rows.append(row)

    def _pack(self, entry: Captured | Response | Dropped) -> str:
        if isinstance(entry, Dropped):
            raise VeracityError(entry.detail)
        if not self.parcels or self.parcels[-1].is_full:
            self.parcels.append(SegmentWriter(SCORE))
        self.parcels[-1].add(entry)
        return self.parcels[-1].name


def submit_items(runtime: Runtime, given: Sequence[Item], webhook: Webhook | None = None) -> str:
    """Returns the crawl's id. The same items, in any order, give the same crawl again unless it was cancelled."""
    distinct = _distinct(given)
    fingerprint = sha256("".join(sorted(distinct)).encode()).hexdigest()
    plan = _Plan()
    for digest, item in distinct.items():
        plan.add(item, digest)
    # A short list has someone waiting for it. A long one must not hold up searches.
    urgent = len(distinct) <= SEGMENT_ENTRIES
    rules = CrawlRules.of(runtime.settings.crawl, depth=0, max_pages=None, urgent=urgent)

    with runtime.corpus.database.write() as connection:
        queue_up(connection)
        if crawl_id := submissions.with_fingerprint(connection, fingerprint):
            begin(connection, crawl_id, webhook)
            return crawl_id
        require_room(connection, runtime, len(distinct))
        label = f"items {fingerprint[:16]}"
        crawl_id, _ = crawls.accept(connection, SCORE, label, rules.model_dump(), list(plan.seeds))
        items.add(connection, crawl_id, plan.rows)
        items.settle(connection, crawl_id, plan.failures)
        for parcel in plan.parcels:
            items.add_parcel(connection, crawl_id, parcel, urgent)
        begin(connection, crawl_id, webhook, fingerprint=fingerprint)
    # If Redis is away or we die here, the sweep queues them.
    with suppress(RedisError):
        for parcel in plan.parcels:
            runtime.queues.add_parcel(parcel.name, urgent)
    return crawl_id


def _distinct(given: Sequence[Item]) -> dict[str, Item]:
    """By digest. An item that is listed twice counts once."""
    digests: dict[str | int | None, str] = {}
    distinct = {}
    for item in given:
        digest = item.digest()
        if digests.setdefault(item.id, digest) != digest:
            raise VeracityError(f"two different items have the id {item.id!r}")
        distinct[digest] = item
    return distinct
