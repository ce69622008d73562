"""Bookshops that disagree, beside hosts that misbehave. Each section of it is one crawl."""

import gzip
import json
import random
import socket
import struct
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

from tests.web import Reply, Web, page, redirect
from veracity.corpus.archive.entries import Drop
from veracity.corpus.ledgers.crawls import STORED
from veracity.corpus.urls import host_of

DELAY = 0.25
CRAWL_DELAY = 3.0
"""Longer than a lost frontier takes to be rebuilt, so that forgetting it shows."""
RETRY_AFTER = 12
MAX_BYTES = 2**20

_SHOPS = 6
_BOOKS = 10
_PACED = "paced.example"
_FIRST_NAMES = "Ada Boris Chloe Dmitri Elena Farid Greta Hugo Ines Jonas".split()
_LAST_NAMES = "Abbott Brandt Castillo Dubois Eriksen Fontaine Gallo Hartley Ibarra Jansen".split()
_NOUNS = "Harbour Orchard Lantern Meadow Compass Glacier Thimble Quarry Saddle Violin".split()


@dataclass(frozen=True)
class Section:
    seeds: list[str]
    outcomes: dict[str, str]
    """What must become of each URL."""


class KnownWeb(Web):
    def __init__(self) -> None:
        super().__init__()
        self.sections: list[Section] = []
        self._pauses: list[tuple[str, float]] = []
        self.pages[f"http://{_PACED}/robots.txt"] = Reply(f"User-agent: *\nCrawl-delay: {CRAWL_DELAY}\n")

    def new_section(self) -> Section:
        """Most pages are found only through others, so a lost link loses pages."""
        number, seeds = len(self.sections), []
        outcomes: dict[str, str] = {}
        for shop in range(_SHOPS):
            urls = [f"http://shop-{shop}.example/{number}/{book}" for book in range(_BOOKS)]
            for book, url in enumerate(urls):
                self.pages[url] = _book_page(shop, number * _BOOKS + book, urls[3 * book + 1 : 3 * book + 4])
            seeds.append(urls[0])
            outcomes |= dict.fromkeys(urls, STORED)
        odd: dict[str, tuple[Any, str]] = {f"http://{_PACED}/{number}": (page(), STORED)}
        if number % 3 == 0:
            odd |= {f"http://{name}.example/{number}": ending for name, ending in _HOSTILE.items()}
            odd |= {f"http://poison.example/{number}/{name}": (page(), Drop.CRASHED) for name in ("crashes", "hangs")}
        for url, (reply, outcome) in odd.items():
            self.pages[url], outcomes[url] = reply, outcome
        self.sections.append(Section([*seeds, *odd], outcomes))
        return self.sections[-1]

    def new_throttled_section(self) -> Section:
        """One page on a host of its own, which answers the first request for it with a Retry-After."""
        host = f"throttles-{len(self.sections)}.example"
        replies = [Reply(status=429, headers={"Retry-After": RETRY_AFTER})]

        def answer(_: object) -> Reply:
            if not replies:
                return page()
            self._pauses.append((host, time.monotonic()))
            return replies.pop()

        self.pages[url := f"http://{host}/"] = answer
        self.sections.append(Section([url], {url: STORED}))
        return self.sections[-1]

    def shops_are_fetched(self, section: Section) -> bool:
        return {url for url in section.outcomes if "//shop-" in url} <= set(self.fetched())

    def mend_hosts(self) -> None:
        """From now on the hostile hosts have no pages, and no host asks for a delay."""
        self.pages = {url: self.pages[url] for url in self.readable()}

    def readable(self) -> list[str]:
        ends = (end for section in self.sections for end in section.outcomes.items())
        return [url for url, outcome in ends if outcome in (STORED, Drop.CRASHED)]

    def haste(self) -> Iterator[str]:
        """Each request that came too soon. A Crawl-delay cannot bind the request for robots.txt that learns it."""
        times = defaultdict(list)
        for request in self.requests:
            host = host_of(request.url)
            times[host, DELAY].append(request.time)
            if host == _PACED and not request.url.endswith("/robots.txt"):
                times[host, CRAWL_DELAY].append(request.time)
        for (host, delay), moments in times.items():
            for earlier, later in pairwise(sorted(moments)):
                if later - earlier < delay:
                    yield f"{host} was asked twice in {later - earlier:.3f} s, under its delay of {delay} s"
        for host, asked_at in self._pauses:
            for moment in times[host, DELAY]:
                if asked_at < moment < asked_at + RETRY_AFTER:
                    yield f"{host} was asked {moment - asked_at:.1f} s into its Retry-After of {RETRY_AFTER} s"


def _book_page(shop: int, number: int, links: list[str]) -> Reply:
    """The higher a shop's number, the more often it is wrong."""
    truth, error = random.Random(number), random.Random(f"{shop} {number}")
    title = f"The {truth.choice(_NOUNS)} and the {truth.choice(_NOUNS)}"
    source = error if error.random() < shop / 10 else truth
    digits = f"978{number:09}"
    book = {
        "@context": "https://schema.org",
        "@type": "Book",
        "name": title,
        "isbn": f"{digits}{-sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits)) % 10}",
        "author": f"{source.choice(_FIRST_NAMES)} {source.choice(_LAST_NAMES)}",
        "numberOfPages": source.randrange(100, 900),
    }
    blurb = " ".join(error.choices(_NOUNS + _LAST_NAMES, k=40))
    return page(*links, title=title, text=blurb, head=f'<script type="application/ld+json">{json.dumps(book)}</script>')


def _stall(handler: Any) -> None:
    handler.connection.recv(1)


def _pour(handler: Any, piece: bytes, pause: float) -> None:
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
    while True:
        handler.wfile.write(piece)
        time.sleep(pause)


def _reset(handler: Any) -> None:
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 1000\r\n\r\n<p>")
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    handler.connection.close()


@cache
def _bomb() -> Reply:
    return Reply(gzip.compress(b" " * (64 * MAX_BYTES)), headers={"Content-Encoding": "gzip"})


_HOSTILE: dict[str, tuple[Any, str]] = {
    "stalls": (_stall, Drop.TIMEOUT),
    "drips": (lambda handler: _pour(handler, b" ", 0.2), Drop.TIMEOUT),
    "resets": (_reset, Drop.CONNECTION_FAILED),
    "loops": (lambda handler: redirect(handler.url), Drop.REDIRECT_LOOP),
    "endless": (lambda handler: _pour(handler, b" " * 2**16, 0), Drop.TOO_LARGE),
    "compressed": (lambda _: _bomb(), Drop.TOO_LARGE),
}
