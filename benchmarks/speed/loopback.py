"""Real pages, served from many loopback hosts, with every link pointed at another of them."""

import asyncio
import gzip
import multiprocessing
import random
import re
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from aiohttp import web
from selectolax.lexbor import LexborHTMLParser

from veracity.corpus.urls import host_of, normalise

_GAP = "\ue000"
# As the parser writes tags out again: lower case, and every value in double quotes.
_ANCHOR = re.compile(r'(<a(?:rea)?(?: [^\s=>]+="[^"]*")*? href=")([^"]*)')


@dataclass(frozen=True)
class Template:
    """A page cut at its links."""

    pieces: list[str]
    links: list[tuple[int, str]]
    """For each cut, the number of the distinct link, and whether it is `relative`, `same` host or `other` host."""

    @classmethod
    def of(cls, url: str, html: str) -> "Template":
        tree = LexborHTMLParser(html.replace(_GAP, ""))
        for node in tree.css("base, meta[http-equiv='refresh' i], frame, iframe"):
            node.decompose()
        numbers: dict[str, int] = {}
        links = []

        def cut(anchor: re.Match[str]) -> str:
            href = anchor[2].strip()
            if href.startswith("#") or href.lower().startswith(("mailto:", "javascript:", "tel:")):
                return anchor[0]
            target = normalise(href, url) or url
            kind = "other" if host_of(target) != host_of(url) else "same" if "//" in href else "relative"
            links.append((numbers.setdefault(target, len(numbers)), kind))
            return anchor[1] + _GAP

        return cls(_ANCHOR.sub(cut, tree.html or "").split(_GAP), links)


class Copies:
    """`count` pages, each a distinct copy of a template, spread over the hosts."""

    def __init__(self, templates: Sequence[Template], count: int, origins: Sequence[str]) -> None:
        self.templates, self.count, self.origins = templates, count, origins
        self.paths = [
            f"/section-{number % 7}/an-article-with-a-title-of-ordinary-length/{number}" for number in range(count)
        ]
        self.urls = [origins[number % len(origins)] + path for number, path in enumerate(self.paths)]

    def body(self, number: int) -> bytes:
        template, chance = self.templates[number % len(self.templates)], random.Random(number)
        same_host = range(number % len(self.origins), self.count, len(self.origins))
        targets: dict[int, int] = {}
        parts = [template.pieces[0]]
        for (link, kind), piece in zip(template.links, template.pieces[1:], strict=True):
            target = targets.setdefault(link, chance.choice(range(self.count) if kind == "other" else same_host))
            parts += [(self.paths if kind == "relative" else self.urls)[target], piece]
        html = "".join(parts).replace("</p>", f" This is copy {number}.</p>", 3) + f"<!-- {number} -->"
        return gzip.compress(html.encode(), 5, mtime=0)


@contextmanager
def listening(hosts: int) -> Iterator[tuple[list[socket.socket], list[str]]]:
    """A socket on each of `hosts` loopback addresses, and their origins."""
    with ExitStack() as stack:
        addresses = (f"127.1.{number // 250}.{number % 250 + 1}" for number in range(hosts))
        sockets = [stack.enter_context(socket.create_server((address, 0))) for address in addresses]
        yield sockets, ["http://{}:{}".format(*each.getsockname()) for each in sockets]


@contextmanager
def serving(
    sockets: Sequence[socket.socket], body: Callable[[int], bytes], pause: Callable[[int], float] = lambda _: 0
) -> Iterator[None]:
    """Serves gzipped pages by the number that ends their path, from a process whose CPU time is not counted."""

    async def answer(request: web.BaseRequest) -> web.Response:
        if request.path == "/robots.txt":
            return web.Response(text="User-agent: *\nDisallow: /private/\n")
        if not (number := request.path.rpartition("/")[2]).isdigit():
            return web.Response(status=404)
        await asyncio.sleep(pause(int(number)))
        headers = {"Content-Type": "text/html; charset=utf-8", "Content-Encoding": "gzip"}
        return web.Response(body=body(int(number)), headers=headers)

    async def serve() -> None:
        handler = web.Server(answer, access_log=None)
        servers = [await asyncio.get_running_loop().create_server(handler, sock=each) for each in sockets]
        await asyncio.gather(*(server.serve_forever() for server in servers))

    process = multiprocessing.get_context("fork").Process(target=lambda: asyncio.run(serve()), daemon=True)
    process.start()
    try:
        yield
    finally:
        process.kill()
        process.join()
