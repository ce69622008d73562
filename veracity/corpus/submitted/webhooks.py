"""The ledger of webhooks. One is due from the moment that its crawl is concluded."""

import time
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from sqlalchemy import Connection, func, select, update

from veracity.corpus.database import add_rows
from veracity.corpus.schema.submissions import submissions, webhooks


@dataclass(frozen=True, slots=True)
class Webhook:
    url: str
    key: bytes = field(repr=False)
    second_key: bytes | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Delivery:
    id: str
    crawl_id: str
    webhook: Webhook
    attempts: int
    """Those made before this one."""


def add(connection: Connection, crawl_id: str, webhook: Webhook) -> None:
    """Adding the same one again changes nothing."""
    name = "msg_" + sha256(f"{crawl_id} {webhook.url}".encode()).hexdigest()[:24]
    row = {"id": name, "crawl_id": crawl_id, "url": webhook.url, "due_at": 0.0}
    add_rows(connection, webhooks, [row | {"key": webhook.key, "second_key": webhook.second_key}])


def due(connection: Connection, limit: int) -> list[Delivery]:
    query = select(webhooks).join(submissions, submissions.c.crawl_id == webhooks.c.crawl_id)
    query = query.where(webhooks.c.due_at <= time.time(), submissions.c.concluded_at.is_not(None))
    rows = connection.execute(query.order_by(webhooks.c.due_at).limit(limit))
    return [Delivery(row.id, row.crawl_id, Webhook(row.url, row.key, row.second_key), row.attempts) for row in rows]


def claim(connection: Connection, delivery: Delivery, seconds: float) -> bool:
    """Count an attempt, which is made again after `seconds` unless it is recorded. False if another has begun it."""
    unclaimed = (webhooks.c.id == delivery.id) & (webhooks.c.attempts == delivery.attempts)
    values = {"attempts": delivery.attempts + 1, "due_at": time.time() + seconds}
    return connection.execute(update(webhooks).where(unclaimed, webhooks.c.due_at.is_not(None)), values).rowcount > 0


def record(connection: Connection, delivery: Delivery, error: str | None, retry_after: float | None) -> None:
    """With no `retry_after`, the webhook is over: delivered if there is no error, and else given up."""
    over = dict.fromkeys(("due_at", "key", "second_key"))
    values: dict[str, Any] = {"due_at": time.time() + retry_after} if retry_after else over
    pending = (webhooks.c.id == delivery.id) & webhooks.c.due_at.is_not(None)
    connection.execute(update(webhooks).where(pending), values | {"error": error})


def count_pending(connection: Connection) -> int:
    return connection.scalar(select(func.count()).where(webhooks.c.due_at >= 0)) or 0


def of_crawl(connection: Connection, crawl_id: str) -> list[dict[str, Any]]:
    return [
        {
            "url": row.url,
            "state": "pending" if row.due_at is not None else "failed" if row.error else "delivered",
            "attempts": row.attempts,
            "error": row.error,
        }
        for row in connection.execute(select(webhooks).where(webhooks.c.crawl_id == crawl_id).order_by(webhooks.c.url))
    ]
