"""Puts the web application together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI

from veracity.settings import Settings
from veracity.web.errors import handle_errors
from veracity.web.guards import Guards, require_token_beyond_loopback
from workers.runtime import Runtime


def create_app(settings: Settings) -> FastAPI:
    """The corpus is opened when the application starts. Jobs need the services too, which `serve` runs."""
    require_token_beyond_loopback(settings.web)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with Runtime.open(settings) as app.state.runtime:
            yield

    # FastAPI's interactive docs load their scripts from elsewhere.
    app = FastAPI(title="Veracity", version=version("veracity"), lifespan=lifespan, docs_url=None, redoc_url=None)
    app.state.settings = settings
    app.add_middleware(Guards, options=settings.web)
    # To show errors outside /api as HTML, give a function of (request, status, message) in place of None.
    handle_errors(app, error_page=None)
    return app
