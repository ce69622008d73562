from typing import Annotated

import typer

from veracity.commands.common import current_settings
from veracity.terminal.messages import tell


def cancel(job: Annotated[str, typer.Argument(metavar="JOB", help="An id that `status` shows.")]) -> None:
    """End a running or paused job for good. The pages that it stored stay."""
    from veracity.operations.gathering.submitting import cancel
    from veracity.workers.services.runtime import Runtime

    with Runtime.open(current_settings()) as runtime:
        state = cancel(runtime, job)["state"]
    tell(
        f"Job {job} is cancelled."
        if state == "cancelled"
        else f"Job {job} had already ended, so nothing was cancelled."
    )
