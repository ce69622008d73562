"""Keeps two kinds of user busy, on the same hosts: one posts crawls to the API, and one runs `veracity crawl`."""

import json
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from typing import TypeVar

from benchmarks.faults.known_web import KnownWeb, Section
from benchmarks.faults.rig import Rig

T = TypeVar("T")

_TEND_SECONDS = 0.25


class Traffic:
    def __init__(self, rig: Rig, web: KnownWeb) -> None:
        self._rig, self._web = rig, web
        self.wants_more = True
        self.accepted: dict[str, Section] = {}
        """The API's jobs."""
        self.printed: list[tuple[Section, dict[str, int]]] = []
        """What each command said had become of its URLs."""
        self._posting: tuple[Section, Future[str | None] | None] | None = None
        self._running: tuple[Section, subprocess.Popen[str]] | None = None
        self._extra: list[Section] = []
        self._poster = ThreadPoolExecutor(1)
        self._tended_at = 0.0

    @property
    def is_handed_in(self) -> bool:
        return not (self._posting or self._running or self._extra)

    def wait_until(self, look: Callable[[], T], seconds: float, every: float = 0.05) -> T:
        """Returns the first true answer, or the last. Meanwhile the daemons are kept up and the users go on."""
        deadline = time.monotonic() + seconds
        while not (answer := look()) and time.monotonic() < deadline:
            if time.monotonic() - self._tended_at > _TEND_SECONDS:
                self._rig.keep_daemons()
                self._tend_api()
                self._tend_command()
                self._tended_at = time.monotonic()
            time.sleep(every)
        return answer

    def wait(self, seconds: float) -> None:
        self.wait_until(lambda: False, seconds)

    def wait_for_a_request(self, seconds: float) -> None:
        before = len(self._web.requests)
        self.wait_until(lambda: len(self._web.requests) > before, seconds)

    def hand_in(self, section: Section) -> None:
        """Post one more crawl, as soon as the API's user is free."""
        self._extra.append(section)

    def _tend_api(self) -> None:
        if self._posting:
            section, reply = self._posting
            if reply is None or (reply.done() and not reply.result()):
                self._posting = section, self._poster.submit(self._post, section)
            elif reply.done():
                self.accepted[str(reply.result())], self._posting = section, None
        elif self._extra:
            self._posting = self._extra.pop(), None
        elif self.wants_more and all(map(self._web.shops_are_fetched, list(self.accepted.values())[-2:-1])):
            self._posting = self._web.new_section(), None

    def _post(self, section: Section) -> str | None:
        connection = HTTPConnection("127.0.0.1", self._rig.port, timeout=180)
        with suppress(OSError, HTTPException):
            connection.request(
                "POST", "/api/crawls", json.dumps({"urls": section.seeds}), {"Content-Type": "application/json"}
            )
            with connection.getresponse() as reply:
                return json.load(reply)["id"] if reply.status == 202 else None
        return None

    def _tend_command(self) -> None:
        if self._running is None:
            if self.wants_more and self._rig.may_start:
                self._run(self._web.new_section())
            return
        section, process = self._running
        if process.poll() is None or not self._rig.may_start:
            return
        rows = map(json.loads, process.communicate()[0].splitlines())
        if process.returncode == 0:
            self.printed.append((section, {row["outcome"]: row["urls"] for row in rows}))
            self._running = None
        else:
            self._rig.note_exit(process)
            self._run(section)

    def _run(self, section: Section) -> None:
        self._running = section, self._rig.launch(self._rig.homes[-1], "crawl", *section.seeds, "--format", "jsonl")
