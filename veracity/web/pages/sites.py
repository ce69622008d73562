"""The list of sites, and one site."""

from fastapi import APIRouter, HTTPException, Request, Response

from veracity.corpus.facts.listing import FactFilter, list_facts
from veracity.corpus.pages.browsing import PageOrder, ordered_pages
from veracity.corpus.pages.listing import PageFilter, count_by_verdict
from veracity.corpus.pages.sites import SiteFilter, cursor_of, get_site, list_sites
from veracity.web.dependencies import CurrentRuntime
from veracity.web.pages.forms import Text
from veracity.web.pages.rendering import render

router = APIRouter()

PER_SCREEN = 50
_SAMPLE = 10


@router.get("/sites")
def site_list(request: Request, runtime: CurrentRuntime, q: Text = "", after: str = "") -> Response:
    found = runtime.corpus.database.ask(list_sites, SiteFilter(text=q), after=after or None, limit=PER_SCREEN + 1)
    later = cursor_of(found[PER_SCREEN - 1]) if len(found) > PER_SCREEN else None
    return render(request, "sites.html", sites=found[:PER_SCREEN], q=q, after=after, later=later)


@router.get("/sites/{name:path}")
def one_site(request: Request, runtime: CurrentRuntime, name: str) -> Response:
    with runtime.corpus.database.read() as connection:
        site = get_site(connection, name)
        if site is None:
            raise HTTPException(404, "the corpus has no pages from that site")
        return render(
            request,
            "site.html",
            site=site,
            verdicts=count_by_verdict(connection, name),
            pages=ordered_pages(connection, PageFilter(sites=[name]), PageOrder.MOST_RELIABLE, limit=_SAMPLE),
            facts=list_facts(connection, FactFilter(sites=[name]), limit=_SAMPLE),
        )
