import time

import typer

from veracity.commands.common import current_settings, tell
from veracity.output import to_json

app = typer.Typer()


@app.command()
def serve() -> None:
    """Keep the crawler, the workers and the schedule running."""
    from workers.services import Services

    try:
        with Services(current_settings(), on_log=lambda line: tell(to_json(line))) as services:
            while True:
                services.keep_up()
                time.sleep(0.2)
    except KeyboardInterrupt:
        return
