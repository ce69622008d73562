"""The daemon: a share in the home's services, and the web server."""

import logging
import multiprocessing
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from veracity.corpus.errors import VeracityError
from veracity.corpus.home import Corpus
from veracity.io.output import printable, to_json
from veracity.settings import Settings
from veracity.workers.options import Role
from veracity.workers.services import locks, logs
from veracity.workers.services.launcher import LogLine, Services

WEB = "web"
ROLES = (*(role.value for role in Role), WEB)

_TICK_SECONDS = 0.1

log = logging.getLogger(__name__)


def serve(
    settings: Settings, roles: Sequence[str] = ROLES, *, on_listening: Callable[[str], None] | None = None
) -> None:
    """Runs until SIGTERM or Ctrl-C, and prints the log on standard error. Call it on the main thread.

    `on_listening` is given the web server's address once it answers.
    """
    chosen = {role.strip().lower() for names in roles for role in names.split(",")}
    if unknown := chosen - set(ROLES):
        raise VeracityError(f"{min(unknown)!r} is not a role; choose from {', '.join(ROLES)}")
    with ExitStack() as running:
        signals = running.enter_context(_catching(signal.SIGTERM, signal.SIGINT))
        web = None
        if WEB in chosen:
            from veracity.web.server import WebServer

            # Bound first, so that a port in use starts nothing.
            web = WebServer(settings)
            running.callback(web.close)
        running.enter_context(Corpus.open(settings))
        services = Services(settings, roles=[role for role in Role if role in chosen], on_log=_print)
        running.enter_context(services)
        running.enter_context(locks.share(settings.home, locks.SERVING))
        multiprocessing.current_process().name = "serve"
        logs.log_to_file(settings.home)
        log.info("running: %s", ", ".join(role for role in ROLES if role in chosen))
        if web:
            running.enter_context(web.running())
            log.info("listening on %s", web.address)
            if on_listening:
                on_listening(web.address)
        while not signals:
            services.keep_up()
            if web:
                web.check()
            time.sleep(_TICK_SECONDS)


@contextmanager
def _catching(*numbers: signal.Signals) -> Iterator[list[int]]:
    """Signals are only noted, so that a second one cannot cut the clean-up short."""
    caught: list[int] = []
    earlier = {number: signal.signal(number, lambda number, _: caught.append(number)) for number in numbers}
    try:
        yield caught
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _print(line: LogLine) -> None:
    """JSON for a log collector, and plain words for a person."""
    if sys.stderr.isatty():
        text = " ".join(line[name] for name in ("time", "level", "message", "url") if name in line)
    else:
        text = to_json(line)
    print(printable(text), file=sys.stderr)
