"""The Brave Search API."""

from collections.abc import Mapping
from functools import partial
from html import unescape
from typing import Self

from aiohttp import ClientSession
from pydantic import BaseModel, model_validator

from veracity.crawler.fetching.client import retry_after
from veracity.crawler.provider_client import Service, ServiceError, parse_json
from veracity.crawler.search.engine import Listing, Pages
from veracity.crawler.search.options import SearchOptions

LARGEST_PAGE = 20
MOST_PAGES = 10
MOST_CHARACTERS = 400
MOST_WORDS = 50


class _Result(BaseModel):
    url: str
    title: str = ""
    description: str | None = None


class _Web(BaseModel):
    results: list[_Result] = []


class _Query(BaseModel):
    more_results_available: bool | None = None


class _Reply(BaseModel):
    type: str | None = None
    query: _Query | None = None
    web: _Web | None = None

    @model_validator(mode="after")
    def _is_a_search(self) -> Self:
        if not (self.type == "search" or self.query or self.web):
            raise ValueError("it has no part of a search's reply")
        return self


class Brave:
    curated = False

    def __init__(self, options: SearchOptions, session: ClientSession) -> None:
        key = options.brave_key.get_secret_value() if options.brave_key else ""
        self._service = Service(
            session,
            options.brave_url,
            options.timeout,
            headers={"X-Subscription-Token": key, "Accept": "application/json"},
            secrets=(key,),
            advice={422: "the key or the query was refused; check search.brave_key", 429: "rate limit reached"},
            pause_asked=_until_quota_returns,
        )

    async def pages(self, query: str, wanted: int) -> Pages:
        if len(query) > MOST_CHARACTERS or len(query.split()) > MOST_WORDS:
            raise ServiceError(f"a query may have at most {MOST_CHARACTERS} characters and {MOST_WORDS} words")
        params: dict[str, str | int] = {
            "q": query,
            "count": min(wanted, LARGEST_PAGE),
            "result_filter": "web,query",
            "spellcheck": "false",
            "text_decorations": "false",
        }
        for page in range(MOST_PAGES):
            reply = await self._service.ask(partial(parse_json, _Reply), params | {"offset": page})
            results = reply.web.results if reply.web else []
            yield [
                Listing(result.url, unescape(result.title), unescape(result.description or "")) for result in results
            ]
            if not (reply.query.more_results_available if reply.query else len(results) == params["count"]):
                return


def _until_quota_returns(headers: Mapping[str, str]) -> float:
    """Each header has a number for the second and one for the month. A limit of 0 is no limit."""
    columns = (
        headers.get(f"X-RateLimit-{name}", "").replace(",", " ").split() for name in ("Limit", "Remaining", "Reset")
    )
    waits = [
        float(reset)
        for limit, remaining, reset in zip(*columns, strict=False)
        if limit != "0" and remaining == "0" and reset.isdecimal()
    ]
    return max([retry_after(headers) or 0, *waits])
