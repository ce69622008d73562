"""Marginalia: an independent index of the open web."""

import re
from functools import partial
from itertools import count

from aiohttp import ClientSession
from pydantic import BaseModel

from veracity.crawler.pacing import quota
from veracity.crawler.provider_client import Service, ServiceError, parse_json
from veracity.crawler.search.engine import Listing, Pages
from veracity.crawler.search.options import SearchOptions

SHARED_KEY = "public"
LARGEST_PAGE = 100
MOST_TERMS = 11
"""A longer query is answered with no results and no error."""
_TERM = re.compile(r'"[^"]*"|\S+')


class _Result(BaseModel):
    url: str | None = None
    title: str | None = None
    description: str | None = None


class _Reply(BaseModel):
    results: list[_Result]
    pages: int = 1


class Marginalia:
    curated = False

    def __init__(self, options: SearchOptions, session: ClientSession) -> None:
        key = options.marginalia_key.get_secret_value() if options.marginalia_key else None
        throttled = "the key's quota is used up" if key else "the shared key is throttled; set search.marginalia_key"
        pace = quota(options.marginalia_rate)
        self._service = Service(
            session,
            options.marginalia_url,
            options.timeout,
            pace,
            headers={"API-Key": key or SHARED_KEY},
            secrets=(key,) if key else (),
            advice={401: "the key is unknown; check search.marginalia_key", 429: throttled},
            # Others would use up the shared key's next minute too.
            quota_returns_in=pace.seconds if key else 0.0,
        )

    async def pages(self, query: str, wanted: int) -> Pages:
        if len(_TERM.findall(query)) > MOST_TERMS:
            raise ServiceError(f"a query may have at most {MOST_TERMS} terms")
        for page in count(1):
            reply = await self._service.ask(
                partial(parse_json, _Reply), {"query": query, "count": min(wanted, LARGEST_PAGE), "page": page}
            )
            yield [Listing(result.url, result.title, result.description) for result in reply.results]
            if page >= reply.pages:
                return
