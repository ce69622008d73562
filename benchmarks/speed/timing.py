"""The cost of a command and of every process that it starts."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    output: str
    peak_mb: dict[str, float]
    """By process name."""


def run_module(module: str, *arguments: object, env: Mapping[str, object] | None = None) -> Cost:
    """A process's CPU time reaches its parent once it is waited for, and so ours, as every service is."""
    ours = {name: value for name, value in os.environ.items() if not name.startswith("VERACITY_")}
    ours |= {"OPENBLAS_NUM_THREADS": "1", "no_proxy": "*"} | {name: str(value) for name, value in (env or {}).items()}
    before, started, peaks = _children_cpu(), time.monotonic(), dict[str, float]()
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        process = subprocess.Popen(
            [sys.executable, "-m", module, *map(str, arguments)], env=ours, stdout=out, stderr=err
        )
        while process.poll() is None:
            for name, megabytes in memory_below(process.pid, "VmHWM"):
                peaks[name] = max(peaks.get(name, 0), megabytes)
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SAMPLE_SECONDS)
        wall = time.monotonic() - started
        out.seek(0)
        err.seek(0)
        if process.returncode:
            raise SystemExit(f"{module} {arguments[0]} failed: {err.read()[-2000:]}")
        return Cost(_children_cpu() - before, wall, out.read(), peaks)


def memory_below(pid: int, field: str = "VmRSS") -> list[tuple[str, float]]:
    """The name and megabytes of a process and each of its descendants."""
    try:
        status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        found = [(status["Name"].strip(), int(status[field].split()[0]) / 1024)]
    except (OSError, KeyError):
        return []
    return found + [each for child in children for each in memory_below(int(child), field)]


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
