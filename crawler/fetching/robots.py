"""robots.txt, as RFC 9309 has it."""

import asyncio
import re
import time
from collections import OrderedDict
from dataclasses import dataclass

from protego import Protego

from veracity.corpus.archive.entries import Drop
from veracity.corpus.errors import Unreadable
from veracity.corpus.urls import normalise
from veracity.crawler.fetching.client import Client, Failure, Reply, retry_after
from veracity.crawler.options import ROBOTS_TOKEN, CrawlOptions

MAX_CRAWL_DELAY = 60.0
"""A host that asks for more seconds than this is not crawled."""

_MAX_BYTES = 512 * 2**10
_MAX_REDIRECTS = 5
_MAX_SITEMAPS = 50
_LIFETIME = 24 * 3600
_CACHE_BYTES = 2 * 2**20
_ENTRY_BYTES = 40
_PRODUCT = re.compile(r"\*|[a-z_-]*")
_RULES = ("allow", "disallow", "crawl-delay")


@dataclass(frozen=True, slots=True)
class Robots:
    rules: Protego | None = None
    delay: float = 0.0
    sitemaps: tuple[str, ...] = ()
    size: int = 0

    def allows(self, url: str) -> bool:
        return self.rules is None or self.rules.can_fetch(url, ROBOTS_TOKEN)


def parse_robots(body: bytes, url: str) -> Robots:
    """Only the groups that bind us are given to Protego, which would let a group `vera` match `veracity`."""
    groups: dict[str, list[str]] = {}
    sitemaps: list[str | None] = []
    agents: set[str] = set()
    in_rules = False
    for line in body.decode("utf-8-sig", "replace").splitlines():
        name, colon, value = line.partition("#")[0].partition(":")
        if not colon:
            continue
        name, value = name.strip().lower(), value.strip()
        if name.replace(" ", "-") in ("user-agent", "useragent"):
            named = set(_PRODUCT.findall(value.lower())[:1]) & {"*", ROBOTS_TOKEN}
            agents, in_rules = (named if in_rules else agents | named), False
            groups |= {agent: groups.get(agent, []) for agent in named}
        elif name in _RULES:
            in_rules = True
            for agent in agents:
                groups[agent].append(f"{name}: {value}")
        elif name == "sitemap":
            sitemaps.append(normalise(value, url))
    ours = "\n".join(groups.get(ROBOTS_TOKEN, groups.get("*", [])))
    rules = Protego.parse(f"User-agent: *\n{ours}") if ours else None
    delay = (rules and rules.crawl_delay(ROBOTS_TOKEN)) or 0.0
    listed = tuple(filter(None, sitemaps))[:_MAX_SITEMAPS]
    return Robots(rules, delay if delay > 0 else 0.0, listed, len(ours) + sum(map(len, listed)))


class RobotsUnavailable(Failure):
    """The server would not say what is allowed, so nothing is, for now."""

    def __init__(self, status: int, wait: float | None) -> None:
        super().__init__(Drop.ROBOTS_UNAVAILABLE, f"robots.txt gave HTTP {status}", passing=True)
        self.wait = wait


async def fetch_robots(client: Client, origin: str, rules: CrawlOptions) -> Robots:
    """Raises `Failure` if the rules cannot be known, which includes a redirect that our own policy refuses."""
    url: str | None = f"{origin}/robots.txt"
    for hop in range(_MAX_REDIRECTS + 1):
        if url is None:
            break
        await asyncio.sleep(rules.delay if hop else 0)
        reply = await client.request(url, rules, limit=_MAX_BYTES)
        if reply.status == 429 or reply.status >= 500:
            raise RobotsUnavailable(reply.status, retry_after(reply.headers))
        if 200 <= reply.status < 300:
            return parse_robots(_whole_lines(reply), url)
        url = normalise(reply.location, url) if reply.location else None
    return Robots()


def _whole_lines(reply: Reply) -> bytes:
    try:
        text = reply.content(_MAX_BYTES)
    except Unreadable as error:
        raise Failure(Drop.ROBOTS_UNAVAILABLE, str(error), passing=True) from None
    # Half a rule could allow what the whole one forbids.
    return text.rpartition(b"\n")[0] if reply.cut or len(text) > _MAX_BYTES else text


class RobotsCache:
    """The most recently used rules, bounded by their size, for a day at most."""

    def __init__(self) -> None:
        self._entries: OrderedDict[str, tuple[float, Robots]] = OrderedDict()
        self._size = 0

    def get(self, origin: str) -> Robots | None:
        expires, robots = self._entries.get(origin, (0.0, None))
        if expires < time.time():
            return None
        self._entries.move_to_end(origin)
        return robots

    def put(self, origin: str, robots: Robots) -> None:
        self._forget(origin)
        self._entries[origin] = (time.time() + _LIFETIME, robots)
        self._size += robots.size + _ENTRY_BYTES
        while self._size > _CACHE_BYTES:
            self._forget(next(iter(self._entries)))

    def _forget(self, origin: str) -> None:
        if entry := self._entries.pop(origin, None):
            self._size -= entry[1].size + _ENTRY_BYTES
