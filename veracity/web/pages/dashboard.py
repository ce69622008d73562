"""What the services are doing, and what the corpus holds."""

import time

from fastapi import APIRouter, Request, Response
from redis import RedisError

from veracity.corpus.ledgers.crawls import STORED
from veracity.corpus.pages.browsing import entries_by_minute
from veracity.operations.upkeep.status import status
from veracity.web.dependencies import CurrentRuntime
from veracity.web.pages.rendering import render
from veracity.workers.services.runtime import Runtime

router = APIRouter()

_MINUTES = 60


@router.get("/dashboard")
def dashboard(request: Request, runtime: CurrentRuntime) -> Response:
    report = status(runtime)
    throughput = runtime.corpus.database.ask(entries_by_minute, time.time(), _MINUTES)
    failures = {reason: count for reason, count in report["urls"].items() if reason != STORED}
    queues = _queue_lengths(runtime)
    return render(request, "dashboard.html", report=report, throughput=throughput, failures=failures, queues=queues)


def _queue_lengths(runtime: Runtime) -> dict[str, int] | None:
    queues = runtime.queues
    try:
        return {"urgent": queues.urgent.count, "bulk": queues.bulk.count, "periodic": queues.periodic.count}
    except RedisError:
        return None
