"""The records that pass between stages."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import sha256
from typing import Any

RELIABILITY_DIGITS = 4


def latest_real_time() -> float:
    """It allows an hour for another machine's clock."""
    return time.time() + 3600


class Verdict(StrEnum):
    PROBABLY_RELIABLE = "probably_reliable"
    POSSIBLY_RELIABLE = "possibly_reliable"
    UNDETERMINED = "undetermined"
    POSSIBLY_UNRELIABLE = "possibly_unreliable"
    PROBABLY_UNRELIABLE = "probably_unreliable"


def is_reliable(reliability: float | None) -> bool:
    """Whether the figure, as it is reported, gives one of the two reliable verdicts. An undetermined page has none."""
    return reliability is not None and round(reliability, RELIABILITY_DIGITS) > 0.5


class PageType(StrEnum):
    COMMERCIAL = "commercial"
    PRACTITIONER = "practitioner"
    LINKS = "links"
    LEAFLET = "leaflet"
    FAQ = "faq"
    ARTICLE = "article"
    RESEARCH = "research"
    TESTIMONIAL = "testimonial"
    SUPPORT = "support"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Document:
    """A page as it arrived, with any content encoding already undone."""

    url: str | None
    body: bytes
    content_type: str = "text/html"
    title: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    """HTTP response headers, with names in lower case."""

    @property
    def content_hash(self) -> str:
        return f"sha256:{sha256(self.body).hexdigest()}"


@dataclass(frozen=True, slots=True)
class Reason:
    """One contribution to a verdict, a fact noted beside it, or the cause of an undetermined one."""

    text: str
    weight: float = 0.0
    """Positive for reliability, negative against it, and zero for a noted fact or a cause."""
    quote: str | None = None


@dataclass(frozen=True, slots=True)
class Judgement:
    reliability: float | None
    verdict: Verdict
    type: PageType
    reasons: tuple[Reason, ...]
    """The main reason for the verdict comes first."""


TREATMENT = "treatment"
HELPS, NO, UNCLEAR = "helps", "no", "unclear"
UNREAD = "unread"
"""The value of a treatment claim that the finder has proposed, until the reader gives its stance or drops it."""
FINDER = 2
"""Rises when the same page would give other claims, so that `status` can ask for a `rescore`."""


@dataclass(frozen=True, slots=True)
class Claim:
    kind: str
    object: str
    attribute: str
    value: str
    evidence: str
    identifier: str | None = None
    """A key that names the object on any site, such as `isbn:9780201853940`."""


class Status(StrEnum):
    """How a claim fares against the corpus's fact."""

    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNCONFIRMED = "unconfirmed"


class Aim(StrEnum):
    """What does not cure may still help, so each of these makes a claim of its own."""

    HELP = "helps with"
    PREVENT = "prevents"
    CURE = "cures"


AIM_SUFFIXES = {Aim.PREVENT: " (prevention)", Aim.CURE: " (cure)"}


def condition_and_aim(attribute: str) -> tuple[str, Aim]:
    """From the attribute of a treatment's claim or fact."""
    for aim, suffix in AIM_SUFFIXES.items():
        if attribute.endswith(suffix):
            return attribute.removesuffix(suffix), aim
    return attribute, Aim.HELP


def treatment_status(claimed: str, settled: str) -> Status:
    if not {claimed, settled} <= {HELPS, NO}:
        return Status.UNCONFIRMED
    return Status.SUPPORTED if claimed == settled else Status.CONTRADICTED


@dataclass(frozen=True, slots=True)
class Assessment:
    """All that is learnt from one document."""

    url: str | None
    title: str
    text: str
    language: str | None
    judgement: Judgement
    signals: Mapping[str, Any]
    """Author, dates, readability, the checklist and the like, ready for JSON."""
    claims: Sequence[Claim]
    opt_outs: Sequence[str]
    links: Sequence[str]
    nofollow: frozenset[str]
    features: bytes
    fingerprint: bytes
    content_hash: str
    model: str
    findings: str
    """The version of the list of findings."""


@dataclass(frozen=True, slots=True)
class SearchHit:
    query: str
    engine: str
    rank: int
    """From 1, in the engine's own list."""
    url: str
    title: str = ""
    snippet: str = ""
    curated: bool = False
    """The engine lists only links that its editors chose."""


@dataclass(frozen=True, slots=True)
class InlinkList:
    """The pages that one provider knows to link to a URL."""

    url: str
    provider: str
    sources: tuple[str, ...]
    total: int | None = None
    """The provider's own count, where it gives one. `sources` may be a sample."""


@dataclass(frozen=True, slots=True)
class LinkContext:
    """What is known of a page from outside it. None means unknown, which is not zero."""

    inlinks: tuple[str, ...] | None = None
    reported_inlinks: int | None = None
    search_rank: int | None = None
