"""The lock files by which the commands on one home share services. The system frees a lock when its holder dies."""

import fcntl
from pathlib import Path
from typing import IO

USERS = "users"
"""Shared by every command that needs the services."""
SERVING = "serving"
"""Shared by daemons. Each role also has a lock under its own name, shared by those that need it."""
SUPERVISOR = "supervisor"
"""Held by the supervisor and its children."""


def run_folder(home: Path) -> Path:
    folder = home / "run"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def share(home: Path, name: str) -> IO[bytes]:
    """Hold a lock along with others, until the file is closed."""
    file = (run_folder(home) / f"{name}.lock").open("ab")
    fcntl.flock(file, fcntl.LOCK_SH)
    return file


def try_lock(home: Path, name: str, mode: int = fcntl.LOCK_EX) -> IO[bytes] | None:
    """Hold a lock until the file is closed, or return None if someone stands in the way."""
    file = (run_folder(home) / f"{name}.lock").open("ab")
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


def is_held(home: Path, name: str, *, alone: bool = False) -> bool:
    """Whether anyone holds the lock, or with `alone`, whether someone holds it exclusively."""
    file = try_lock(home, name, fcntl.LOCK_SH if alone else fcntl.LOCK_EX)
    if file:
        file.close()
    return file is None
