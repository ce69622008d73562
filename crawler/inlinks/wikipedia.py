"""The Wikipedia articles that cite a page."""

import re
from urllib.parse import quote, unquote

from aiohttp import ClientSession
from pydantic import BaseModel, Field

from veracity.corpus.records import InlinkList
from veracity.corpus.urls import host_of, normalise, origin_of
from veracity.crawler.inlinks.options import InlinkOptions
from veracity.crawler.provider_client import Busy, Service, ServiceError, parse_json

MOST_PAGES = 4
"""A path matches as a prefix, so a large site's home page brings up every link to that site."""
_IP_ADDRESS = re.compile(r"[\d.]+|.*:.*")


class _Link(BaseModel):
    title: str
    url: str


class _Query(BaseModel):
    exturlusage: list[_Link]


class _Error(BaseModel):
    code: str
    info: str = ""


class _Reply(BaseModel):
    query: _Query | None = None
    error: _Error | None = None
    resume: dict[str, str | int] | None = Field(default=None, alias="continue")


class Wikipedia:
    at_once = 3

    def __init__(self, options: InlinkOptions, session: ClientSession) -> None:
        self._service = Service(
            session,
            options.wikipedia_url,
            options.timeout,
            interval=60 / options.wikipedia_rate,
            advice={429: "rate limit reached; set fetch.contact, or lower inlinks.wikipedia_rate"},
        )

    async def look_up(self, url: str) -> InlinkList:
        params: dict[str, str | int] = {
            "action": "query",
            "format": "json",
            "formatversion": 2,
            "list": "exturlusage",
            "euquery": _pattern(url),
            "eunamespace": 0,
            "eulimit": 500,
        }
        page = _same_page_key(url)
        titles: list[str] = []
        resume: dict[str, str | int] | None = {}
        for _ in range(MOST_PAGES):
            reply = await self._service.ask(self._read, params | (resume or {}))
            links = reply.query.exturlusage if reply.query else []
            titles += [link.title for link in links if _same_page_key(link.url) == page]
            if not (resume := reply.resume):
                break
        if resume and not titles:
            raise ServiceError("too many links share a URL's prefix to tell which lead to the page itself")
        return InlinkList(url, "wikipedia", tuple(map(self._article_url, dict.fromkeys(titles))))

    def _read(self, body: bytes) -> _Reply:
        reply = parse_json(_Reply, body)
        if reply.error:
            failure = Busy if reply.error.code in ("ratelimited", "maxlag") else ServiceError
            raise failure(self._service.quote(f"{reply.error.code}: {reply.error.info}"))
        if not (reply.query or reply.resume):
            raise ServiceError("the reply has no list of links")
        return reply

    def _article_url(self, title: str) -> str:
        return f"{origin_of(self._service.url)}/wiki/{quote(title.replace(' ', '_'), safe=';@$!*(),/~:')}"


def _bare(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.").removesuffix("/")


def _pattern(url: str) -> str:
    """The wildcard takes in `www.`. It is not allowed before an IP address, nor anywhere in the path."""
    wildcard = "" if _IP_ADDRESS.fullmatch(host_of(url)) else "*."
    return wildcard + _bare(url).partition("*")[0]


def _same_page_key(url: str) -> str:
    """Editors cite one page with either scheme, and with or without `www.` or a closing slash."""
    return unquote(_bare(normalise(f"https:{url}" if url.startswith("//") else url) or ""))
