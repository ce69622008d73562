"""The Wikipedia articles that cite a page."""

import re
from urllib.parse import quote, unquote

from aiohttp import ClientSession
from pydantic import BaseModel, Field

from veracity.corpus.records import InlinkList
from veracity.corpus.urls import host_of, normalise, origin_of
from veracity.crawler.fetching.client import gives_contact
from veracity.crawler.inlinks.options import InlinkOptions
from veracity.crawler.pacing import Pace, quota
from veracity.crawler.provider_client import Busy, Service, ServiceError, parse_json

REQUESTS_A_MINUTE = 200
ANONYMOUS_REQUESTS_A_MINUTE = 10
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
    def __init__(self, options: InlinkOptions, session: ClientSession) -> None:
        is_known, rate = gives_contact(session), options.wikipedia_rate
        allowed = REQUESTS_A_MINUTE if is_known else ANONYMOUS_REQUESTS_A_MINUTE
        # A small quota is not to be spent on the halves of several look-ups.
        self.at_once = 3 if is_known or rate else 1
        remedy = "" if is_known else "set fetch.contact, for which Wikipedia allows more"
        self._service = Service(
            session,
            options.wikipedia_url,
            options.timeout,
            Pace(60 / rate, patience=options.time_limit) if rate else quota(allowed, options.time_limit),
            advice={429: f"rate limit reached; {remedy or 'lower inlinks.wikipedia_rate'}"},
            remedy=remedy,
        )

    async def look_up(self, url: str) -> InlinkList:
        titles: list[str] = []
        is_whole = True
        for pattern in _patterns(url):
            found, has_more = await self._citing(pattern, _same_page_key(url))
            titles += found
            is_whole &= not has_more
        if not (titles or is_whole):
            raise ServiceError("too many links share a URL's prefix to tell which lead to the page itself")
        return InlinkList(url, "wikipedia", tuple(map(self._article_url, dict.fromkeys(titles))))

    async def _citing(self, pattern: str, page: str) -> tuple[list[str], bool]:
        """The titles of the articles that cite the page, and whether links were left unread."""
        params: dict[str, str | int] = {
            "action": "query",
            "format": "json",
            "formatversion": 2,
            "list": "exturlusage",
            "euquery": pattern,
            "eunamespace": 0,
            "eulimit": 500,
        }
        titles: list[str] = []
        resume: dict[str, str | int] | None = {}
        for _ in range(MOST_PAGES):
            reply = await self._service.ask(self._read, params | (resume or {}))
            links = reply.query.exturlusage if reply.query else []
            titles += [link.title for link in links if _same_page_key(link.url) == page]
            if not (resume := reply.resume):
                break
        return titles, bool(resume)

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


def _patterns(url: str) -> list[str]:
    """A wildcard takes in `www.`, but MediaWiki drops it if there is a path, and allows none in the path itself."""
    bare = _bare(url).partition("*")[0]
    if _IP_ADDRESS.fullmatch(host_of(url)):
        return [bare]
    return [bare, f"www.{bare}"] if bare.partition("/")[2] else [f"*.{bare}"]


def _same_page_key(url: str) -> str:
    """Editors cite one page with either scheme, and with or without `www.` or a closing slash."""
    return unquote(_bare(normalise(f"https:{url}" if url.startswith("//") else url) or ""))
