"""Sitemaps and their indexes, as XML, an RSS or Atom feed, or a list of addresses, gzipped or not."""

import codecs
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from xml.parsers import expat

from veracity.corpus.errors import Unreadable
from veracity.corpus.urls import normalise
from veracity.crawler.links import MAX_URL_LENGTH

# The protocol's own limits.
MAX_SITEMAP_BYTES = 50 * 2**20
MAX_SITEMAP_URLS = 50_000
OPENING_BYTES = 8 * 2**10

_MAX_NESTING = 20
_ROOTS = ("urlset", "sitemapindex", "rss", "RDF", "feed")
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]{0,99}?encoding\s*=\s*["']([\w-]{1,40})""")
_CHARACTER_SETS = ("big5", "cp", "euc", "gb", "iso", "koi8", "mac", "shift", "tis")
"""How their names begin. Python has codecs for other things too."""
_SLIP = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)", re.DOTALL)
_CONTROLS = dict.fromkeys(set(range(32)) - set(b"\t\n\r"))
_MOST_SLIPS = 20 * MAX_SITEMAP_URLS
_FIRST_TAG = re.compile(rb"(?:\xef\xbb\xbf|\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)*+<(?:\w+:)?(\w+)[\s>]", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Sitemap:
    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)


class _EnoughRead(Exception):
    pass


def may_be_listing(media_type: str) -> bool:
    return media_type.endswith(("xml", "/rss", "/octet-stream"))


def opens_as_listing(content: bytes) -> bool:
    """Whether it begins as an XML sitemap or a feed does. Its address and its declared type may be anything."""
    tag = _FIRST_TAG.match(content[:OPENING_BYTES])
    return tag is not None and tag[1].decode() in _ROOTS


def parse_sitemap(body: bytes, url: str) -> Sitemap:
    """The first 50,000 addresses. XML that is broken past mending gives those that came before the fault."""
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
    pages = list(filter(None, map(normalise, lines)))
    if lines and not pages:
        raise Unreadable("the sitemap is neither XML nor a list of addresses")
    return Sitemap(pages)


class _Reader:
    """Takes expat's events."""

    def __init__(self, url: str) -> None:
        self.found = Sitemap()
        self.text: list[str] = []
        self._path: list[str] = []
        self._bases = [url]
        self._link = self._guid = ""
        self._is_permalink = False

    def opened(self, name: str, attributes: dict[str, str]) -> None:
        name, base = name.rpartition(":")[2], self._bases[-1]
        if not self._path and name not in _ROOTS:
            raise Unreadable(f"it is no sitemap or feed, since it begins with <{name:.40}>")
        self._path.append(name)
        self._bases.append(self._address(attributes.get("xml:base", ""))[:MAX_URL_LENGTH] or base)
        self.text.clear()
        if len(self._path) > _MAX_NESTING:
            raise _EnoughRead
        match self._path[-2:]:
            case ["entry" | "item", "link"] if attributes.get("rel", "alternate").endswith("alternate"):
                self._link = self._link or self._address(attributes.get("href", ""))
            case ["item", "guid"]:
                self._is_permalink = attributes.get("isPermaLink") != "false"

    def closed(self, _: str) -> None:
        # An image's or a video's <loc> has another parent, and so has the <link> of a feed's own site.
        match self._path[-2:]:
            case ["url", "loc"]:
                self._add(self.found.pages, self._address("".join(self.text)))
            case ["sitemap", "loc"]:
                self._add(self.found.sitemaps, self._address("".join(self.text)))
            case ["item", "link"]:
                self._link = self._address("".join(self.text)) or self._link
            case ["item", "guid"] if self._is_permalink:
                self._guid = normalise("".join(self.text).strip()) or ""
            case [_, "item" | "entry"]:
                self._add(self.found.pages, self._link or self._guid)
                self._link = self._guid = ""
        self._path.pop()
        self._bases.pop()

    def _address(self, text: str) -> str:
        return (text.strip() and normalise(text.strip(), self._bases[-1])) or ""

    def _add(self, addresses: list[str], address: str) -> None:
        if address:
            addresses.append(address)
        if len(self.found.pages) + len(self.found.sitemaps) >= MAX_SITEMAP_URLS:
            raise _EnoughRead


def _refuse_entities(*_: object) -> None:
    raise Unreadable("the sitemap declares XML entities")


def _parse_xml(body: bytes, url: str) -> Sitemap:
    found, fault = _read(body, url)
    if fault:
        mended, fault = _read(_mended(body), url)
        found = max(found, mended, key=lambda sitemap: len(sitemap.pages) + len(sitemap.sitemaps))
    if fault and not found.pages and not found.sitemaps:
        raise Unreadable(f"the sitemap is not valid XML ({fault})")
    return found


def _mended(body: bytes) -> str:
    """Without the common slips: a bare `&`, control characters, and bytes that expat cannot decode."""
    encoding = "utf-8"
    if declared := _DECLARED_ENCODING.match(body):
        with suppress(LookupError):
            name = codecs.lookup(declared[1].decode()).name
            encoding = name if name.startswith(_CHARACTER_SETS) else encoding
    text = body.decode(encoding, errors="replace").translate(_CONTROLS)
    return _SLIP.sub(lambda found: found[1] or "&amp;", text, count=_MOST_SLIPS)


def _read(body: bytes | str, url: str) -> tuple[Sitemap, str | None]:
    """The addresses, and the fault that ended the reading."""
    reader, parser = _Reader(url), expat.ParserCreate()
    parser.buffer_text = True
    # Feeds use HTML's entities without declaring them. This has them skipped, and loads nothing.
    parser.UseForeignDTD(True)
    parser.StartElementHandler, parser.EndElementHandler = reader.opened, reader.closed
    parser.CharacterDataHandler, parser.EntityDeclHandler = reader.text.append, _refuse_entities
    try:
        parser.Parse(body, True)
    except _EnoughRead:
        pass
    except (expat.ExpatError, ValueError, LookupError) as error:
        return reader.found, str(error)
    return reader.found, None
