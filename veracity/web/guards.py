"""What every request must pass, and the headers that every response carries."""

import os
from base64 import b64decode
from contextlib import suppress
from hmac import compare_digest
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from veracity.corpus.errors import VeracityError
from veracity.settings import WebOptions, is_loopback
from veracity.web.errors import error_response

PROBES = ("/api/health", "/api/ready")
"""These need no token, and say nothing of the corpus."""

_RESPONSE_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        b"form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    # With no-referrer, a browser would hide the origin of our own forms too.
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
_CHALLENGE = {"WWW-Authenticate": 'Basic realm="Veracity", charset="UTF-8"'}


def require_token_where_needed(options: WebOptions) -> None:
    if options.token is not None:
        return
    # Other empty variables count as unset. This one is what is left of a secret that failed to load.
    if any(name.upper() == "VERACITY_WEB_TOKEN" and not value for name, value in os.environ.items()):
        raise VeracityError("VERACITY_WEB_TOKEN is empty: give it a token, or unset it to serve loopback without one")
    if not is_loopback(options.host):
        raise VeracityError(f"listening on {options.host} needs a token: set VERACITY_WEB_TOKEN or web.token")


class Guards:
    def __init__(self, app: ASGIApp, options: WebOptions) -> None:
        self._app, self._options = app, options
        self._checks_host = is_loopback(options.host)
        self._further_hosts = options.allowed_hosts or ()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            self._check_size(received)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_RESPONSE_HEADERS]
            await send(message)

        try:
            self._check(scope["path"], Headers(scope=scope))
        except HTTPException as refusal:
            response = error_response(Request(scope), refusal.status_code, refusal.detail, refusal.headers)
            await response(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive_within_limit, send_with_headers)

    def _check(self, path: str, headers: Headers) -> None:
        # A name that another site's owner points at 127.0.0.1 would make that site's scripts same-origin with us.
        if self._checks_host and not is_loopback(host := _host_name(headers)) and host not in self._further_hosts:
            raise HTTPException(403, f"this server does not answer to the host {host!r}; see web.allowed_hosts")
        if _is_cross_site(headers):
            raise HTTPException(403, "requests from other sites are refused; open this address directly")
        token = self._options.token
        if token and path not in PROBES and not compare_digest(_presented(headers), token.get_secret_value().encode()):
            raise HTTPException(401, "give the token, as `Authorization: Bearer TOKEN` or as the password", _CHALLENGE)
        if (length := headers.get("content-length", "")).isdecimal():
            self._check_size(float(length))

    def _check_size(self, size: float) -> None:
        if size > self._options.max_body_bytes:
            raise HTTPException(413, f"the body is over the limit of {self._options.max_body_bytes:,} bytes")


def _host_name(headers: Headers) -> str:
    host = headers.get("host", "")
    with suppress(ValueError):
        parts = urlsplit(f"//{host}")
        if parts.netloc == host and "@" not in host:
            return parts.hostname or ""
    return ""


def _is_cross_site(headers: Headers) -> bool:
    """Browsers send Sec-Fetch-Site to loopback and HTTPS, and Origin with every request that can change something."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2].lower() != headers.get("host", "").lower()


def _presented(headers: Headers) -> bytes:
    scheme, _, credentials = headers.get("authorization", "").encode("latin-1").partition(b" ")
    if scheme.lower() == b"basic":
        with suppress(ValueError):
            return b64decode(credentials).partition(b":")[2]
    return credentials.strip() if scheme.lower() == b"bearer" else b""
