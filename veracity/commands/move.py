import shlex
from typing import Annotated

import typer

from veracity.commands.common import current_settings
from veracity.terminal.messages import tell


def move(
    database: Annotated[
        str, typer.Option(metavar="URL", help="An empty PostgreSQL database. Its password may be in PGPASSWORD.")
    ],
    archive: Annotated[
        str, typer.Option(metavar="URL", help="s3://bucket/prefix, or a folder that all machines mount.")
    ],
) -> None:
    """Copy this home's corpus to PostgreSQL and S3, for use on several machines.

    The copy is verified, and the home is left as it is. If it is interrupted, run it again.
    """
    from veracity.operations.upkeep.move import move, settings_for
    from veracity.terminal.progress import progress_bar

    settings = current_settings()
    with progress_bar() as reporter:
        moved = move(settings, database, archive, reporter)
    if moved:
        tell(f"Verified {moved.rows:,} rows and {moved.segments:,} segments ({moved.new_segments:,} newly copied).")
    else:
        tell("This corpus has been moved there already.")
    tell("Give every machine these settings, with VERACITY_REDIS_URL, PGPASSWORD and the AWS_* variables:")
    for name, value in settings_for(database, archive).items():
        print(f"{name}={shlex.quote(value)}")
