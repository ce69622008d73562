"""What the API answers. These types make the OpenAPI document; the answers are written as the commands write them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, Literal, TypeVar

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field

from veracity.corpus.ledgers.crawls import CrawlState
from veracity.corpus.records import PageType, Reason, Verdict
from veracity.io.output import to_json
from veracity.scoring import reader
from veracity.scoring.signals import Signals

T = TypeVar("T")


class Json(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return to_json(content).encode()


class Reply(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Error(Reply):
    error: str
    """One line that names the cause."""
    code: str
    """The kind of error, for a program to act on."""


ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": Error, "description": description}
    for status, description in {
        400: "The request cannot be read",
        401: "The token is missing or wrong",
        403: "A cross-site request, or a foreign Host",
        404: "There is no such thing",
        413: "The body is too large",
        422: "A value will not do, or the page cannot be read",
        429: "The queue is full; see Retry-After",
        503: "A part of the service is away; see Retry-After",
    }.items()
}


class Listing(Reply, Generic[T]):
    items: list[T]
    next: str | None
    """Give this as `after` to get the following items. Null on the last page."""


class Claim(Reply):
    kind: str
    object: str
    attribute: str
    value: str
    evidence: str | None
    """A quote. Null if the publisher has opted out."""
    identifier: str | None


class SettledValue(Reply):
    id: str
    value: str
    confidence: float
    sources: int
    votes: int


class CheckedClaim(Claim):
    status: str
    fact: SettledValue | None


@dataclass(frozen=True, kw_only=True)
class Page(Signals):
    """A page's verdict, with its reasons and the signals that a careful reader checks."""

    url: str | None
    site: str | None
    title: str
    reliability: float | None = Field(description="From 0 to 1. Null if the verdict is `undetermined`.")
    verdict: Verdict
    type: PageType
    reasons: list[Reason]
    claims: list[Claim]
    language: str | None
    opt_outs: list[str]
    model: str
    findings: str | None = Field(description="The version of the list of findings. Null if none was used.")
    content_hash: str
    requested_url: str | None
    fetched_at: datetime
    id: str | int | None = Field(default=None, description="A stored page's id, or the one that the caller gave.")


@dataclass(frozen=True, kw_only=True)
class StoredPage(Page):
    """A page of the corpus."""

    gone_at: datetime | None
    text: str | None = Field(default=None, description="The main text, if asked for and not opted out.")


class Inlinks(Reply):
    """Null means unknown, which is not zero."""

    urls: list[str]
    pages: int | None
    """Pages of the corpus that link here."""
    sites: int | None
    pagerank: float | None
    """The average page has 1."""
    reported: int | None
    """The greatest count that a provider gave."""


class Version(Reply):
    fetched_at: datetime
    reliability: float | None
    verdict: Verdict
    type: PageType
    model: str
    findings: str | None
    content_hash: str


@dataclass(frozen=True, kw_only=True)
class PageDetail(StoredPage):
    """A page with its claims checked against the facts, its inlinks, and its versions, the latest first."""

    claims: list[CheckedClaim]  # type: ignore[assignment]
    inlinks: Inlinks
    history: list[Version]
    checked_at: datetime
    due_at: datetime


class Site(Reply):
    site: str
    pages: int
    reliability: float | None
    """The mean over its pages that have one."""
    pagerank: float | None
    inlinking_sites: int | None
    trust: float | None
    """What its claims have earned. Null if it makes none."""
    facts: int | None
    supported: int | None
    contradicted: int | None
    harmonic_rank: int | None
    pagerank_rank: int | None


class Fact(Reply):
    id: str
    kind: str
    object: str
    attribute: str
    value: str
    confidence: float
    sources: int
    """Independent sites that state this value."""
    votes: int
    """Independent sites that state any value."""
    disputed: bool
    identifier: str | None


class Quote(Reply):
    page_id: str
    url: str
    title: str
    site: str
    trust: float | None
    reliability: float | None
    value: str
    evidence: str | None
    counted: bool
    """This is its site's vote, and no copy."""
    opt_outs: list[str]


class Rival(Reply):
    value: str
    confidence: float
    sources: int
    forms: dict[str, int]
    """How many of these sites write it in each way. Some may give less detail."""
    evidence: list[Quote]


class FactDetail(Fact):
    rivals: list[Rival]
    """Each value that is stated, the chosen one first."""


class WebhookState(Reply):
    url: str
    state: Literal["pending", "delivered", "failed"]
    attempts: int
    error: str | None


class Job(Reply):
    id: str
    kind: str
    label: str
    state: CrawlState
    created_at: datetime
    finished_at: datetime | None
    scored: int
    failed: int
    waiting: int
    failures: dict[str, int]
    """How many failed for each reason."""
    problems: list[str]
    """A line for each search or inlink provider that failed."""
    webhooks: list[WebhookState]


class Result(Reply):
    id: str | int
    """The caller's id for an item. In a search or a crawl, the URL that was asked for."""
    job: str
    cursor: str
    status: Literal["scored", "failed"]
    page: Page | None
    code: str | None
    error: str | None


class Results(Reply):
    items: list[Result]
    next: str
    """Give this as `after`, now or later, to get the results that follow."""
    finished: bool
    """The job has ended, and nothing follows."""


class Hit(Reply):
    """A hit that gave a page has all of that page's fields too."""

    model_config = ConfigDict(extra="allow")

    query: str
    rank: int
    engines: dict[str, int]
    curated: bool
    snippet: str
    left_out: str | None
    """Why there is no page, or `pending`."""
    url: str
    reliability: float | None
    verdict: Verdict
    type: PageType | None
    reasons: list[Reason]


class Health(Reply):
    status: Literal["ok"]


class Stance(Reply):
    stance: reader.Stance
    """A side is taken only when it is clear."""
    probability: float
    """The chance of `stance`."""
    chances: dict[reader.Stance, float]
