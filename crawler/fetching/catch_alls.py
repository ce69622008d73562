"""Notices a site that answers any address with the same page, and with status 200.

Three look-alike pages raise the suspicion. It is settled by asking for an address beside them that cannot exist.
"""

import random
import re
import time
from collections import OrderedDict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Self
from urllib.parse import unquote_to_bytes
from zlib import crc32

from veracity.corpus.urls import origin_of
from veracity.crawler.tasks import Task

MAX_BYTES = 2**20
"""A longer page is taken to be real."""

_RECENT_PAGES = 6
_RECENT_SHAPES = 16
_MOST_PROBES = 5
_MAX_ORIGINS = 2_000
_LIFETIME = 3600.0
_BITS = 2**13
_SHARED_BITS_PER_STRAY = 500
_LONGEST_WORD = 15

# A path, a token in base64 or a time stays in one piece, and so is no word.
_KEPT = re.compile(rb"[\w/+%\x80-\xff-]")
_TO_SPACES = bytes(code if _KEPT.match(bytes([code])) else 32 for code in range(256)).lower()
_NUMBER = re.compile(r"\d+")
_PARTS_OF_ADDRESS = re.compile(rb"[a-z\x80-\xff]+|\d+")


@dataclass(slots=True)
class _Sketch:
    """A page's words and numbers, and those of its address, each as a set of bits.

    Scripts count too, since an application's pages may differ in nothing else.
    """

    url: str
    words: int
    numbers: int
    address: int

    @classmethod
    def of(cls, url: str, content: bytes) -> Self:
        pieces = set(content.translate(_TO_SPACES).split())
        words = (piece for piece in pieces if (len(piece) <= _LONGEST_WORD if piece.isalpha() else _is_foreign(piece)))
        address = unquote_to_bytes(url).lower()
        parts = _PARTS_OF_ADDRESS.findall(address) + address.replace(b"/", b" ").translate(_TO_SPACES).split()
        return cls(url, _bits(words), _bits(filter(bytes.isdigit, pieces)), _bits(parts))

    def is_like(self, other: Self) -> bool:
        """An error page may repeat its address or give the time. Numbered pages that show their numbers differ."""
        addresses = self.address | other.address
        if (self.numbers ^ other.numbers) & addresses and _NUMBER.sub("", self.url) == _NUMBER.sub("", other.url):
            return False
        strays = (self.words ^ other.words) & ~addresses
        return strays.bit_count() * _SHARED_BITS_PER_STRAY <= (self.words & other.words).bit_count()

    def is_copy_of(self, probed: Self) -> bool:
        """A shop may give item 123 for anything under /123/, and item 124 may differ from it in numbers alone."""
        return self.is_like(probed) and not probed.numbers & probed.address & ~self.numbers


@dataclass(slots=True)
class _Site:
    expires: float = field(default_factory=lambda: time.monotonic() + _LIFETIME)
    shapes: OrderedDict[int, str] = field(default_factory=OrderedDict)
    """The first address to have each recent count of tags."""
    recent: deque[_Sketch] = field(default_factory=lambda: deque(maxlen=_RECENT_PAGES))
    suspects: list[_Sketch] = field(default_factory=list)
    probe: Task | None = None
    catch_alls: list[_Sketch] = field(default_factory=list)
    spared: set[str] = field(default_factory=set)
    """The addresses that raised a suspicion. A real page may answer to many, and must keep one."""


class CatchAlls:
    def __init__(self) -> None:
        self._sites: OrderedDict[str, _Site] = OrderedDict()

    def recognises(self, url: str, content: bytes) -> bool:
        """Whether this is the site's page for no page. Show it every page, since that is how it learns."""
        site = self._site(origin_of(url))
        # Counting tags costs next to nothing, and spares most real pages the sketch.
        shape = content.count(b"<")
        first = site.shapes.setdefault(shape, url)
        if len(site.shapes) > _RECENT_SHAPES:
            site.shapes.popitem(last=False)
        may_suspect = first != url and len(site.suspects) < _MOST_PROBES
        if url in site.spared or not (may_suspect or site.catch_alls):
            return False
        sketch = _Sketch.of(url, content)
        if any(map(sketch.is_copy_of, site.catch_alls)):
            return True
        if may_suspect and not any(map(sketch.is_like, site.suspects)):
            _compare(site, sketch, first)
        return False

    def take_probe(self, origin: str) -> Task | None:
        """The request that would settle a suspicion."""
        site = self._sites.get(origin)
        if site is None:
            return None
        probe, site.probe = site.probe, None
        return probe

    def probe_again(self, origin: str, probe: Task) -> None:
        self._site(origin).probe = probe

    def learn(self, url: str, content: bytes) -> None:
        """The probe led to a page, perhaps by way of a redirect to a real one."""
        site, sketch = self._site(origin_of(url)), _Sketch.of(url, content)
        if any(map(sketch.is_like, site.suspects)):
            site.catch_alls.append(sketch)
            site.spared.add(url)

    def _site(self, origin: str) -> _Site:
        site = self._sites.pop(origin, None)
        self._sites[origin] = site = site if site and time.monotonic() < site.expires else _Site()
        if len(self._sites) > _MAX_ORIGINS:
            self._sites.popitem(last=False)
        return site


def _compare(site: _Site, sketch: _Sketch, first: str) -> None:
    earlier = next(filter(sketch.is_like, site.recent), None)
    if earlier is None:
        site.recent.append(sketch)
    elif earlier.url != sketch.url:
        site.spared |= {first, earlier.url, sketch.url}
        site.suspects.append(sketch)
        site.probe = Task(_address_beside(sketch.url))


def _address_beside(url: str) -> str:
    """In the same folder and with the same ending, since a catch-all may cover one part of a site alone."""
    origin = origin_of(url)
    path = url[len(origin) + 1 :].partition("?")[0]
    folder, slash, name = path.removesuffix("/").rpartition("/")
    ending = "/" if path.endswith("/") else "".join(re.findall(r"\.[a-zA-Z]{2,5}$", name))
    return f"{origin}/{folder}{slash}no-such-page-{''.join(random.choices(ascii_lowercase, k=12))}{ending}"


def _is_foreign(piece: bytes) -> bool:
    return not piece.isascii() and b"/" not in piece


def _bits(pieces: Iterable[bytes]) -> int:
    flags = bytearray(_BITS // 8)
    for piece in pieces:
        place = crc32(piece) % _BITS
        flags[place >> 3] |= 1 << (place & 7)
    return int.from_bytes(flags)
