"""Reading the corpus: pages, sites and facts."""

from dataclasses import replace
from operator import itemgetter
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from veracity.corpus.facts import listing as facts
from veracity.corpus.page_fields import honouring_opt_outs
from veracity.corpus.pages import listing as pages
from veracity.corpus.pages import sites
from veracity.corpus.pages.detail import page_detail
from veracity.corpus.pages.versions import versions_of
from veracity.corpus.records import PageType, Verdict
from veracity.corpus.urls import stored_url, typed_url, url_id
from veracity.io.filters import page_filter
from veracity.io.typed import typed_site
from veracity.operations.facts import fact_filter
from veracity.web.api.bodies import Body, Url, Words
from veracity.web.api.paging import DEFAULT_LIMIT, After, Limit, OptedOut, found, listing, number_in, position
from veracity.web.api.replies import Fact, FactDetail, Json, Listing, PageDetail, Site, StoredPage
from veracity.web.dependencies import CurrentRuntime
from veracity.workers.evidence.kept_reader import claim_reader

router = APIRouter(tags=["Corpus"])

Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Several = Annotated[list[Words], Field(max_length=100)]


class ListQuery(Body):
    """A misspelt filter is an error, since leaving it out would give a wrong answer that looks right."""

    after: After = None
    limit: Limit = DEFAULT_LIMIT


class PageQuery(ListQuery):
    min_reliability: Share | None = None
    max_reliability: Share | None = None
    verdict: list[Verdict] = Field(default=[])
    type: list[PageType] = Field(default=[])
    language: Several = Field(default=[])
    site: Several = Field(default=[])
    query: Several = Field(default=[])
    """Pages that a search for this found."""
    job: Words | None = None
    since: Words | None = None
    """The first day or moment of the fetch, such as 2026-03-01."""
    until: Words | None = None
    url: Url | None = None
    text: bool = False
    """Give each page's main text."""
    include_opted_out: OptedOut = False


class SiteQuery(ListQuery):
    contains: Words | None = None
    """Part of the site's name."""
    min_reliability: Share | None = None
    max_reliability: Share | None = None
    min_pages: Count | None = None


class FactQuery(ListQuery):
    kind: Several = Field(default=[])
    object: Several = Field(default=[])
    """Any spelling or alias of it."""
    attribute: Several = Field(default=[])
    """A treatment's attribute is its condition."""
    contains: Words | None = None
    """Part of the object or the attribute."""
    site: Several = Field(default=[])
    min_confidence: Share | None = None
    min_sources: Count | None = None
    disputed: bool = False
    """Only facts that sites disagree about."""


@router.get("/pages", response_model=Listing[StoredPage])
def list_pages(asked: Annotated[PageQuery, Query()], runtime: CurrentRuntime) -> Json:
    """Pages that meet every filter, in the order of their ids. A repeated filter matches any of its values."""
    where = page_filter(**asked.model_dump(exclude={"after", "limit", "url", "text", "include_opted_out"}))
    if asked.url is not None:
        part = runtime.corpus.database.ask(versions_of, [stored_url(asked.url)])
        where = replace(where, ids=[url_id(next(iter(part), typed_url(asked.url)))])
    with (
        claim_reader(runtime.corpus.database, runtime.settings.scoring) as read,
        runtime.corpus.database.read() as connection,
    ):
        rows = pages.list_pages(
            connection, where, after=position(asked.after), limit=asked.limit + 1, text=asked.text, read=read
        )
    shown = rows if asked.include_opted_out else [honouring_opt_outs(page) for page in rows]
    return listing(shown, asked.limit, itemgetter("id"))


@router.get("/pages/{page_id}", response_model=PageDetail)
def get_page(page_id: str, runtime: CurrentRuntime, text: bool = False, include_opted_out: OptedOut = False) -> Json:
    """A page with its checked claims, inlinks and history."""
    number = number_in(page_id)
    with (
        claim_reader(runtime.corpus.database, runtime.settings.scoring) as read,
        runtime.corpus.database.read() as connection,
    ):
        page = found(None if number is None else page_detail(connection, number, read, text=text), "page", page_id)
    return Json(page if include_opted_out else honouring_opt_outs(page))


@router.get("/sites", response_model=Listing[Site])
def list_sites(asked: Annotated[SiteQuery, Query()], runtime: CurrentRuntime) -> Json:
    """Sites as they were last reconciled, the largest first."""
    where = sites.SiteFilter(asked.contains, asked.min_reliability, asked.max_reliability, asked.min_pages)
    rows = runtime.corpus.database.ask(sites.list_sites, where, after=asked.after, limit=asked.limit + 1)
    return listing(rows, asked.limit, sites.cursor_of)


@router.get("/sites/{site}", response_model=Site)
def get_site(site: str, runtime: CurrentRuntime) -> Json:
    """A site, named by its registered domain."""
    with runtime.corpus.database.read() as connection:
        return Json(found(sites.get_site(connection, site.lower().removeprefix("www.")), "site", site))


@router.get("/facts", response_model=Listing[Fact])
def list_facts(asked: Annotated[FactQuery, Query()], runtime: CurrentRuntime) -> Json:
    """Reconciled facts, first those that most sites speak of."""
    typed = facts.FactFilter(
        kinds=asked.kind,
        names=asked.object,
        attributes=asked.attribute,
        text=asked.contains,
        sites=[typed_site(site) for site in asked.site],
        min_confidence=asked.min_confidence,
        min_sources=asked.min_sources,
        disputed=asked.disputed,
    )
    with runtime.corpus.database.read() as connection:
        rows = facts.list_facts(connection, fact_filter(connection, typed), after=asked.after, limit=asked.limit + 1)
    return listing(rows, asked.limit, facts.cursor_of)


@router.get("/facts/{fact_id}", response_model=FactDetail)
def get_fact(fact_id: str, runtime: CurrentRuntime, include_opted_out: OptedOut = False) -> Json:
    """A fact with its rival values, and the pages that state each."""
    number = number_in(fact_id)
    with runtime.corpus.database.read() as connection:
        fact = found(None if number is None else facts.get_fact(connection, number), "fact", fact_id)
    for quote in (quote for rival in fact["rivals"] for quote in rival["evidence"]):
        if quote["opt_outs"] and not include_opted_out:
            quote["evidence"] = None
    return Json(fact)
