"""What our processes ask of the system and the interpreter."""

import ctypes
import gc
import os
import signal
import sys

_PR_SET_PDEATHSIG = 1
_PR_SET_NAME = 15
_ALLOCATIONS_PER_COLLECTION = 20_000


def die_with_parent(parent: int | None = None) -> None:
    """Only Linux can promise this. Elsewhere a process notices by its heartbeat.

    Given the parent's id, it also catches one that has died since the fork.
    """
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if parent and os.getppid() != parent:
        os._exit(1)


def show_as(role: str) -> None:
    """Name the process for `top` and `pgrep`, where forked children would all look alike."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_NAME, f"vera-{role}".encode())


def collect_seldom() -> None:
    """Imports and pages make thousands of objects and hardly a cycle, so the default collects garbage in vain."""
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
