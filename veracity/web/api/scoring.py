"""Answers that need no job."""

import asyncio

from fastapi import APIRouter, Request

from veracity.operations import stance as stance_operation
from veracity.operations import verify as verifying
from veracity.operations.scorer import Scorer
from veracity.web.api.bodies import PageBody, StanceBody, StatementBody
from veracity.web.api.replies import Json, Page, Stance
from veracity.web.dependencies import CurrentRuntime

router = APIRouter(tags=["Scoring"])


@router.post("/score", response_model=Page)
async def score(body: PageBody, request: Request) -> Json:
    """Judge one page at once, and store nothing."""
    scorer: Scorer = request.app.state.scorer
    # The body has been read, so the next message can only say that the caller has left.
    scoring, leaving = asyncio.create_task(scorer.score(body.item())), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([scoring, leaving], return_when=asyncio.FIRST_COMPLETED)
    finally:
        leaving.cancel()
        is_unwanted = scoring.cancel()
    page = {"error": "the caller has left"} if is_unwanted else scoring.result()
    return Json(page, 422 if "error" in page else 200)


@router.post("/verify", response_model=verifying.Verification)
def verify(body: StatementBody, runtime: CurrentRuntime) -> Json:
    """What the corpus says of a statement or question, with the evidence. It is not medical advice."""
    return Json(verifying.with_finding(verifying.verify(runtime.corpus, body.statement), runtime.settings.findings()))


@router.post("/stance", response_model=Stance)
def stance(body: StanceBody) -> Json:
    """What one text says of a statement or question. The corpus plays no part."""
    return Json(stance_operation.stance(body.statement, body.text))
