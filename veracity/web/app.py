"""Puts the web application together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from prometheus_client import CollectorRegistry

from veracity.operations.scorer import Scorer
from veracity.settings import Settings
from veracity.web import api, pages
from veracity.web.errors import handle_errors
from veracity.web.guards import PROBES, Guards, require_token_where_needed
from veracity.web.metrics import CorpusMetrics, RequestTimer
from veracity.web.pages.rendering import error_page
from veracity.workers.assessing.pool import Pool
from veracity.workers.services.runtime import Runtime


def create_app(settings: Settings, pool: Pool | None = None) -> FastAPI:
    """The corpus is opened when the application starts. Jobs need the services too, which `serve` runs."""
    require_token_where_needed(settings.web)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with Runtime.open(settings) as app.state.runtime:
            app.state.metrics.register(corpus_metrics := CorpusMetrics(app.state.runtime))
            async with Scorer(app.state.runtime, pool or Pool()) as app.state.scorer:
                yield
            app.state.metrics.unregister(corpus_metrics)

    # FastAPI's interactive docs load their scripts from elsewhere.
    app = FastAPI(
        title="Veracity",
        summary="Says how far web pages can be trusted and why, and settles what sites disagree about.",
        version=version("veracity"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.settings = settings
    app.state.metrics = CollectorRegistry()
    app.add_middleware(Guards, options=settings.web)
    app.add_middleware(RequestTimer, registry=app.state.metrics)
    app.include_router(api.router)
    app.include_router(pages.router)
    app.add_api_route("/metrics", api.health.metrics, include_in_schema=False)
    if settings.web.token:
        _declare_token(app)
    handle_errors(app, error_page)
    return app


def _declare_token(app: FastAPI) -> None:
    """The guards check it, so FastAPI does not know of it. The document is built once, and kept."""
    document = app.openapi()
    document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{"token": []}]
    for path in PROBES:
        document["paths"][path]["get"]["security"] = []
