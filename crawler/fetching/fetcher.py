"""Takes a task one step on, with one request at most.

A redirect or a retry is a new task, so robots.txt, the address rules and the host's delay apply to every hop.
"""

import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

from veracity.corpus.archive.entries import Drop, Dropped, Response, Unchanged, Visit
from veracity.corpus.archive.segment_writer import payload_digest
from veracity.corpus.media import readable_type
from veracity.corpus.pages.versions import Version
from veracity.corpus.urls import normalise, origin_of, site_of
from veracity.crawler.fetching.client import Client, Failure, Reply, retry_after
from veracity.crawler.fetching.outages import Outage, Outages
from veracity.crawler.fetching.robots import MAX_CRAWL_DELAY, Robots, RobotsCache, RobotsUnavailable, fetch_robots
from veracity.crawler.links import LinkPolicy
from veracity.crawler.options import CrawlRules
from veracity.crawler.sitemaps import MAX_SITEMAP_BYTES
from veracity.crawler.tasks import Task

MAX_REDIRECTS = 10
_MAX_COOKIE_BYTES = 4096
_WAIT_WORTH_TELLING = 8.0

log = logging.getLogger(__name__)

Result = Response | Unchanged | Dropped


@dataclass(frozen=True, slots=True)
class Step:
    outcome: Result | Task
    """The URL's end, or the task that takes its place."""
    rest: float = 0.0
    """Seconds before the host may be asked again."""
    wait: float = 0.0
    """Seconds before a new task may run."""
    pace: float = 0.0
    """The host's Crawl-delay."""


class Fetcher:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._robots = RobotsCache()
        self._outages = Outages()

    async def step(self, task: Task, policy: LinkPolicy, stored: Version | None = None) -> Step:
        rules, origin = policy.rules, origin_of(task.url)
        if policy.blocklist.covers(task.url):
            return Step(_dropped(task, Drop.BLOCKED, "the page or its site is blocked"))
        if stored and stored.payload_digest and rules.due_only and task.depth and not stored.is_due(time.time()):
            return Step(Unchanged(_visit(task), stored.payload_digest, stored.fetched_at, checked=False))
        if outage := self._outages.ongoing(origin):
            return _postpone(task, outage, rules)
        robots = self._robots.get(origin)
        if robots is None:
            return await self._learn_robots(task, origin, rules)
        if not robots.allows(task.url):
            return Step(_dropped(task, Drop.ROBOTS, "robots.txt disallows it"))
        if robots.delay > max(MAX_CRAWL_DELAY, rules.delay):
            return Step(_dropped(task, Drop.CRAWL_DELAY, f"robots.txt asks for {robots.delay:g} s between requests"))
        step = await self._fetch(task, policy, robots, stored)
        return Step(step.outcome, max(step.rest, rules.delay, robots.delay), step.wait, robots.delay)

    async def _learn_robots(self, task: Task, origin: str, rules: CrawlRules) -> Step:
        try:
            robots = await fetch_robots(self._client, origin, rules)
        except Failure as failure:
            if not failure.passing:
                return Step(_dropped(task, failure.reason, failure.detail), rules.delay)
            if isinstance(failure, RobotsUnavailable):
                outage = self._outages.note(origin, failure.reason, failure.detail, failure.wait)
            elif failure.unreachable:
                outage = self._outages.note(origin, failure.reason, failure.detail, hopeless=True)
            else:
                outage = self._outages.note(origin, Drop.ROBOTS_UNAVAILABLE, f"robots.txt: {failure.detail}")
            step = _postpone(task, outage, rules)
            return replace(step, rest=max(step.rest, rules.delay))
        self._robots.put(origin, robots)
        self._outages.end(origin)
        pace = robots.delay if robots.delay <= MAX_CRAWL_DELAY else 0.0
        return Step(task, max(rules.delay, pace), pace=pace)

    async def _fetch(self, task: Task, policy: LinkPolicy, robots: Robots, stored: Version | None) -> Step:
        rules, origin = policy.rules, origin_of(task.url)
        limit = MAX_SITEMAP_BYTES if task.is_sitemap else rules.max_bytes
        try:
            reply = await self._client.request(
                task.url,
                rules,
                limit=limit,
                wanted=lambda headers: _refusal(task, headers, limit) is None,
                headers=_request_headers(task, stored),
            )
        except Failure as failure:
            if failure.unreachable:
                return _postpone(task, self._outages.note(origin, failure.reason, failure.detail), rules)
            if failure.passing:
                return _retry(task, rules, failure.reason, failure.detail)
            return Step(_dropped(task, failure.reason, failure.detail))

        asked_to_wait = retry_after(reply.headers) if reply.status in (429, 503) else None
        if reply.status == 429 or asked_to_wait is not None:
            outage = self._outages.note(origin, Drop.RATE_LIMITED, f"HTTP {reply.status}", asked_to_wait)
            paused = _postpone(task, outage, rules)
            if isinstance(paused.outcome, Dropped):
                return paused
            return Step(_retry(task, rules, outage.reason, outage.detail).outcome, paused.rest)
        self._outages.end(origin)
        if reply.status >= 500 or reply.status == 408:
            return _retry(task, rules, Drop.SERVER_ERROR, f"HTTP {reply.status}")
        if reply.location is not None:
            return Step(_redirect(task, reply, policy))
        is_front_page = task.depth == 0 and (task.requested_url or task.url).split("/", 3)[3] == ""
        sitemaps = robots.sitemaps if is_front_page and rules.sitemaps and rules.depth else ()
        return Step(_result(task, reply, stored, limit, sitemaps))


def _result(task: Task, reply: Reply, stored: Version | None, limit: int, sitemaps: tuple[str, ...]) -> Result:
    visit = _visit(task, sitemaps)
    if reply.status == 304 and stored and stored.payload_digest:
        return Unchanged(visit, stored.payload_digest, stored.fetched_at)
    if reply.status not in (200, 203):
        return Dropped(visit, Drop.GONE if reply.status in (404, 410) else Drop.HTTP_ERROR, f"HTTP {reply.status}")
    if refusal := _refusal(task, reply.headers, limit):
        return Dropped(visit, *refusal)
    if reply.cut:
        return Dropped(visit, Drop.TOO_LARGE, f"over the limit of {limit:,} bytes")
    digest = payload_digest(reply.body)
    # These headers can change a page's opt-outs while its body stays the same.
    may_opt_out = "X-Robots-Tag" in reply.headers or "TDM-Reservation" in reply.headers
    if stored and stored.payload_digest == digest and not may_opt_out:
        return Unchanged(visit, digest, stored.fetched_at)
    return Response(visit, reply.status, reply.raw_headers, reply.body, digest)


def _refusal(task: Task, headers: Mapping[str, str], limit: int) -> tuple[Drop, str] | None:
    """What the headers alone rule out, before any of the body is read."""
    declared, length = headers.get("Content-Type"), headers.get("Content-Length", "")
    if not task.is_sitemap and readable_type(declared, task.url) is None:
        return Drop.UNSUPPORTED_TYPE, f"the type is {declared}"
    if length.isdecimal() and float(length) > limit:
        return Drop.TOO_LARGE, f"over the limit of {limit:,} bytes"
    return None


def _redirect(task: Task, reply: Reply, policy: LinkPolicy) -> Task | Dropped:
    target = normalise(reply.location or "", task.url)
    if target is None:
        return _dropped(task, Drop.INVALID_URL, f"it redirects to {reply.location!r:.200}, which is not a web address")
    if task.hops >= MAX_REDIRECTS:
        return _dropped(task, Drop.REDIRECT_LOOP, f"more than {MAX_REDIRECTS} redirects")
    if task.depth and not policy.in_scope(target, task.url):
        return _dropped(task, Drop.OUT_OF_SCOPE, f"it redirects to {target:.200}")
    site = site_of(task.url)
    jar = dict(task.cookies.get(site, {}))
    for header in reply.headers.getall("Set-Cookie", ()):
        name, _, value = header.partition(";")[0].strip().partition("=")
        if _is_plain(header) and len(header) + sum(map(len, [*jar, *jar.values()])) <= _MAX_COOKIE_BYTES:
            jar[name] = value
    cookies = task.cookies | {site: jar} if jar else task.cookies
    return replace(task, url=target, requested_url=task.requested_url or task.url, hops=task.hops + 1, cookies=cookies)


def _request_headers(task: Task, stored: Version | None) -> dict[str, str]:
    headers = {}
    if task.cookies and (jar := task.cookies.get(site_of(task.url))):
        headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in jar.items())
    if stored:
        validators = {"If-None-Match": stored.etag, "If-Modified-Since": stored.last_modified}
        headers |= {name: value for name, value in validators.items() if value and _is_plain(value)}
    return headers


def _is_plain(value: str) -> bool:
    return value.isascii() and value.isprintable()


def _retry(task: Task, rules: CrawlRules, reason: Drop, detail: str) -> Step:
    if task.attempt >= rules.retries:
        return Step(_dropped(task, reason, detail))
    return Step(replace(task, attempt=task.attempt + 1), wait=2.0**task.attempt)


def _postpone(task: Task, outage: Outage, rules: CrawlRules) -> Step:
    if not outage.is_worth_waiting(rules.patience):
        return Step(_dropped(task, outage.reason, outage.detail))
    rest = outage.retry_at - time.monotonic()
    if rest >= _WAIT_WORTH_TELLING:
        log.warning("waiting %.0f s for %s: %s", rest, origin_of(task.url), outage.detail, extra={"url": task.url})
    return Step(task, rest)


def _visit(task: Task, sitemaps: tuple[str, ...] = ()) -> Visit:
    return Visit(task.url, task.requested_url or task.url, task.depth, time.time(), task.is_sitemap, sitemaps)


def _dropped(task: Task, reason: Drop, detail: str) -> Dropped:
    return Dropped(_visit(task), reason, detail)
