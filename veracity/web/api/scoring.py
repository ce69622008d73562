"""Answers that need no job."""

from fastapi import APIRouter, Request

from veracity.operations import verify as verifying
from veracity.operations.score_now import Scorer
from veracity.web.api.bodies import PageBody, StatementBody
from veracity.web.api.replies import Json, Page
from veracity.web.dependencies import CurrentRuntime

router = APIRouter(tags=["Scoring"])


@router.post("/score", response_model=Page)
async def score(body: PageBody, request: Request) -> Json:
    """Judge one page at once, and store nothing."""
    scorer: Scorer = request.app.state.scorer
    page = await scorer.score(body.item())
    return Json(page, 422 if "error" in page else 200)


@router.post("/verify", response_model=verifying.Verification)
def verify(body: StatementBody, runtime: CurrentRuntime) -> Json:
    """What the corpus says of a statement or question, with the evidence. It is not medical advice."""
    return Json(verifying.verify(runtime.corpus, body.statement))
