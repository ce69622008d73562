"""The `veracity` command. It imports the rest only once it is ready for Ctrl-C."""

import gc
import os
import signal
import sys
from io import TextIOWrapper

_INTERRUPTED = 130
_BROKEN_PIPE = 141


def main() -> None:
    try:
        status = _run()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = _BROKEN_PIPE
    except BaseException as error:
        if not _is_interruption(error):
            raise
        status = _INTERRUPTED
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    # The interpreter would otherwise spend a third of a second on garbage that the system is about to reclaim.
    gc.freeze()
    sys.exit(status)


def _run() -> int | None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _open_closed_streams()
    # Work is spread over processes, so BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    from veracity.workers.processes import collect_seldom

    collect_seldom()
    from veracity.commands.root import run

    return run(sys.argv[1:])


def _open_closed_streams() -> None:
    """Or else the next file to be opened, such as the database, would take a closed stream's place."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, stream := open(os.devnull, mode, errors="replace"))  # noqa: PTH123, SIM115
            os.set_inheritable(stream.fileno(), True)


def _is_interruption(error: BaseException | None) -> bool:
    """A library that is interrupted as it loads may raise an error of its own."""
    return error is not None and (
        isinstance(error, KeyboardInterrupt) or _is_interruption(error.__context__ or error.__cause__)
    )
