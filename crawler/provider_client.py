"""The client that all search and inlink providers share: pacing, retries, size limits and plain errors."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import aiohttp
from pydantic import BaseModel, ValidationError

from veracity.corpus.errors import VeracityError, describe
from veracity.corpus.urls import host_of
from veracity.crawler.fetching.certificates import tls_fault
from veracity.crawler.fetching.client import read_body, retry_after
from veracity.crawler.pacing import Pace, TooLongAWait, pause

MAX_REPLY_BYTES = 8 * 2**20
ATTEMPTS = 3
FIRST_BACK_OFF = 0.5
CONNECT_TIMEOUT = 5.0
FAILURES_TO_GIVE_UP = 3

BUSY_STATUSES = frozenset({429, 502, 503, 504})
REFUSAL_STATUSES = frozenset({401, 402, 403, 404})

Result = TypeVar("Result")
Model = TypeVar("Model", bound=BaseModel)


class ServiceError(VeracityError):
    """One request failed. Another may succeed."""


class Unavailable(ServiceError):
    """The service is out of reach or refuses this client, whatever is asked."""


class Busy(Unavailable):
    """The service is throttled or overloaded, so the request is worth repeating."""


def one_line(text: str | None, limit: int) -> str:
    return "".join(filter(str.isprintable, " ".join((text or "")[:limit].split())))


@dataclass(frozen=True, slots=True)
class Service:
    """One endpoint. Redirects are never followed, so keys and queries reach the configured address alone."""

    session: aiohttp.ClientSession = field(repr=False)
    url: str
    timeout: float
    pace: Pace = field(default_factory=Pace)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    secrets: tuple[str, ...] = field(default=(), repr=False)
    """Blanked wherever the service's own words are quoted."""
    advice: Mapping[int, str] = field(default_factory=dict)
    """What a status means at this service, where it is one that refuses the client."""
    remedy: str = ""
    """How the user can get a larger quota."""
    pause_asked: Callable[[Mapping[str, str]], float | None] = retry_after
    quota_returns_in: float = 0.0
    """Seconds to allow over all the tries of a request that gets 429, at a service that does not say how long."""

    async def ask(
        self, read: Callable[[bytes], Result], params: Mapping[str, str | int] | None = None, json: object = None
    ) -> Result:
        """GET, or POST if there is `json`. `read` parses the reply, and may raise `Busy` to have it asked again."""
        for attempt in range(ATTEMPTS - 1):
            try:
                return read(await self._request(params, json))
            except Busy:
                pause(self.url, FIRST_BACK_OFF * 2**attempt)
        return read(await self._request(params, json))

    def quote(self, text: str) -> str:
        """The service's own words, made fit for a one-line message."""
        for secret in self.secrets:
            text = text.replace(secret, "***")
        return one_line(text, 200)

    async def _request(self, params: Mapping[str, str | int] | None, json: object) -> bytes:
        try:
            await self.pace.take_turn(self.url)
            async with self.session.request(
                "GET" if json is None else "POST",
                self.url,
                params=params,
                json=json,
                headers={"Accept": "application/json, application/xml", "Accept-Encoding": "gzip", **self.headers},
                timeout=aiohttp.ClientTimeout(total=self.timeout, connect=CONNECT_TIMEOUT),
                allow_redirects=False,
                auto_decompress=True,
                raise_for_status=False,
            ) as response:
                unasked = self.quota_returns_in / (ATTEMPTS - 1) if response.status == 429 else 0
                pause(self.url, self.pause_asked(response.headers) or unasked)
                body = await read_body(response.content, MAX_REPLY_BYTES)
        except TooLongAWait as wait:
            raise Unavailable("; ".join(filter(None, [str(wait), self.remedy]))) from None
        except TimeoutError:
            raise Unavailable(f"{host_of(self.url)} did not answer in time") from None
        except aiohttp.ClientHttpProxyError as error:
            raise Unavailable(f"the proxy refused to connect (HTTP {error.status})") from None
        except (aiohttp.ClientResponseError, aiohttp.ClientPayloadError):
            raise ServiceError("the reply is cut short or is not valid HTTP") from None
        except aiohttp.ClientSSLError as error:
            raise Unavailable(tls_fault(error)) from None
        except aiohttp.ClientConnectorError as error:
            raise Unavailable(f"cannot reach {error.host} ({error.strerror or describe(error.os_error)})") from None
        except aiohttp.ClientError as error:
            raise Unavailable(f"lost the connection to {host_of(self.url)} ({type(error).__name__})") from None
        except ValueError:
            raise Unavailable(f"cannot send the request; a .netrc entry may clash at {host_of(self.url)}") from None
        if len(body) > MAX_REPLY_BYTES:
            raise ServiceError(f"the reply is larger than {MAX_REPLY_BYTES >> 20} MiB")
        if response.status != 200:
            raise self._error(response, body)
        return body

    def _error(self, response: aiohttp.ClientResponse, body: bytes) -> ServiceError:
        status = response.status
        if 300 <= status < 400:
            target = self.quote(response.headers.get("Location", "").partition("?")[0])
            return ServiceError(f"HTTP {status}: a redirect to {target!r}, which is not followed")
        words = "" if response.content_type == "text/html" else self.quote(body.decode(errors="replace"))
        detail = self.advice.get(status, words)
        message = f"HTTP {status}: {detail}" if detail else f"HTTP {status}"
        if status in BUSY_STATUSES:
            return Busy(message)
        return Unavailable(message) if status in REFUSAL_STATUSES or status in self.advice else ServiceError(message)


def parse_json(model: type[Model], body: bytes) -> Model:
    try:
        return model.model_validate_json(body)
    except ValidationError:
        raise ServiceError("the reply is not the JSON that this service sends") from None


def parse_xml(root_tag: str, body: bytes) -> Element:
    """ElementTree's own parser cannot refuse declarations, with which a small reply expands to gigabytes."""

    def refuse_declarations(name: str, system_id: str | None, public_id: str | None, has_declarations: bool) -> None:
        if has_declarations:
            raise ServiceError("the reply declares XML entities or defaults, which are refused")

    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse_declarations
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(body, True)
    except (expat.ExpatError, LookupError, ValueError):
        raise ServiceError("the reply is not valid XML") from None
    root = builder.close()
    if root.tag != root_tag:
        raise ServiceError("the reply is not the XML that this service sends")
    return root


@dataclass(slots=True)
class Tally:
    """How one provider is faring on a list of queries or URLs."""

    provider: str
    asked: int
    noun: str
    answered: int = 0
    cause: str | None = None
    outages_in_a_row: int = 0

    @property
    def hopeless(self) -> bool:
        """A service that has answered before is forgiven a passing outage."""
        return self.outages_in_a_row >= (FAILURES_TO_GIVE_UP if self.answered else 1)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Count the enclosed look-up, and keep its failure from ending the others."""
        try:
            yield
        except ServiceError as error:
            self.cause = str(error)
            self.outages_in_a_row += isinstance(error, Unavailable)
        else:
            self.answered += 1
            self.outages_in_a_row = 0

    def problem(self) -> str | None:
        if self.answered == self.asked:
            return None
        share = f" ({self.asked - self.answered} of {self.asked} {self.noun} unanswered)" if self.answered else ""
        return f"{self.provider}: {self.cause or 'the time limit was reached'}{share}"
