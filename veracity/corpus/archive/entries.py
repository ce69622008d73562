"""What a segment holds: one entry for each URL that was dealt with, and the replies of providers."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from veracity.corpus.media import MAX_DOCUMENT_BYTES
from veracity.corpus.records import Assessment, Document, InlinkList, LinkContext, SearchHit
from veracity.corpus.urls import url_id


class Drop(StrEnum):
    """Why a URL is not stored."""

    BAD_CERTIFICATE = "bad_certificate"
    BLOCKED = "blocked"
    CONNECTION_FAILED = "connection_failed"
    CRASHED = "crashed"
    CRAWL_DELAY = "crawl_delay_too_long"
    DELETED = "deleted"
    FRONTIER_FULL = "frontier_full"
    GONE = "not_found"
    HTTP_ERROR = "http_error"
    INVALID_URL = "invalid_url"
    MAX_PAGES = "max_pages"
    NOFOLLOW = "nofollow"
    OUT_OF_SCOPE = "out_of_scope"
    PAGES_PER_SITE = "pages_per_site"
    PRIVATE_ADDRESS = "private_address"
    RATE_LIMITED = "rate_limited"
    REDIRECT_LOOP = "too_many_redirects"
    ROBOTS = "robots_disallowed"
    ROBOTS_UNAVAILABLE = "robots_unavailable"
    SERVER_ERROR = "server_error"
    SITEMAP = "sitemap"
    TIMEOUT = "timeout"
    TOO_DEEP = "too_deep"
    TOO_LARGE = "too_large"
    TRAP = "trap"
    UNREADABLE = "unreadable"
    UNSUPPORTED_TYPE = "unsupported_type"


@dataclass(frozen=True, slots=True)
class Visit:
    """How a URL was come by."""

    url: str
    requested_url: str
    """Differs from `url` after a redirect."""
    depth: int
    time: float
    is_sitemap: bool = False
    sitemaps: Sequence[str] = ()
    """The sitemaps that robots.txt names, on a seed."""
    source: str | None = None
    """For a row with no address, its file. It stands for the site."""


@dataclass(frozen=True, slots=True)
class Response:
    """An HTTP response to be archived, its body still encoded as it came."""

    visit: Visit
    status: int
    headers: Sequence[tuple[bytes, bytes]]
    body: bytes
    digest: str
    limit: int = MAX_DOCUMENT_BYTES
    """The most bytes that the body may be decoded to."""


@dataclass(frozen=True, slots=True)
class Encoded:
    """A response as the archive holds it: `body` is the whole HTTP message."""

    visit: Visit
    body: bytes
    digest: str
    limit: int


@dataclass(frozen=True, slots=True)
class Captured:
    """A document: a file to be archived, or any page read back from the archive."""

    visit: Visit
    document: Document
    digest: str


@dataclass(frozen=True, slots=True)
class InContext(Captured):
    """A stored page, whose inlinks and search rank the model is shown too."""

    context: LinkContext


@dataclass(frozen=True, slots=True)
class Stored:
    """A stored page as the archive holds it. Decoded, it is `InContext`, if it is still what was scored."""

    visit: Visit
    held: Captured | Encoded
    content_hash: str
    context: LinkContext


@dataclass(frozen=True, slots=True)
class Scored:
    """An assessed page. Whoever stores it fills in where the archive has it."""

    visit: Visit
    assessment: Assessment
    digest: str
    etag: str | None = None
    last_modified: str | None = None
    segment: str = ""
    position: int = 0

    @property
    def page_id(self) -> int:
        return url_id(self.visit.url)


@dataclass(frozen=True, slots=True)
class Unchanged:
    """The stored version still holds."""

    visit: Visit
    digest: str
    stored_at: float
    checked: bool = True
    """False if the page was not due, so the server was not asked."""


@dataclass(frozen=True, slots=True)
class Dropped:
    visit: Visit
    reason: Drop
    detail: str


@dataclass(frozen=True, slots=True)
class Unread(Dropped):
    """A file, or a stretch of one, that cannot be read. It may have held any number of documents."""


@dataclass(frozen=True, slots=True)
class Searched:
    hits: Sequence[SearchHit]
    time: float


@dataclass(frozen=True, slots=True)
class LookedUp:
    inlinks: Sequence[InlinkList]
    time: float


Entry = Captured | Unchanged | Dropped | Searched | LookedUp
Given = Captured | Response | Dropped
"""A page on its way to be assessed, or the reason why it will not be."""
Undecoded = Given | Encoded | Stored


def size_of(entry: Undecoded) -> int:
    if isinstance(entry, Stored):
        return size_of(entry.held)
    return 0 if isinstance(entry, Dropped) else len(entry.document.body if isinstance(entry, Captured) else entry.body)
