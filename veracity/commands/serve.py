from contextlib import suppress
from typing import Annotated

import typer

from veracity.commands.common import AllowPrivateOption, DelayOption, current_settings


def serve(
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Beyond loopback, a token is needed. [default: 127.0.0.1]")
    ] = None,
    port: Annotated[int | None, typer.Option(metavar="N", help="0 picks a free port. [default: 8000]")] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="ROLE", help="Run just crawler, worker, reconciler, scheduler or web. May be repeated."),
    ] = None,
    delay: DelayOption = None,
    allow_private: AllowPrivateOption = None,
) -> None:
    """Run the crawler, the workers, the schedule and the web server.

    Ctrl-C or SIGTERM stops them. Unfinished work goes on at the next start.
    """
    # A signal that comes before the daemon has its own handlers is a clean stop too.
    with suppress(KeyboardInterrupt):
        from veracity.daemon import ROLES, serve

        crawl = {"delay": delay, "allow_private": allow_private}
        serve(current_settings(web={"host": host, "port": port}, crawl=crawl), only or ROLES)
