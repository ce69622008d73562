"""Takes a task one step on, with one request at most.

A redirect or a retry is a new task, so robots.txt, the address rules and the host's delay apply to every hop.
"""

import logging
import time
from dataclasses import dataclass, replace

from veracity.corpus.archive.entries import Drop, Dropped, Response, Unchanged, Visit
from veracity.corpus.archive.segment_writer import payload_digest
from veracity.corpus.errors import Unreadable
from veracity.corpus.media import media_type, readable_type
from veracity.corpus.pages.versions import Version
from veracity.corpus.urls import normalise, origin_of
from veracity.crawler.fetching import catch_alls
from veracity.crawler.fetching.client import Client, Failure, Headers, Reply, retry_after
from veracity.crawler.fetching.cookies import cookie_header, with_cookies_set
from veracity.crawler.fetching.outages import Outage, Outages
from veracity.crawler.fetching.robots import MAX_CRAWL_DELAY, Robots, RobotsCache, RobotsUnavailable, fetch_robots
from veracity.crawler.links import LinkPolicy
from veracity.crawler.options import CrawlRules
from veracity.crawler.sitemaps import MAX_SITEMAP_BYTES, OPENING_BYTES, may_be_listing, opens_as_listing
from veracity.crawler.tasks import Task

MAX_REDIRECTS = 10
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
    pause: float = 0.0
    """Seconds for which the host has just asked to be left alone."""


class Fetcher:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._robots = RobotsCache()
        self._outages = Outages()
        self._catch_alls = catch_alls.CatchAlls()

    def keep_pause(self, url: str, seconds: float) -> None:
        """Obey a Retry-After that was given to another crawler, or to an earlier one."""
        if not self._outages.ongoing(origin := origin_of(url)):
            self._outages.note(origin, Drop.RATE_LIMITED, f"its Retry-After had {seconds:.0f} s to run", seconds)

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
        if task.depth and (probe := self._catch_alls.take_probe(origin)) and robots.allows(probe.url):
            step = replace(await self._probe(probe, policy, robots), outcome=task, wait=0.0)
        else:
            step = await self._fetch(task, policy, robots, stored)
        return replace(step, rest=max(step.rest, rules.delay, robots.delay), pace=robots.delay)

    async def _probe(self, probe: Task, policy: LinkPolicy, robots: Robots) -> Step:
        origin = origin_of(probe.url)
        step = await self._fetch(probe, policy, robots, None, is_probe=True)
        onward = step.outcome
        # A probe that fails is not tried again: the site has not answered it with a page.
        if not (isinstance(onward, Task) and (step.rest or onward.hops > probe.hops)):
            return step
        if origin_of(onward.url) == origin and not policy.blocklist.covers(onward.url):
            self._catch_alls.probe_again(origin, onward)
        return step

    async def _learn_robots(self, task: Task, origin: str, rules: CrawlRules) -> Step:
        try:
            robots = await fetch_robots(self._client, origin, rules)
        except Failure as failure:
            if not failure.passing:
                return Step(_dropped(task, failure.reason, failure.detail), rules.delay)
            pause = None
            if isinstance(failure, RobotsUnavailable):
                pause = failure.wait
                outage = self._outages.note(origin, failure.reason, failure.detail, pause)
            elif failure.unreachable:
                outage = self._outages.note(origin, failure.reason, failure.detail, hopeless=True)
            else:
                outage = self._outages.note(origin, Drop.ROBOTS_UNAVAILABLE, f"robots.txt: {failure.detail}")
            step = _postpone(task, outage, rules)
            return replace(step, rest=max(step.rest, rules.delay), pause=pause or 0.0)
        self._robots.put(origin, robots)
        self._outages.end(origin)
        pace = robots.delay if robots.delay <= MAX_CRAWL_DELAY else 0.0
        return Step(task, max(rules.delay, pace), pace=pace)

    async def _fetch(
        self, task: Task, policy: LinkPolicy, robots: Robots, stored: Version | None, is_probe: bool = False
    ) -> Step:
        rules, origin = policy.rules, origin_of(task.url)
        limit = MAX_SITEMAP_BYTES if task.is_sitemap else rules.max_bytes
        is_seed = task.depth == 0 and rules.depth > 0 and not is_probe
        try:
            reply = await self._client.request(
                task.url,
                rules,
                limit=limit,
                wanted=lambda headers: _refusal(task, headers, limit, may_list=is_seed) is None,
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
            paused = replace(_postpone(task, outage, rules), pause=asked_to_wait or 0.0)
            if isinstance(paused.outcome, Dropped):
                return paused
            return replace(paused, outcome=_retry(task, rules, outage.reason, outage.detail).outcome)
        self._outages.end(origin)
        if reply.status >= 500 or reply.status == 408:
            return _retry(task, rules, Drop.SERVER_ERROR, f"HTTP {reply.status}")
        if reply.location is not None:
            return Step(_redirect(task, reply, policy))
        if is_seed and opens_as_listing(_opening(reply, OPENING_BYTES)):
            task = replace(task, is_sitemap=True)
        sitemaps = (
            robots.sitemaps if is_seed and rules.sitemaps and _is_front_page(task.requested_url or task.url) else ()
        )
        result = _result(task, reply, stored, limit, sitemaps)
        return Step(self._unless_catch_all(result, reply, is_probe) if rules.depth else result)

    def _unless_catch_all(self, result: Result, reply: Reply, is_probe: bool) -> Result:
        visit = result.visit
        content = b"" if isinstance(result, Dropped) or visit.is_sitemap else _opening(reply, catch_alls.MAX_BYTES)
        if not 0 < len(content) <= catch_alls.MAX_BYTES or content.startswith(b"%PDF-"):
            return result
        if is_probe:
            self._catch_alls.learn(visit.url, content)
        # The user asked for a seed, and a front page is real even if it stands in for all that is missing.
        elif self._catch_alls.recognises(visit.url, content) and visit.depth and not _is_front_page(visit.url):
            return Dropped(visit, Drop.GONE, "the site gives the same page for an address that does not exist")
        return result


def _is_front_page(url: str) -> bool:
    return url.split("/", 3)[3] == ""


def _opening(reply: Reply, limit: int) -> bytes:
    """A body that cannot be decoded gets its reason from the worker."""
    try:
        return reply.content(limit)
    except Unreadable:
        return b""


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


def _refusal(task: Task, headers: Headers, limit: int, may_list: bool = False) -> tuple[Drop, str] | None:
    """What the headers alone rule out, before any of the body is read."""
    declared, length = "\n".join(headers.getall("Content-Type", ())), headers.get("Content-Length", "")
    if not task.is_sitemap and readable_type(declared, task.url) is None:
        kind, _ = media_type(declared)
        if not (may_list and may_be_listing(kind)):
            return Drop.UNSUPPORTED_TYPE, f"the type is {kind}"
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
    cookies = with_cookies_set(task.cookies, task.url, reply.headers.getall("Set-Cookie", ()))
    return replace(task, url=target, requested_url=task.requested_url or task.url, hops=task.hops + 1, cookies=cookies)


def _request_headers(task: Task, stored: Version | None) -> dict[str, str]:
    headers = {}
    if task.cookies and (cookie := cookie_header(task.cookies, task.url)):
        headers["Cookie"] = cookie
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
