"""Submitting work, and following it. What the API calls a job is a crawl everywhere beneath it."""

import asyncio
from dataclasses import replace
from operator import itemgetter
from typing import Annotated

from fastapi import APIRouter, Query

from veracity.corpus.ledgers import crawls
from veracity.corpus.ledgers.crawls import CrawlState
from veracity.corpus.page_fields import honouring_opt_outs
from veracity.corpus.pages.search_results import search_results
from veracity.corpus.submitted import submissions
from veracity.corpus.urls import typed_url
from veracity.crawler.options import CrawlRules
from veracity.operations.gathering import submitting
from veracity.operations.gathering.items import submit_items
from veracity.web.api.bodies import CrawlBody, ItemsBody, SearchBody
from veracity.web.api.paging import DEFAULT_LIMIT, After, Limit, OptedOut, listing, position
from veracity.web.api.replies import Error, Hit, Job, Json, Listing, Results
from veracity.web.dependencies import CurrentRuntime
from veracity.workers.evidence.kept_reader import claim_reader
from veracity.workers.schedule.conclusion import report_of
from veracity.workers.services.runtime import Runtime

router = APIRouter(tags=["Jobs"])


@router.post("/items", response_model=Job, status_code=202)
def score_items(body: ItemsBody, runtime: CurrentRuntime) -> Json:
    """Score URLs, HTML or text in the background. Each item ends in exactly one result, under your id."""
    webhook = body.checked_webhook(runtime.settings.crawl)
    return _accepted(runtime, submit_items(runtime, [given.item() for given in body.items], webhook))


@router.post(
    "/searches",
    response_model=Job,
    status_code=202,
    responses={502: {"model": Error, "description": "No engine answered"}},
)
async def start_search(body: SearchBody, runtime: CurrentRuntime) -> Json:
    """Search the web, and score the hits in the background."""
    webhook = body.checked_webhook(runtime.settings.crawl)
    job_id = await submitting.start_search(runtime, [body.query], body.top, inlinks=body.inlinks, webhook=webhook)
    return await asyncio.to_thread(_accepted, runtime, job_id)


@router.post("/crawls", response_model=Job, status_code=202)
def start_crawl(body: CrawlBody, runtime: CurrentRuntime) -> Json:
    """Add pages to the corpus, following links from these URLs."""
    rules = CrawlRules.of(runtime.settings.crawl, **body.model_dump(exclude={"urls", "webhook"}, exclude_none=True))
    seeds = [typed_url(url) for url in body.urls]
    return _accepted(runtime, submitting.start_crawl(runtime, seeds, rules, body.checked_webhook(rules)))


@router.get("/jobs", response_model=Listing[Job])
def list_jobs(
    runtime: CurrentRuntime,
    state: Annotated[list[CrawlState] | None, Query()] = None,
    after: After = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Json:
    """Every job, the newest first, including those of commands and watches."""
    with runtime.corpus.database.read() as connection:
        ids = submissions.newest_crawls(connection, state or (), after, limit + 1)
        return listing([report_of(runtime, connection, job_id) for job_id in ids], limit, itemgetter("id"))


@router.get("/jobs/{job_id}", response_model=Job)
def get_job(job_id: str, runtime: CurrentRuntime) -> Json:
    """How a job stands."""
    return Json(submitting.get_report(runtime, job_id))


@router.post("/jobs/{job_id}/cancel", response_model=Job)
def cancel_job(job_id: str, runtime: CurrentRuntime) -> Json:
    """Stop a job. Results so far stay, and each item that has none fails as `cancelled`."""
    return Json(submitting.cancel(runtime, job_id))


@router.get("/jobs/{job_id}/results", response_model=Results)
def job_results(
    job_id: str,
    runtime: CurrentRuntime,
    after: After = None,
    limit: Limit = DEFAULT_LIMIT,
    include_opted_out: OptedOut = False,
) -> Json:
    """A job's results, in the order that they came. They can be read while it runs."""
    return _shown(submitting.read_results(runtime, job_id, position(after) or 0, limit), include_opted_out)


@router.get("/results", response_model=Results)
def all_results(
    runtime: CurrentRuntime, after: After = None, limit: Limit = DEFAULT_LIMIT, include_opted_out: OptedOut = False
) -> Json:
    """The results of all submitted items, as one feed. An item that was sent in several jobs is listed once."""
    return _shown(submitting.read_results(runtime, None, position(after) or 0, limit), include_opted_out)


@router.get("/jobs/{job_id}/hits", response_model=Listing[Hit])
def search_hits(job_id: str, runtime: CurrentRuntime, include_opted_out: OptedOut = False) -> Json:
    """All of a search's hits, the most reliable first, each with its rank in the engines' lists."""
    with (
        claim_reader(runtime.corpus.database, runtime.settings.scoring) as read,
        runtime.corpus.database.read() as connection,
    ):
        hits = search_results(connection, crawls.get(connection, job_id).id, read)
    shown = [hit if include_opted_out or hit["left_out"] else honouring_opt_outs(hit) for hit in hits]
    return Json({"items": shown, "next": None})


def _accepted(runtime: Runtime, job_id: str) -> Json:
    return Json(submitting.get_report(runtime, job_id), 202, {"Location": f"/api/jobs/{job_id}"})


def _shown(results: submitting.Results, include_opted_out: bool) -> Json:
    if include_opted_out:
        return Json(results)
    unquoted = [one | {"page": one["page"] and honouring_opt_outs(one["page"])} for one in results.items]
    return Json(replace(results, items=unquoted))
