"""What a client of the HTTP API waits for: scoring beside the library call, and lists on two sizes of corpus.

python -m benchmarks.http_api DATA [score|lists]...
"""

import argparse
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

import orjson

from benchmarks.loopback import Copies, Template, listening, serving
from benchmarks.reference import read_jsonl
from corpus.archive.entries import Captured, Visit
from corpus.database import batches
from corpus.home import Corpus
from corpus.records import Assessment, PageType, Verdict
from corpus.storing import Scored, store_outcomes
from corpus.urls import url_id
from veracity.inputs import from_row
from veracity.operations.score import score_inputs
from veracity.settings import Settings
from workers.models import current_assessor
from workers.periodic import write_generation

Ask = Callable[..., Any]

_SIZES = (10_000, 100_000)
_LISTS = (
    *("pages", "pages?min_reliability=0.9&type=leaflet", "pages?verdict=probably_reliable", "pages?type=research"),
    *("pages?site=site-7.example", "pages?language=fi", "pages?since=2100", "pages?job=bulk"),
    *(f"pages/{url_id('http://site-7.example/7')}", "sites", "sites/site-7.example", "facts", "status"),
)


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
    connection.request("POST" if body else "GET", f"/api/{path}", body, {"Content-Type": "application/json"})
    reply = connection.getresponse()
    if reply.status >= 300:
        raise SystemExit(f"{path}: {reply.read()!r}")
    return orjson.loads(reply.read())


def _milliseconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - started)


def time_scoring(rows: list[dict[str, str]], home: Path) -> None:
    assessor = current_assessor(Settings(home=home))
    pages = [(row, orjson.dumps(row)) for row in rows]

    def score(row: dict[str, str]) -> None:
        score_inputs(assessor, [from_row(row)])

    templates = [Template.of(row["url"], row["html"]) for row in rows]
    with listening(50) as (sockets, origins):
        copies = Copies(templates, 50_000, origins)
        with serving(sockets, copies.body), daemon(home, "--allow-private", "--delay", "0") as ask:
            # Each page's best of three, taken in turns, so that other load falls on both sides alike.
            library, served = [], []
            for row, body in pages:
                rounds = [(_milliseconds(score, row), _milliseconds(ask, "score", body)) for _ in range(3)]
                library.append(min(first for first, _ in rounds))
                served.append(min(second for _, second in rounds))
            ratio = sum(served) / sum(library)
            print(f"median ms: library {median(library):.2f}, POST {median(served):.2f}; in all {ratio:.2f} times")

            job = ask("crawls", orjson.dumps({"urls": copies.urls[:500], "scope": "any", "depth": 10}))["id"]
            while not ask(f"jobs/{job}")["scored"]:
                time.sleep(0.2)
            pairs = [(_milliseconds(score, row), _milliseconds(ask, "score", body)) for row, body in pages * 3]
            crawl = ask(f"jobs/{job}")
            print(f"with a crawl {crawl['state']}, at {crawl['scored']:,} pages:")
            for name, times in zip(("library", "POST"), zip(*pairs, strict=True), strict=True):
                slowest = quantiles(times, n=100)[-1]
                print(
                    f"  {name}: median {median(times):.1f} ms, 99th percentile {slowest / median(times):.1f} times it"
                )


def time_lists(rows: list[dict[str, str]], home: Path) -> None:
    settings, chance = Settings(home=home), random.Random(0)
    documents = [entry.document for row in rows if isinstance(entry := from_row(row).entry, Captured)]
    models = [one for one in current_assessor(settings).assess(documents) if isinstance(one, Assessment)]

    def stored(number: int) -> Scored:
        """Lists read no text, links or features, so these are left out to keep the set-up short."""
        model, url = models[number % len(models)], f"http://site-{number % 200}.example/{number}"
        verdict, kind = chance.choice(list(Verdict)), chance.choice(list(PageType))
        judgement = replace(model.judgement, reliability=chance.random(), verdict=verdict, type=kind)
        bare = replace(model, judgement=judgement, text="", links=(), features=b"", fingerprint=b"")
        return Scored(Visit(url, url, 0, time.time()), bare, "none", 0, "")

    times: dict[str, list[float]] = {path: [] for path in _LISTS}
    for start, size in zip((0, *_SIZES), _SIZES, strict=False):
        with Corpus.open(settings) as corpus:
            for some in batches(map(stored, range(start, size))):
                with corpus.database.write() as connection:
                    store_outcomes(connection, "bulk", some)
            write_generation(corpus.database)
        with daemon(home, "--only", "web") as ask:
            for path in _LISTS:
                times[path].append(min(_milliseconds(ask, path) for _ in range(7)))
    for path, (small, large) in times.items():
        print(f"{path:45} {small:6.1f} ms on {_SIZES[0]:,} pages, {large:6.1f} ms on {_SIZES[1]:,}")


def main() -> None:
    parts = {"score": time_scoring, "lists": time_lists}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    arguments = parser.parse_args()
    rows = [{"url": row["url"], "html": row["html"]} for row in read_jsonl(arguments.data / "html/articles.jsonl.gz")]
    for name in arguments.parts:
        with TemporaryDirectory() as home:
            parts[name](rows, Path(home))


if __name__ == "__main__":
    main()
