"""The front page, and a search's results as they arrive."""

import asyncio
from collections import Counter
from collections.abc import Callable
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from veracity.corpus.errors import VeracityError, describe
from veracity.corpus.facts.listing import FactFilter, list_facts
from veracity.corpus.ledgers.crawls import CrawlState
from veracity.corpus.pages.browsing import recent_searches
from veracity.corpus.pages.search_results import PENDING, Result, search_results
from veracity.corpus.records import Verdict
from veracity.operations.gathering.submitting import QueueFull, SearchFailed, start_search
from veracity.web.dependencies import CurrentRuntime
from veracity.web.pages.forms import Form, Text, TypeChoice, VerdictChoice
from veracity.web.pages.rendering import render
from veracity.workers.schedule.conclusion import report_of
from veracity.workers.services.runtime import UNAVAILABLE, Runtime

router = APIRouter()

LONGEST_QUERY = 300
_RECENT_SEARCHES = 6
_FACTS_SHOWN = 8
_RESULTS_SHOWN = 500

Order = Literal["most_reliable", "least_reliable", "rank", "type"]
# Results come with the most reliable first, and sorting keeps that order among equals.
_SORT_KEYS: dict[Order, Callable[[Result], Any]] = {
    "most_reliable": lambda result: 0,
    "least_reliable": lambda result: (result["reliability"] is None, result["reliability"] or 0),
    "rank": lambda result: result["rank"],
    "type": lambda result: (result["type"] is None, result["type"] or ""),
}
_STATUSES = {QueueFull: 429, SearchFailed: 502}


@router.get("/")
def front_page(request: Request, runtime: CurrentRuntime, q: Text = "") -> Response:
    return _front_page(request, runtime, q)


@router.post("/searches")
async def begin_search(request: Request, runtime: CurrentRuntime, form: Form) -> Response:
    query = form.get("q", "")
    try:
        if not 0 < len(query) <= LONGEST_QUERY:
            raise VeracityError(f"type what to search for, in up to {LONGEST_QUERY} characters")
        search_id = await start_search(runtime, [query])
    except UNAVAILABLE:
        raise
    except VeracityError as error:
        status = _STATUSES.get(type(error), 422)
        return await asyncio.to_thread(_front_page, request, runtime, query, describe(error), status)
    return RedirectResponse(f"/searches/{search_id}", 303)


@router.get("/searches/{search_id}")
def search_page(
    request: Request,
    runtime: CurrentRuntime,
    search_id: Text,
    sort: Order = "most_reliable",
    verdict: VerdictChoice = None,
    page_type: TypeChoice = None,
) -> Response:
    with runtime.corpus.database.read() as connection:
        search = report_of(runtime, connection, search_id)
        if search["kind"] != "search":
            raise HTTPException(404, "that job is not a search")
        results = search_results(connection, search_id)
        page_ids = [int(result["id"]) for result in results[:_RESULTS_SHOWN] if result["id"]]
        facts = list_facts(connection, FactFilter(page_ids=page_ids, min_votes=2), limit=_FACTS_SHOWN)
    read = [result for result in results if result["id"]]
    chosen = [one for one in read if verdict in (None, one["verdict"]) and page_type in (None, one["type"])]
    verdicts = Counter(result["verdict"] for result in read)
    return render(
        request,
        "search.html",
        search=search,
        running=bool(results) and search["state"] is CrawlState.RUNNING,
        queries=list(dict.fromkeys(result["query"] for result in results)),
        hits=len(results),
        read=len(read),
        matching=len(chosen),
        results=sorted(chosen, key=_SORT_KEYS[sort])[:_RESULTS_SHOWN],
        pending=[result for result in results if result["left_out"] == PENDING],
        unread=[result for result in results if result["left_out"] not in (None, PENDING)],
        verdicts={name: verdicts[name] for name in Verdict},
        facts=facts,
        orders=list(_SORT_KEYS),
        chosen={"sort": sort, "verdict": verdict, "type": page_type},
    )


def _front_page(request: Request, runtime: Runtime, query: str, problem: str = "", status: int = 200) -> Response:
    recent = runtime.corpus.database.ask(recent_searches, _RECENT_SEARCHES)
    return render(request, "front.html", status, query=query[:LONGEST_QUERY], problem=problem, recent=recent)
