"""What Linux lets a process ask for itself."""

import ctypes
import signal
import sys

_PR_SET_PDEATHSIG = 1
_PR_SET_NAME = 15


def die_with_parent() -> None:
    """Only Linux can promise this. Elsewhere a process notices by its heartbeat."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def show_as(role: str) -> None:
    """Name the process for `top` and `pgrep`, where forked children would all look alike."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_NAME, f"vera-{role}".encode())
