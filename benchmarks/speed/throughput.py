"""Pages per CPU-second, beside the peer in the same run.

    python -m benchmarks.speed.throughput DATA [ROW...] [--pages N]

Each side runs on a few pages and on many. The difference gives the rate, and the short run gives the start-up.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from benchmarks.reference import read_jsonl
from benchmarks.speed.loopback import Copies, Template, listening, serving
from benchmarks.speed.timing import Cost, run_module
from veracity.corpus.archive.entries import Response, Visit
from veracity.corpus.archive.segment_writer import SegmentWriter, payload_digest

SETS = {"articles": "html/articles", "health": "reliability/pages", "heavy": "html/mixed"}
HOSTS = 50
PAGES = 2000
_FEW = 10
_FETCH_REPEATS = 5
_ON_LOOPBACK = {"VERACITY_CRAWL_DELAY": 0, "VERACITY_CRAWL_ALLOW_PRIVATE": "true"}

Side = Callable[[Path, Path], tuple[Cost, int]]
"""Runs on an input, with a scratch folder, and returns its cost and how many pages it got through."""


@dataclass(frozen=True)
class Rate:
    pages: int
    startup: float
    many: Cost
    few: Cost

    @property
    def per_cpu_second(self) -> float:
        return self.pages / (self.many.cpu - self.few.cpu)

    @property
    def per_second(self) -> float:
        return self.pages / (self.many.wall - self.few.wall)


def ours(verb: str, source: Path, scratch: Path, workers: int | None = None) -> tuple[Cost, int]:
    env = _ON_LOOPBACK | {"VERACITY_HOME": scratch} | ({"VERACITY_WORKERS_COUNT": workers} if workers else {})
    if verb == "fetch":
        cost = run_module("benchmarks.speed.fetch_only", source, env=env)
        return cost, int(cost.output)
    cost = run_module("veracity", verb, *(["--from"] if verb == "crawl" else []), source, "--format", "jsonl", env=env)
    rows = [orjson.loads(line) for line in cost.output.split("\n") if line]
    return cost, sum(not row.get("error") for row in rows) if verb == "score" else rows[0]["urls"]


def peer(work: str, source: Path, scratch: Path) -> tuple[Cost, int]:
    cost = run_module("benchmarks.speed.peer", work, source, scratch)
    return cost, int(cost.output)


def measure(side: Side, few: Path, many: Path) -> Rate:
    runs = []
    for source in (few, many):
        with TemporaryDirectory() as scratch:
            runs.append(side(source, Path(scratch)))
    (small, small_count), (large, large_count) = runs
    return Rate(large_count - small_count, small.cpu, large, small)


@contextmanager
def inputs(templates: list[Template], count: int, repeats: int = 1) -> Iterator[tuple[Path, Path]]:
    """Serves `count` pages. Yields a list of their URLs, and a WARC file of them."""
    with listening(min(HOSTS, count)) as (sockets, origins), TemporaryDirectory() as folder:
        copies = Copies(templates, count * repeats, origins)
        bodies = [copies.body(number) for number in range(count)]
        seeds, warc = Path(folder, "seeds.txt"), Path(folder, "pages.warc.gz")
        seeds.write_text("\n".join(copies.urls))
        writer = SegmentWriter("benchmark")
        headers = [(b"Content-Type", b"text/html; charset=utf-8"), (b"Content-Encoding", b"gzip")]
        for url, body in zip(copies.urls, bodies, strict=False):
            writer.add(Response(Visit(url, url, 0, time.time()), 200, headers, body, payload_digest(body)))
        warc.write_bytes(writer.finish())
        with serving(sockets, lambda number: bodies[number % count]):
            yield seeds, warc


def compare(name: str, mine: Rate, theirs: Rate) -> None:
    print(
        f"{name:22} ours {mine.per_cpu_second:6.0f}  peer {theirs.per_cpu_second:5.0f} pages a CPU-second: "
        f"{mine.per_cpu_second / theirs.per_cpu_second:.2f} times  ({mine.pages:,} and {theirs.pages:,} pages; "
        f"start-up {mine.startup:.1f} and {theirs.startup:.1f} CPU-s)",
        flush=True,
    )


def run(data: Path, rows: list[str], count: int) -> None:
    for row in rows:
        pages = read_jsonl(data / f"{SETS.get(row, SETS['articles'])}.jsonl.gz")
        templates = [Template.of(page.get("url") or "http://page.example/", page["html"]) for page in pages]
        # Fetching is so quick that it needs more pages to be timed. Nothing reads them, so they may repeat.
        repeats = _FETCH_REPEATS if row == "fetch" else 1
        with inputs(templates, _FEW) as few, inputs(templates, count, repeats) as many:
            if row in SETS:
                mine = measure(partial(ours, "crawl"), few[0], many[0])
                compare(f"pipeline, {row}", mine, measure(partial(peer, "crawl"), few[0], many[0]))
                print("  peak MB:", ", ".join(f"{name} {mb:.0f}" for name, mb in sorted(mine.many.peak_mb.items())))
            elif row == "fetch":
                compare("fetch and archive", *(measure(partial(side, row), few[0], many[0]) for side in (ours, peer)))
            elif row == "files":
                theirs = measure(partial(peer, "warc"), few[1], many[1])
                for verb in ("ingest", "score"):
                    compare(f"{verb} of a WARC", measure(partial(ours, verb), few[1], many[1]), theirs)
            else:
                one, two = (measure(partial(ours, "ingest", workers=n), few[1], many[1]).per_second for n in (1, 2))
                print(f"{'a second worker':22} {one:.0f} to {two:.0f} pages a second: {two / one:.2f} times")


ROWS = [*SETS, "fetch", "files", "workers"]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--pages", type=int, default=PAGES)
    arguments = parser.parse_args()
    run(arguments.data, arguments.rows or ROWS, arguments.pages)
