"""DataForSEO's backlink index of the whole web."""

from base64 import b64encode

from aiohttp import ClientSession
from pydantic import BaseModel

from veracity.corpus.records import InlinkList
from veracity.corpus.urls import normalise
from veracity.crawler.inlinks.options import InlinkOptions
from veracity.crawler.pacing import Pace
from veracity.crawler.provider_client import Busy, Service, ServiceError, Unavailable, parse_json

REQUESTS_A_MINUTE = 2000
LARGEST_PAGE = 1000
OK = 20000
PASSING_ERRORS = (40101, 40202)
"""A fault of the server, and throttling."""
ACCOUNT_ERRORS = range(40100, 40300)


class _Link(BaseModel):
    url_from: str | None = None


class _Result(BaseModel):
    total_count: int | None = None
    search_after_token: str | None = None
    items: list[_Link] | None = None


class _Status(BaseModel):
    status_code: int
    status_message: str = ""


class _Task(_Status):
    result: list[_Result] | None = None


class _Reply(_Status):
    tasks: list[_Task] | None = None


class DataForSEO:
    at_once = 5

    def __init__(self, options: InlinkOptions, session: ClientSession) -> None:
        account = [key.get_secret_value() for key in (options.dataforseo_login, options.dataforseo_password) if key]
        token = b64encode(":".join(account).encode()).decode()
        self._wanted = options.dataforseo_links
        self._service = Service(
            session,
            options.dataforseo_url,
            options.timeout,
            Pace(60 / REQUESTS_A_MINUTE),
            headers={"Authorization": f"Basic {token}"},
            secrets=tuple(sorted([token, *account], key=len, reverse=True)),
            advice={
                401: "the account was refused; check inlinks.dataforseo_login and inlinks.dataforseo_password",
                402: "the account needs payment",
            },
        )

    async def look_up(self, url: str) -> InlinkList:
        limit = min(self._wanted, LARGEST_PAGE)
        task = {"target": url, "mode": "as_is", "limit": limit}
        result = await self._service.ask(self._read, json=[task])
        total, links = result.total_count, list(result.items or ())
        while result.search_after_token and len(result.items or ()) == limit and len(links) < self._wanted:
            next_page = task | {"search_after_token": result.search_after_token}
            result = await self._service.ask(self._read, json=[next_page])
            links += result.items or ()
        sources = filter(None, (normalise(link.url_from or "") for link in links[: self._wanted]))
        return InlinkList(url, "dataforseo", tuple(dict.fromkeys(sources)), total)

    def _read(self, body: bytes) -> _Result:
        """Errors arrive inside HTTP 200, at the top or in the task."""
        reply = parse_json(_Reply, body)
        for part in (reply, *(reply.tasks or ())):
            if part.status_code != OK:
                message = self._service.quote(f"error {part.status_code}: {part.status_message}")
                if part.status_code in PASSING_ERRORS:
                    raise Busy(message)
                raise Unavailable(message) if part.status_code in ACCOUNT_ERRORS else ServiceError(message)
        if not reply.tasks:
            raise ServiceError("the reply has no task")
        return reply.tasks[0].result[0] if reply.tasks[0].result else _Result(total_count=0)
