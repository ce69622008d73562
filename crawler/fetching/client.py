"""One HTTP request at a time: address rules, proxies, limits, and failures under their names."""

import socket
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import lru_cache
from importlib.metadata import version
from typing import Any
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import aiohttp
from multidict import CIMultiDictProxy
from yarl import URL

from veracity.corpus.archive.entries import Drop
from veracity.corpus.content_coding import decoded
from veracity.corpus.errors import describe
from veracity.corpus.urls import has_valid_host, host_of, origin_of
from veracity.crawler.fetching.addresses import PrivateAddress, PublicResolver, is_plainly_private
from veracity.crawler.fetching.certificates import tls_fault
from veracity.crawler.options import CrawlOptions, FetchOptions

_ACCEPT = "text/html,application/xhtml+xml,application/pdf;q=0.9,text/plain;q=0.8,*/*;q=0.1"
_HEADER_BYTES = 64 * 2**10
_HEADER_COUNT = 512
_LONGEST_RETRY_AFTER = 86_400.0

Headers = CIMultiDictProxy[str]


class Failure(Exception):
    """A request that gave no reply."""

    def __init__(self, reason: Drop, detail: str, *, passing: bool = False, unreachable: bool = False) -> None:
        super().__init__(detail)
        self.reason = reason
        self.detail = detail
        self.passing = passing
        """A later try may work."""
        self.unreachable = unreachable
        """No connection could be made, so the host's other URLs would fail too."""


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: Headers
    raw_headers: Sequence[tuple[bytes, bytes]]
    body: bytes
    cut: bool
    """The body went on past the limit."""

    def content(self, limit: int) -> bytes:
        """The body, decoded until it is longer than `limit`. Raises `Unreadable`."""
        return decoded(self.body, self.headers.getall("Content-Encoding", ()), limit)

    @property
    def location(self) -> str | None:
        if self.status not in (301, 302, 303, 307, 308) or "Location" not in self.headers:
            return None
        # Bytes that are not UTF-8 arrive as lone surrogates, and go out again as the same bytes.
        return "".join(f"%{ord(c) - 0xDC00:02X}" if "\udc80" <= c <= "\udcff" else c for c in self.headers["Location"])


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a Retry-After header asks for, whether it gives a number or a date, up to a day."""
    value = headers.get("Retry-After", "").strip()
    try:
        seconds = float(value) if value.isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
    return min(max(seconds, 0), _LONGEST_RETRY_AFTER)


def user_agent(options: FetchOptions) -> str:
    return f"Veracity/{version('veracity')} (research crawler{f'; +{options.contact}' if options.contact else ''})"


def gives_contact(session: aiohttp.ClientSession) -> bool:
    return "; +" in session.headers.get("User-Agent", "")


def service_session(options: FetchOptions) -> aiohttp.ClientSession:
    """A session for search and inlink services. Their addresses are the user's own choice, and may be private."""
    proxy_for = _proxy_chooser(options)

    async def through_proxy(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
        if proxy := proxy_for(str(request.url.origin())):
            request.update_proxy(URL(proxy), None, None)
        return await send(request)

    return aiohttp.ClientSession(headers={"User-Agent": user_agent(options)}, middlewares=[through_proxy])


class Client(AbstractAsyncContextManager["Client"]):
    def __init__(self, options: FetchOptions) -> None:
        self._resolver = PublicResolver()
        # A connection or name cached under one rule must not be reused under the other.
        self._guarded = _session(options, self._resolver)
        self._open = _session(options, None)
        self._proxy_for = _proxy_chooser(options)

    async def __aexit__(self, *_: object) -> None:
        await self._guarded.close()
        await self._open.close()

    async def request(
        self,
        url: str,
        rules: CrawlOptions,
        *,
        limit: int,
        wanted: Callable[[Headers], bool] = lambda _: True,
        method: str = "GET",
        **details: Any,
    ) -> Reply:
        """Follows no redirect. Reads up to `limit` bytes of a successful reply's body, if its headers are `wanted`."""
        try:
            proxy = self._proxy_for(origin_of(url))
            if not has_valid_host(url):
                raise Failure(Drop.INVALID_URL, "the host name is not valid")
            if not rules.allow_private:
                await self._check(host_of(url), proxied=proxy is not None)
            session = self._open if rules.allow_private or proxy else self._guarded
            timeout = aiohttp.ClientTimeout(total=rules.timeout, ceil_threshold=rules.timeout + 1)
            async with session.request(
                method, URL(url, encoded=True), allow_redirects=False, proxy=proxy, timeout=timeout, **details
            ) as response:
                # Reading an error's short body keeps the connection open for the next request.
                succeeded = 200 <= response.status < 300
                if wanted(response.headers) if succeeded else (response.content_length or limit) < _HEADER_BYTES:
                    body = await read_body(response.content, limit)
                else:
                    body = b""
                return Reply(response.status, response.headers, response.raw_headers, body[:limit], len(body) > limit)
        except (PrivateAddress, aiohttp.ClientError, OSError, ValueError) as error:
            raise _failure(error, rules) from error

    async def _check(self, host: str, proxied: bool) -> None:
        if is_plainly_private(host):
            raise PrivateAddress(host)
        if proxied:
            # The proxy looks the name up itself, and on some networks nothing else can.
            with suppress(OSError):
                await self._resolver.resolve(host, family=socket.AF_UNSPEC)


async def read_body(content: aiohttp.StreamReader, limit: int) -> bytes:
    """Longer than `limit` if the body is, but then perhaps not all of it."""
    chunks, size = [], 0
    while size <= limit and (chunk := await content.readany()):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks)


def _failure(error: Exception, rules: CrawlOptions) -> Failure:
    match error:
        case PrivateAddress():
            return Failure(Drop.PRIVATE_ADDRESS, str(error))
        case TimeoutError():
            return Failure(Drop.TIMEOUT, f"no whole reply within {rules.timeout:g} s", passing=True)
        case aiohttp.ClientConnectorCertificateError():
            return Failure(Drop.BAD_CERTIFICATE, tls_fault(error))
        case aiohttp.ClientSSLError():
            return Failure(Drop.CONNECTION_FAILED, tls_fault(error))
        case aiohttp.ClientHttpProxyError():
            # Its own message would show the proxy's password.
            return Failure(Drop.CONNECTION_FAILED, f"the proxy said {error.status}", passing=True, unreachable=True)
        case aiohttp.ClientConnectorError():
            detail = f"cannot connect to {error.host}:{error.port} ({describe(error.os_error)})"
            return Failure(Drop.CONNECTION_FAILED, detail, passing=True, unreachable=True)
        case ValueError():
            return Failure(Drop.INVALID_URL, type(error).__name__)
        case _:
            return Failure(Drop.CONNECTION_FAILED, describe(error)[:300], passing=True)


def _session(options: FetchOptions, resolver: PublicResolver | None) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        # The crawl loop bounds concurrency. A pool limit would count waiting toward the timeout.
        connector=aiohttp.TCPConnector(limit=0, resolver=resolver, ttl_dns_cache=300, keepalive_timeout=4),
        headers={"User-Agent": user_agent(options), "Accept": _ACCEPT, "Accept-Encoding": "gzip"},
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
        max_line_size=_HEADER_BYTES,
        max_field_size=_HEADER_BYTES,
        max_headers=_HEADER_COUNT,
    )


def _proxy_chooser(options: FetchOptions) -> Callable[[str], str | None]:
    """aiohttp's `trust_env` reads the environment on a thread for each request, and sends ~/.netrc passwords."""
    environment = getproxies_environment()

    @lru_cache(maxsize=10_000)
    def proxy_for(origin: str) -> str | None:
        if options.proxy:
            return options.proxy.get_secret_value()
        scheme, _, authority = origin.partition("://")
        proxy = None if proxy_bypass_environment(authority, environment) else environment.get(scheme)
        return f"http://{proxy}" if proxy and "://" not in proxy else proxy

    return proxy_for
