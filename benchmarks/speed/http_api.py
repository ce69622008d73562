"""What `POST /api/score` adds to the library call, when idle and during a crawl."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import orjson

from benchmarks.speed.loopback import Copies, Template, listening, serving
from veracity.io.documents import from_row
from veracity.settings import Settings
from veracity.workers.assessing.model_choice import choose_assessor, load_assessor
from veracity.workers.assessing.steps import to_show

Ask = Callable[..., Any]


@contextmanager
def daemon(home: Path, *flags: str) -> Iterator[Ask]:
    words = [sys.executable, "-m", "veracity", "serve", "--home", str(home), "--port", "0", *flags]
    log = home / "printed.log"
    with (
        log.open("w") as printed,
        subprocess.Popen(words, stderr=printed, env=os.environ | {"no_proxy": "*"}) as server,
    ):
        try:
            while not (port := re.search(r"listening on [^ ]*:(\d+)", log.read_text())):
                if server.poll() is not None:
                    raise SystemExit(log.read_text())
                time.sleep(0.1)
            yield partial(_ask, HTTPConnection("127.0.0.1", int(port[1])))
        finally:
            server.terminate()


def _ask(connection: HTTPConnection, path: str, body: bytes | None = None) -> Any:
    """A path that starts with a slash is a web page, and any other is the API's."""
    connection.request(
        "POST" if body else "GET",
        path if path.startswith("/") else f"/api/{path}",
        body,
        {"Content-Type": "application/json"},
    )
    reply = connection.getresponse()
    if reply.status >= 300:
        raise SystemExit(f"{path}: {reply.read()!r}")
    return reply.read() if path.startswith("/") else orjson.loads(reply.read())


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - started)


def time_scoring(rows: list[dict[str, str]], home: Path) -> None:
    assessor = load_assessor(choose_assessor(Settings(home=home)))
    pages = [(row, orjson.dumps(row)) for row in rows]

    def score(row: dict[str, str]) -> None:
        list(to_show(assessor, [from_row(row).entry]))

    templates = [Template.of(row["url"], row["html"]) for row in rows]
    with listening(50) as (sockets, origins):
        copies = Copies(templates, 50_000, origins)
        with serving(sockets, copies.body), daemon(home, "--allow-private", "--delay", "0") as ask:
            # Each page's best of three, taken in turns, so that other load falls on both sides alike.
            library, served = [], []
            for row, body in pages:
                rounds = [(milliseconds(score, row), milliseconds(ask, "score", body)) for _ in range(3)]
                library.append(min(first for first, _ in rounds))
                served.append(min(second for _, second in rounds))
            ratio = sum(served) / sum(library)
            print(f"median ms: library {median(library):.2f}, POST {median(served):.2f}; in all {ratio:.2f} times")

            job = ask("crawls", orjson.dumps({"urls": copies.urls[:500], "scope": "any", "depth": 10}))["id"]
            while not ask(f"jobs/{job}")["scored"]:
                time.sleep(0.2)
            pairs = [(milliseconds(score, row), milliseconds(ask, "score", body)) for row, body in pages * 3]
            crawl = ask(f"jobs/{job}")
            print(f"with a crawl {crawl['state']}, at {crawl['scored']:,} pages:")
            for name, times in zip(("library", "POST"), zip(*pairs, strict=True), strict=True):
                slowest = quantiles(times, n=100)[-1]
                print(
                    f"  {name}: median {median(times):.1f} ms, 99th percentile {slowest / median(times):.1f} times it"
                )
