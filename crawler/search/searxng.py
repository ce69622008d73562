"""SearXNG: a metasearch engine that users host themselves."""

from functools import partial
from itertools import count

from aiohttp import ClientSession
from pydantic import BaseModel

from veracity.crawler.provider_client import Service, ServiceError, parse_json
from veracity.crawler.search.engine import Listing, Pages
from veracity.crawler.search.options import SearchOptions


class _Result(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class _Reply(BaseModel):
    results: list[_Result]
    unresponsive_engines: list[list[object]] = []


class SearXNG:
    curated = False

    def __init__(self, options: SearchOptions, session: ClientSession) -> None:
        instance = (options.searxng_url or "").partition("?")[0].rstrip("/")
        has_path = instance.count("/") > 2
        self._service = Service(
            session,
            instance if has_path and instance.endswith("/search") else f"{instance}/search",
            options.timeout,
            # Its limiter refuses a client that would not take HTML, or names no language. `*` prefers none.
            headers={"Accept": "application/json, text/html;q=0.1", "Accept-Language": "*"},
            advice={
                403: "add json to search.formats in the instance's settings.yml",
                429: "the instance's limiter is throttling this client",
            },
        )

    async def pages(self, query: str, wanted: int) -> Pages:
        # Nothing marks the last page. The caller stops at the first that adds no URL.
        for page in count(1):
            reply = await self._service.ask(partial(parse_json, _Reply), {"q": query, "format": "json", "pageno": page})
            if page == 1 and not reply.results and reply.unresponsive_engines:
                silent = ", ".join(str(entry[0]) for entry in reply.unresponsive_engines if entry)
                raise ServiceError(f"no results, and these of its engines are down: {self._service.quote(silent)}")
            yield [Listing(result.url, result.title, result.content) for result in reply.results]
