"""Sitemaps and sitemap indexes, as XML or a list of addresses, gzipped or not."""

import zlib
from dataclasses import dataclass, field
from xml.parsers import expat

from veracity.corpus.errors import Unreadable
from veracity.corpus.urls import normalise

# The protocol's own limits.
MAX_SITEMAP_BYTES = 50 * 2**20
MAX_SITEMAP_URLS = 50_000

_MAX_NESTING = 20


@dataclass(frozen=True, slots=True)
class Sitemap:
    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)


class _EnoughRead(Exception):
    pass


def parse_sitemap(body: bytes, url: str) -> Sitemap:
    """The first 50,000 addresses. Broken XML gives those that came before the fault."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(31).decompress(body, MAX_SITEMAP_BYTES + 1)
        except zlib.error:
            raise Unreadable("the sitemap's gzip data is damaged") from None
    if len(body) > MAX_SITEMAP_BYTES:
        raise Unreadable(f"the sitemap is over the limit of {MAX_SITEMAP_BYTES:,} bytes")
    body = body.removeprefix(b"\xef\xbb\xbf").strip()
    if body.startswith(b"<"):
        return _parse_xml(body, url)
    lines = body.decode(errors="replace").split(maxsplit=MAX_SITEMAP_URLS)[:MAX_SITEMAP_URLS]
    return Sitemap(pages=list(filter(None, map(normalise, lines))))


def _parse_xml(body: bytes, url: str) -> Sitemap:
    found = Sitemap()
    path: list[str] = []
    text: list[str] = []

    def opened(name: str, _: object) -> None:
        path.append(name.rpartition(":")[2])
        text.clear()
        if len(path) > _MAX_NESTING:
            raise _EnoughRead

    def closed(_: str) -> None:
        # An image's or a video's <loc> has another parent.
        listed = path[-2:] in (["url", "loc"], ["sitemap", "loc"]) and "".join(text).strip()
        if listed and (address := normalise(listed, url)):
            (found.pages if path[-2] == "url" else found.sitemaps).append(address)
        path.pop()
        if len(found.pages) + len(found.sitemaps) >= MAX_SITEMAP_URLS:
            raise _EnoughRead

    def refuse_entities(*_: object) -> None:
        raise Unreadable("the sitemap declares XML entities")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = opened, closed
    parser.CharacterDataHandler, parser.EntityDeclHandler = text.append, refuse_entities
    try:
        parser.Parse(body, True)
    except _EnoughRead:
        pass
    except (expat.ExpatError, ValueError, LookupError) as error:
        if not found.pages and not found.sitemaps:
            raise Unreadable(f"the sitemap is not valid XML ({error})") from None
    return found
