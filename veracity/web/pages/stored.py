"""Stored pages: the list, one page, and its labels."""

from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import Connection

from veracity.corpus.errors import VeracityError, describe
from veracity.corpus.facts.claims import ReadClaims
from veracity.corpus.page_fields import Page
from veracity.corpus.pages.browsing import PageOrder, ordered_pages
from veracity.corpus.pages.detail import page_detail
from veracity.corpus.pages.labels import labels_of
from veracity.corpus.pages.listing import PageFilter, pages_by_id
from veracity.corpus.urls import url_id
from veracity.operations.learning.labels import add_labels, read_label, remove_label
from veracity.web.dependencies import CurrentRuntime
from veracity.web.pages.forms import Form, Text, TypeChoice, VerdictChoice
from veracity.web.pages.rendering import render
from veracity.web.pages.similar import similar_pages
from veracity.workers.evidence.kept_reader import claim_reader
from veracity.workers.services.runtime import UNAVAILABLE, Runtime

router = APIRouter()

PER_SCREEN = 25
_MOST_SKIPPED = 10_000
_RATER_COOKIE = "veracity_rater"
_YEAR_SECONDS = 365 * 86_400


@router.get("/pages")
def page_list(
    request: Request,
    runtime: CurrentRuntime,
    q: Text = "",
    site: Text = "",
    sort: PageOrder = PageOrder.MOST_RELIABLE,
    verdict: VerdictChoice = None,
    page_type: TypeChoice = None,
    skip: Annotated[int, Query(ge=0, le=_MOST_SKIPPED)] = 0,
) -> Response:
    where = PageFilter(
        verdicts=[verdict] if verdict else (), types=[page_type] if page_type else (), sites=[site] if site else ()
    )
    found = runtime.corpus.database.ask(ordered_pages, where, sort, text=q, skip=skip, limit=PER_SCREEN + 1)
    has_more = len(found) > PER_SCREEN
    return render(
        request,
        "pages.html",
        pages=found[:PER_SCREEN],
        earlier=max(skip - PER_SCREEN, 0) if skip else None,
        later=skip + PER_SCREEN if has_more and skip + PER_SCREEN <= _MOST_SKIPPED else None,
        has_more=has_more,
        skip=skip,
        orders=list(PageOrder),
        chosen={"q": q, "site": site, "sort": sort, "verdict": verdict, "type": page_type},
    )


@router.get("/pages/{page_id:id}")
def one_page(request: Request, runtime: CurrentRuntime, page_id: int) -> Response:
    return _one_page(request, runtime, page_id, {"rater": unquote(request.cookies.get(_RATER_COOKIE, ""))})


@router.post("/pages/{page_id:id}/labels")
def change_label(request: Request, runtime: CurrentRuntime, page_id: int, form: Form) -> Response:
    with runtime.corpus.database.read() as connection:
        url = _detail(connection, page_id)["url"]
    response = RedirectResponse(f"/pages/{page_id}#labels", 303)
    try:
        if "remove" in form:
            remove_label(runtime.corpus, url, form["remove"])
        else:
            typed = read_label(url, form.get("rater", ""), form.get("verdict"), form.get("type"))
            (label,) = add_labels(runtime.corpus, [typed]).labels
            response.set_cookie(_RATER_COOKIE, quote(label.rater), _YEAR_SECONDS, httponly=True, samesite="strict")
    except UNAVAILABLE:
        raise
    except VeracityError as error:
        return _one_page(request, runtime, page_id, form, describe(error))
    return response


def _detail(connection: Connection, page_id: int, read: ReadClaims | None = None) -> Page:
    page = page_detail(connection, page_id, read, text=True)
    if page is None:
        raise HTTPException(404, "the corpus has no such page")
    return page


def _one_page(request: Request, runtime: Runtime, page_id: int, typed: dict[str, str], problem: str = "") -> Response:
    with (
        claim_reader(runtime.corpus.database, runtime.settings.scoring) as read,
        runtime.corpus.database.read() as connection,
    ):
        page = _detail(connection, page_id, read)
        linking = pages_by_id(connection, [url_id(url) for url in page["inlinks"]["urls"]])
        return render(
            request,
            "page.html",
            422 if problem else 200,
            page=page,
            linking={one["url"]: one for one in linking.values()},
            similar=similar_pages(connection, page),
            labels=labels_of(connection, page["url"]),
            typed=typed,
            problem=problem,
        )
