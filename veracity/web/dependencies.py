"""What a route can ask for by annotating a parameter."""

from typing import Annotated

from fastapi import Depends, Request

from veracity.workers.services.runtime import Runtime


# A coroutine only so that FastAPI does not send it to a thread.
async def _runtime(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


CurrentRuntime = Annotated[Runtime, Depends(_runtime)]
