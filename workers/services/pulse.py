"""How the commands that use a supervisor tell that it is frozen. It needs neither Redis nor free disk.

The supervisor sets a file's time to when it will next have been heard from, and holds a lock on that file. The system
names a lock's holder, so the id that is killed cannot be out of date, or belong to another container.
"""

import fcntl
import os
import signal
import struct
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from veracity.workers.services.locks import run_folder

_CONFIRM_SECONDS = 2.0
"""After the machine has slept, a sound supervisor is late too, but only for a moment."""


class Pulse:
    def __init__(self, home: Path, within: float) -> None:
        self._file = _open(home)
        self.expect(within)
        fcntl.lockf(self._file, fcntl.LOCK_EX)

    def expect(self, within: float) -> None:
        deadline = time.time() + within
        with suppress(OSError):
            os.utime(self._file.fileno(), (deadline, deadline))


class PulseWatcher:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._missed: float | None = None
        self._noticed_at = 0.0

    def kill_if_frozen(self) -> bool:
        """Call it now and then. Returns whether it has killed the supervisor."""
        with suppress(OSError), _open(self._home) as file:
            holder, deadline = _holder(file), os.fstat(file.fileno()).st_mtime
            if holder is None or deadline > time.time():
                return False
            if deadline != self._missed:
                self._missed, self._noticed_at = deadline, time.monotonic()
            elif time.monotonic() - self._noticed_at >= _CONFIRM_SECONDS:
                self._missed = None
                os.kill(holder, signal.SIGKILL)
                return True
        return False


def _open(home: Path) -> IO[bytes]:
    return (run_folder(home) / "pulse").open("ab")


def _holder(file: IO[bytes]) -> int | None:
    """The fields of `struct flock` come in one order on Linux, and in another on macOS and the BSDs."""
    if sys.platform == "linux":
        layout, asked = "hhqqi4x", (fcntl.F_WRLCK, os.SEEK_SET, 0, 0, 0)
        kind, _, _, _, pid = struct.unpack(layout, fcntl.fcntl(file, fcntl.F_GETLK, struct.pack(layout, *asked)))
    else:
        layout, asked = "qqihh8x", (0, 0, 0, fcntl.F_WRLCK, os.SEEK_SET)
        _, _, pid, kind, _ = struct.unpack(layout, fcntl.fcntl(file, fcntl.F_GETLK, struct.pack(layout, *asked)))
    return int(pid) if kind != fcntl.F_UNLCK and pid > 0 else None
