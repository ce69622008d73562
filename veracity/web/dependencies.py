"""What a route can ask for by annotating a parameter."""

from typing import Annotated

from fastapi import Depends, Request

from veracity.settings import Settings
from veracity.workers.services.runtime import Runtime


# These are coroutines only so that FastAPI does not send them to a thread.
async def _runtime(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


async def _settings(request: Request) -> Settings:
    settings: Settings = request.app.state.settings
    return settings


CurrentRuntime = Annotated[Runtime, Depends(_runtime)]
CurrentSettings = Annotated[Settings, Depends(_settings)]
