"""Runs the installed command, as a user would."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path


class Command:
    """`command("crawl", url)` runs it on one home, with `env` as its settings."""

    def __init__(self, home, **env):
        self.home = home
        self.env = {
            "VERACITY_HOME": str(home),
            "VERACITY_WORKERS_COUNT": "1",
            "VERACITY_WORKERS_MIN_FREE_MB": "0",
        } | env

    def start(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        words = [sys.executable, "-m", "veracity", *map(str, arguments)]
        return subprocess.Popen(words, env=os.environ | self.env, **options)

    def __call__(self, *arguments, status=0, stdin=""):
        process = self.start(*arguments, stdin=subprocess.PIPE)
        try:
            out, err = process.communicate(stdin, timeout=240)
        finally:
            process.kill()
        assert "Traceback" not in err, err
        assert process.returncode == status, err
        return subprocess.CompletedProcess(arguments, status, out, err)

    def rows(self, *arguments, **options):
        out = self(*arguments, "--format", "jsonl", **options).stdout
        return [json.loads(line) for line in out.split("\n") if line]

    def error(self, *arguments, status=1):
        """The one line that a failing command ends with."""
        (line,) = [line for line in self(*arguments, status=status).stderr.splitlines() if line.startswith("error: ")]
        return line

    def processes(self):
        """The ids of the live processes that serve this home. They all write to its log."""
        log = (self.home / "logs" / "services.log").resolve()
        return [int(link.parts[2]) for link in map(_error_stream, os.listdir("/proc")) if _target(link) == log]  # noqa: PTH208


def _error_stream(pid):
    return Path("/proc", pid, "fd", "2")


def _target(link):
    try:
        return link.readlink() if link.parts[2].isdigit() else None
    except OSError:
        return None


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return result
