"""What an operator asks: whether the server lives, whether it can take work, and how it is doing."""

from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from veracity.corpus.facts import generations
from veracity.operations.upkeep.status import status
from veracity.web.api.replies import Health, Json
from veracity.web.dependencies import CurrentRuntime
from veracity.workers.options import Role
from veracity.workers.services.heartbeat import living
from veracity.workers.services.runtime import UNAVAILABLE

router = APIRouter(tags=["Operations"])

_NEEDED_FOR_JOBS = (Role.CRAWLER, Role.WORKER, Role.SCHEDULER)


@router.get("/health", response_model=Health)
async def health() -> Json:
    """The server is alive. Needs no token."""
    return Json({"status": "ok"})


@router.get("/ready", response_model=Health)
def ready(runtime: CurrentRuntime) -> Json:
    """The database and Redis answer, and a crawler, a worker and a scheduler are running. Needs no token."""
    part = "the database"
    try:
        runtime.corpus.database.ask(generations.current)
        part = "Redis"
        running = {beat["role"] for beat in living(runtime.redis, runtime.keys).values()}
    except UNAVAILABLE:
        # The error itself would give addresses away to a caller with no token.
        raise HTTPException(503, f"{part} does not answer") from None
    if missing := [role for role in _NEEDED_FOR_JOBS if role not in running]:
        raise HTTPException(503, f"no {' or '.join(missing)} is running")
    return Json({"status": "ok"})


@router.get("/status", response_model=dict[str, Any])
def get_status(runtime: CurrentRuntime) -> Json:
    """What `veracity status` shows."""
    return Json(status(runtime))


@router.get(
    "/metrics", response_class=Response, responses={200: {"content": {"text/plain": {"schema": {"type": "string"}}}}}
)
def metrics(request: Request) -> Response:
    """Prometheus metrics. They are at /metrics too."""
    return Response(generate_latest(request.app.state.metrics), media_type=CONTENT_TYPE_PLAIN_0_0_4)
