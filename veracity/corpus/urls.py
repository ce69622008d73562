"""URLs, hosts and sites."""

import re
from functools import cache, lru_cache
from hashlib import blake2b
from typing import TYPE_CHECKING

import ada_url

from veracity.corpus.errors import VeracityError

if TYPE_CHECKING:
    from tldextract import TLDExtract

WEB_SCHEMES = ("http://", "https://")
ROWS_SITE = "rows:"
"""Begins the site of the rows of one file that have no address."""


def normalise(reference: str, base: str | None = None) -> str | None:
    """The absolute form of a web address without its fragment or credentials, or None if it is not one."""
    try:
        url = ada_url.join_url(base, reference) if base else ada_url.normalize_url(reference)
    except ValueError:
        return None
    if not url.startswith(WEB_SCHEMES):
        return None
    url = url.partition("#")[0]
    if "@" in url:
        scheme, _, authority, path = url.split("/", 3)
        url = f"{scheme}//{authority.rpartition('@')[2]}/{path}"
    return url


def typed_url(text: str) -> str:
    """Read an address as a person types it, where the scheme may be left out."""
    text = text.strip()
    host = text.partition("/")[0]
    lacks_scheme = "://" not in text and "@" not in host and ("." in host.strip(".") or host.startswith("localhost"))
    url = normalise(f"https://{text}" if lacks_scheme else text)
    if url is None or not has_valid_host(url):
        raise VeracityError(f"{text!r} is not an http or https address")
    return url


def with_fragment_of(written: str, url: str) -> str:
    """`url` with the fragment that it had as `written`. That tells apart the views of an app, or a page's sections."""
    fragment = written.strip().partition("#")[2]
    return ada_url.normalize_url(f"{url}#{fragment}") if fragment and url.startswith(WEB_SCHEMES) else url


def part_url(url: str, number: int) -> str:
    """The address of one of several documents that were given at `url`."""
    return f"{url}{'&' if '#' in url else '#'}part-{number}"


def whole_url(url: str) -> str:
    """The reverse of `part_url`. Any other address is its own whole."""
    return re.sub(r"[#&]part-\d+$", "", url) if "#" in url else url


def stored_url(text: str) -> str:
    """Like `typed_url`, for the address under which a row is stored."""
    return with_fragment_of(text, typed_url(text))


def has_valid_host(url: str) -> bool:
    """The URL standard lets through empty and overlong labels, which no name server can be asked for."""
    return all(0 < len(label) < 64 for label in host_of(url).removesuffix(".").split("."))


def origin_of(url: str) -> str:
    """The scheme, host and port of a normalised web address."""
    return url[: url.index("/", 8)]


def host_of(url: str) -> str:
    """The host of a normalised address, or "" if it is not a web address."""
    if not url.startswith(WEB_SCHEMES):
        return ""
    authority = url.split("/", 3)[2]
    return authority[1 : authority.index("]")] if authority.startswith("[") else authority.partition(":")[0]


def site_of(url: str) -> str:
    """The publisher of a normalised address: its registered domain. A local file is a source of its own."""
    host = host_of(url)
    return site_of_host(host) if host else url


def source_of(site: str) -> str:
    """Whose voice a site is. Texts of which neither address nor file is known may all be from one hand."""
    return "urn:" if site.startswith("urn:") else site


@lru_cache(maxsize=50_000)
def site_of_host(host: str) -> str:
    parts = _suffix_list()(host)
    if parts.suffix or parts.ipv4 or ":" in host:
        return parts.top_domain_under_public_suffix or host
    # The suffix list's default rule: an unlisted last label, such as .example, is a suffix.
    return ".".join(host.removesuffix(".").split(".")[-2:])


def url_id(url: str) -> int:
    """A page's id: 63 bits of its address's digest, so that any process can name it without asking the database."""
    return int.from_bytes(blake2b(url.encode(), digest_size=8).digest()) >> 1


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
