"""One process of the pool: how it starts, and the limits that it works under."""

import gc
import os
import pickle
import resource
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, NoReturn

from veracity.corpus.errors import VeracityError, describe
from veracity.workers.processes import collect_seldom, die_with_parent, show_as

# Ctrl-C reaches the whole group of processes. Ours leave stopping to their parent.
_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}
_OUT_OF_MEMORY = 12
_LONGEST_REPLY = 32 * 2**20
"""Or else a page that is small enough to read could still exhaust the parent."""


class Process:
    def __init__(self, *, fork: bool) -> None:
        """Unless it is forked, it is a new interpreter, which shares no lock, socket or memory with this one."""
        self.pipe, theirs = Pipe()
        self.loaded: object = None
        # Linux would end the child with the thread that began it.
        parent = os.getpid() if threading.current_thread() is threading.main_thread() else 0
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
        try:
            self._id = os.fork() if fork else _spawn(theirs, parent)
            if not self._id:
                self.pipe.close()
                _serve(theirs, parent)
        finally:
            theirs.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def ask(self, load: Callable[[], Any] | None, work: Callable[[Any], Any], seconds: float, megabytes: int) -> None:
        """Have it answer with `list(work(loaded))`. `load` replaces what is loaded, and is free of the limits."""
        with suppress(OSError):  # it has died, which `answer` will show
            self.pipe.send((load, work, seconds, megabytes))

    def answer(self) -> list[Any] | None:
        """None if it has died. Raises if it could not load."""
        try:
            reply: list[Any] | VeracityError = self.pipe.recv()
        except (EOFError, OSError):
            return None
        if isinstance(reply, VeracityError):
            raise reply
        return reply

    def stop(self) -> type[TimeoutError | MemoryError] | None:
        """Returns the limit that had ended it, if it is known that one did."""
        status = 0
        with suppress(ProcessLookupError, ChildProcessError):  # a program that ignores SIGCHLD
            os.kill(self._id, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(self._id, 0)[1])
        self.pipe.close()
        return TimeoutError if status == -signal.SIGALRM else MemoryError if status == _OUT_OF_MEMORY else None


def _spawn(pipe: Connection, parent: int) -> int:
    threads = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    environment = {**os.environ, **threads, "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    words = [sys.executable, "-P", "-m", __name__, str(parent)]
    return os.posix_spawn(sys.executable, words, environment, file_actions=[(os.POSIX_SPAWN_DUP2, pipe.fileno(), 0)])


def _serve(pipe: Connection, parent: int) -> NoReturn:
    status = 1
    try:
        if parent:
            die_with_parent(parent)
        show_as("assessor")
        collect_seldom()
        # Left to the system, the alarm ends even native code, and a process whose parent has gone.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, _STOP_SIGNALS)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text("1000")  # if the machine runs short, this goes first
        gc.freeze()
        _answer_all(pipe)
    except MemoryError:
        status = _OUT_OF_MEMORY
    except (EOFError, ConnectionError):
        status = 0
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(status)


def _answer_all(pipe: Connection) -> None:
    loaded, held = None, 0
    given = resource.getrlimit(resource.RLIMIT_DATA)
    while True:
        load, work, seconds, megabytes = pipe.recv()
        if load:
            try:
                loaded, held = load(), _data_bytes()
            except Exception as error:
                pipe.send(VeracityError(describe(error)))
                continue
        # Unlike a limit on address space, this counts neither libraries nor what is only reserved.
        most = held + megabytes * 2**20
        if held and (given[0] == resource.RLIM_INFINITY or most < given[0]):
            resource.setrlimit(resource.RLIMIT_DATA, (most, given[1]))
        signal.setitimer(signal.ITIMER_REAL, seconds)
        reply = pickle.dumps(list(work(loaded)))
        signal.setitimer(signal.ITIMER_REAL, 0)
        resource.setrlimit(resource.RLIMIT_DATA, given)
        if len(reply) > _LONGEST_REPLY:
            raise MemoryError
        pipe.send_bytes(reply)


def _data_bytes() -> int:
    """Zero where the system does not say, and then memory is not limited."""
    with suppress(OSError):
        return int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    return 0


if __name__ == "__main__":
    _serve(Connection(0), int(sys.argv[1]))
