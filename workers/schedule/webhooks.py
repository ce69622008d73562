"""Sends webhooks, signed as the Standard Webhooks specification says."""

import asyncio
import hmac
import logging
import random
import time
from base64 import b64decode, b64encode

import orjson

from veracity.corpus.errors import VeracityError
from veracity.corpus.ledgers import crawls
from veracity.corpus.submitted import webhooks
from veracity.corpus.submitted.webhooks import Delivery, Webhook
from veracity.corpus.urls import host_of, typed_url
from veracity.crawler.fetching.addresses import PrivateAddress, is_plainly_private
from veracity.crawler.fetching.client import Client, Failure, retry_after
from veracity.crawler.options import CrawlOptions
from veracity.workers.schedule.conclusion import report_of
from veracity.workers.services.runtime import Runtime

_TIMEOUT = 15.0
_LONGEST_PAUSE = 3600.0
_GONE = 410
_PREFIX = "whsec_"
_SHORTEST_KEY = 16
_SHORTEST_SECOND_KEY = 8

log = logging.getLogger(__name__)


def webhook_of(url: str, secret: str, rules: CrawlOptions) -> Webhook:
    """Refuses at once what could never be sent. A name is checked again at each delivery, as it is looked up."""
    url = typed_url(url)
    if not rules.allow_private and is_plainly_private(host_of(url)):
        raise PrivateAddress(host_of(url))
    is_text = not secret.startswith(_PREFIX)
    key = secret.encode() if is_text else _strictly_decoded(secret.removeprefix(_PREFIX))
    if len(key) < _SHORTEST_KEY:
        raise VeracityError(f"a webhook's secret must have at least {_SHORTEST_KEY} bytes")
    return Webhook(url, key, _as_libraries_read(secret) if is_text else None)


def _strictly_decoded(text: str) -> bytes:
    text = text.rstrip("=")
    try:
        return b64decode(text + "=" * (-len(text) % 4), validate=True)
    except ValueError:
        raise VeracityError(f"a webhook's secret must be base64 after `{_PREFIX}`") from None


def _as_libraries_read(secret: str) -> bytes | None:
    """They take any secret for base64, and skip what does not fit. A key that could be guessed signs nothing."""
    try:
        key = b64decode(f"{secret}==")
    except ValueError:
        return None
    return key if len(key) >= _SHORTEST_SECOND_KEY else None


def claim_due(runtime: Runtime, limit: int) -> list[Delivery]:
    due = runtime.corpus.database.ask(webhooks.due, limit)
    if not due:
        return []
    with runtime.corpus.database.write() as connection:
        return [delivery for delivery in due if webhooks.claim(connection, delivery, 2 * _TIMEOUT)]


async def deliver(runtime: Runtime, client: Client, delivery: Delivery) -> None:
    body, rules = await asyncio.to_thread(_message, runtime, delivery)
    options = runtime.settings.jobs
    # The jitter keeps a receiver that comes back from getting every held message at once.
    pause = min(options.webhook_pause * 2**delivery.attempts, _LONGEST_PAUSE) * random.uniform(1, 1.2)
    try:
        headers = _signed_headers(delivery, body)
        reply = await client.request(delivery.webhook.url, rules, limit=1, method="POST", data=body, headers=headers)
    except Failure as failure:
        error, may_pass = failure.detail, not isinstance(failure.__cause__, PrivateAddress)
    else:
        error = "" if 200 <= reply.status < 300 else f"HTTP {reply.status}"
        may_pass = reply.status != _GONE
        pause = max(pause, min(retry_after(reply.headers) or 0, _LONGEST_PAUSE))
    again = bool(error) and may_pass and delivery.attempts + 1 < options.webhook_attempts
    if error and not again:
        # The rest of the address may hold a secret.
        log.warning("gave up a webhook to %s: %s", host_of(delivery.webhook.url), error)
    database = runtime.corpus.database
    await asyncio.to_thread(database.apply, webhooks.record, delivery, error or None, pause if again else None)


def _message(runtime: Runtime, delivery: Delivery) -> tuple[bytes, CrawlOptions]:
    with runtime.corpus.database.read() as connection:
        report = report_of(runtime, connection, delivery.crawl_id)
        allow_private = crawls.rules_of(connection, delivery.crawl_id)["allow_private"]
    del report["webhooks"]
    message = {"type": f"job.{report['state']}", "timestamp": report["finished_at"], "data": report}
    return orjson.dumps(message, option=orjson.OPT_UTC_Z), CrawlOptions(allow_private=allow_private, timeout=_TIMEOUT)


def _signed_headers(delivery: Delivery, body: bytes) -> dict[str, str]:
    now = str(int(time.time()))
    keys = filter(None, (delivery.webhook.key, delivery.webhook.second_key))
    signatures = (hmac.digest(key, f"{delivery.id}.{now}.".encode() + body, "sha256") for key in keys)
    return {
        "Content-Type": "application/json",
        "Webhook-Id": delivery.id,
        "Webhook-Timestamp": now,
        "Webhook-Signature": " ".join(f"v1,{b64encode(signature).decode()}" for signature in signatures),
    }
