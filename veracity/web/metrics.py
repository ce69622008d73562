"""Prometheus metrics. Requests are this process's own; the rest is read from the database, and is the same on all."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress

from prometheus_client import CollectorRegistry, Histogram
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from veracity.corpus.ledgers import crawls
from veracity.corpus.submitted import items, webhooks
from veracity.operations.upkeep.status import status
from veracity.workers.options import Role
from veracity.workers.services.runtime import UNAVAILABLE, Runtime

_BUCKETS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30)


class RequestTimer:
    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        self._seconds = Histogram(
            "veracity_http_request_seconds",
            "Time to answer.",
            ["handler", "status"],
            registry=registry,
            buckets=_BUCKETS,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = time.perf_counter(), 500

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, note_status)
        finally:
            if scope["type"] == "http":
                # A label from the request itself would let a caller make any number of series.
                handler = getattr(scope.get("route"), "name", "none")
                self._seconds.labels(handler, status).observe(time.perf_counter() - started)


class CorpusMetrics(Collector):
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def collect(self) -> Iterator[Metric]:
        families = []
        with suppress(*UNAVAILABLE):
            families = list(self._read())
        yield GaugeMetricFamily("veracity_database_up", "Whether the database answers.", bool(families))
        yield from families

    def _read(self) -> Iterator[Metric]:
        report = status(self._runtime)
        with self._runtime.corpus.database.read() as connection:
            waiting, undelivered = items.count_waiting(connection), webhooks.count_pending(connection)
            outcomes = crawls.tally_ever(connection, "urls")
        processes = dict.fromkeys(Role, 0) | report["processes"]
        reconciled_at = report["reconciled_at"].timestamp() if report["reconciled_at"] else 0
        yield _by(GaugeMetricFamily, "pages", "Pages in the corpus.", "verdict", report["verdicts"])
        yield _by(CounterMetricFamily, "urls", "Every outcome that a URL has had.", "outcome", outcomes)
        yield _by(GaugeMetricFamily, "segments", "Segments that are not stored.", "state", report["segments"])
        yield _by(GaugeMetricFamily, "processes", "Live processes.", "role", processes)
        for name, about, value in (
            ("facts", "Reconciled facts.", report["facts"]),
            ("jobs_unfinished", "Jobs that are running or paused.", len(report["jobs"])),
            ("urls_waiting", "URLs that are not yet fetched or stored.", sum(job["waiting"] for job in report["jobs"])),
            ("items_waiting", "Submitted items with no result yet.", waiting),
            ("webhooks_pending", "Webhooks that are neither delivered nor given up.", undelivered),
            ("reconciled_timestamp_seconds", "When the periodic job last finished.", reconciled_at),
        ):
            yield GaugeMetricFamily(f"veracity_{name}", about, value)


def _by(
    kind: type[GaugeMetricFamily | CounterMetricFamily], name: str, about: str, label: str, counts: Mapping[str, int]
) -> Metric:
    family = kind(f"veracity_{name}", about, labels=[label])
    for value, count in counts.items():
        family.add_metric([value], count)
    return family
