"""The cookies of one chain of redirects. They travel with its task, so the jar is made anew for each hop."""

from collections.abc import Iterable, Sequence
from email.message import Message
from http.cookiejar import Cookie, CookieJar, DefaultCookiePolicy
from types import SimpleNamespace
from typing import Any
from urllib.request import Request

from veracity.corpus.urls import site_of
from veracity.crawler.tasks import Cookies

_MAX_BYTES = 4096
_MAX_COOKIES = 50
_POLICY = DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
_NEVER = 2**62


def cookie_header(cookies: Cookies, url: str) -> str | None:
    request = Request(url)
    _jar(cookies, site_of(url)).add_cookie_header(request)
    return request.get_header("Cookie")


def with_cookies_set(cookies: Cookies, url: str, headers: Iterable[str]) -> Cookies:
    """Each site has a jar of its own, since the standard one would let a site set cookies for all of `co.uk`."""
    site, message = site_of(url), Message()
    for header in headers:
        if header.isascii() and header.isprintable():
            message["Set-Cookie"] = header
    jar = _jar(cookies, site)
    response: Any = SimpleNamespace(info=lambda: message)
    jar.extract_cookies(response, Request(url))
    kept, room = [row for row in cookies if row[0] != site], _MAX_BYTES
    for cookie in list(jar)[:_MAX_COOKIES]:
        if (size := len(f"{cookie.name}{cookie.value}{cookie.path}")) <= room:
            room -= size
            expires = cookie.expires and min(cookie.expires, _NEVER)
            kept.append([site, cookie.name, cookie.value, cookie.domain, cookie.path, cookie.secure, expires])
    return kept


def _jar(cookies: Cookies, site: str) -> CookieJar:
    jar = CookieJar(_POLICY)
    for row in cookies:
        if row[0] == site:
            jar.set_cookie(_cookie(row))
    return jar


def _cookie(row: Sequence[Any]) -> Cookie:
    _, name, value, domain, path, secure, expires = row
    is_shared = domain.startswith(".")
    return Cookie(
        0, name, value, None, False, domain, is_shared, is_shared, path, True, secure, expires, True, "", "", {}
    )
