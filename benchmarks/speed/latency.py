"""What people wait for, on a small corpus and on one ten times its size.

python -m benchmarks.speed.latency DATA [start|score|search|scale]... [--pages N] [--homes FOLDER]
"""

import argparse
import multiprocessing
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson
from sqlalchemy import func, select

from benchmarks.reference import read_jsonl
from benchmarks.speed import endurance
from benchmarks.speed.http_api import daemon, milliseconds, time_scoring
from benchmarks.speed.loopback import Copies, Template, listening, serving
from benchmarks.speed.timing import run_module
from veracity.corpus.home import Corpus
from veracity.corpus.options import CorpusSettings
from veracity.corpus.schema.crawls import crawls, visits
from veracity.corpus.schema.pages import pages
from veracity.workers.jobs.periodic import write_generation

_TRIES = 5
_STATEMENTS = ("Can zinc help treat the common cold?", "Does exercise help back pain?")
PARTS = ("start", "score", "search", "scale")


def least_cpu(module: str, *arguments: object) -> float:
    return min(run_module(module, *arguments).cpu for _ in range(_TRIES))


def time_start(html: str, home: Path) -> None:
    (home / "page.html").write_text(html)
    for name, words in {
        "starting Python": ("this",),
        "importing scikit-learn": ("sklearn.base",),
        "--help": ("veracity", "--help"),
        "status": ("veracity", "status", "--home", home),
        "score of one file": ("veracity", "score", home / "page.html", "--home", home),
    }.items():
        print(f"{name:24} {least_cpu(*words):.2f} CPU-s")


def time_search(rows: list[dict[str, str]], home: Path) -> None:
    with listening(20) as (sockets, origins):
        copies = Copies([Template.of(row["url"], row["html"]) for row in rows[:80]], 80, origins)
        with serving(sockets, copies.body), daemon(home):
            for first in range(0, 80, 20):
                hits = (f"query {first},{rank},{url}\n" for rank, url in enumerate(copies.urls[first : first + 20], 1))
                (home / "hits.csv").write_text("query,rank,url\n" + "".join(hits))
                run_module("veracity", "search", "--results", home / "hits.csv", "--allow-private", "--home", home)
                ended = time.time()
                with Corpus.open(CorpusSettings(home=home)) as corpus, corpus.database.read() as connection:
                    slowest = connection.execute(select(func.max(visits.c.visited_at))).scalar_one()
                print(f"a search of 20 pages returned {ended - slowest:.2f} s after its slowest fetch")


def measure_corpus(home: Path) -> dict[str, float]:
    with Corpus.open(CorpusSettings(home=home)) as corpus, corpus.database.read() as connection:
        page = connection.execute(select(pages).where(pages.c.reliability > 0.5).order_by(pages.c.id)).first()
        job = connection.scalar(select(crawls.c.id))
    assert page
    filters = (
        "min_reliability=0.9&type=leaflet",
        "type=research",
        "language=fi",
        "since=2100",
        "site={site}",
        "job={job}",
    )
    paths = ["pages", *(f"pages?{each}" for each in filters), "/pages", "/pages/{page}", "sites", "facts"]
    figures = {}
    with daemon(home, "--only", "web") as ask:
        for path in paths:
            asked = path.format(site=page.site, job=job, page=page.id)
            figures[f"ms for {path}"] = min(milliseconds(ask, asked) for _ in range(_TRIES))
        for statement in _STATEMENTS:
            body = orjson.dumps({"statement": statement})
            figures[f"ms to verify: {statement}"] = min(milliseconds(ask, "verify", body) for _ in range(_TRIES))
    export = run_module("veracity", "export", "pages", "--home", home, "--output", home / "pages.parquet")
    figures |= {"CPU-s to export Parquet": export.cpu, "peak MB of the export": max(export.peak_mb.values())}
    return figures | _time_periodic_job(home)


def _time_periodic_job(home: Path) -> dict[str, float]:
    """While it runs, this process asks for the write lock again and again, as a worker would."""

    def job() -> None:
        with Corpus.open(CorpusSettings(home=home)) as corpus:
            write_generation(corpus.database)

    process, started, longest = multiprocessing.get_context("fork").Process(target=job), time.monotonic(), 0.0
    process.start()
    with Corpus.open(CorpusSettings(home=home)) as corpus:
        while process.is_alive():
            asked = time.monotonic()
            with corpus.database.write():
                longest = max(longest, time.monotonic() - asked)
            time.sleep(0.05)
    return {"s for the periodic job": time.monotonic() - started, "s that a writer waited for it, at most": longest}


def time_scale(data: Path, largest: int, homes: Path) -> None:
    figures: defaultdict[str, list[float]] = defaultdict(list)
    for count in (largest // 10, largest):
        home = homes / str(count)
        if not home.exists():
            with endurance.served(data, count, hosts=count // 200) as web:
                endurance.crawl(web, home)
        for name, figure in measure_corpus(home).items():
            figures[name].append(figure)
    print(f"{'pages':56} {largest // 10:8,} {largest:8,}")
    for name, (small, large) in figures.items():
        print(f"{name:56} {small:8.2f} {large:8.2f}  {large / small:.1f} times")


def run(data: Path, parts: list[str], largest: int = 100_000, homes: Path | None = None) -> None:
    rows = [{"url": row["url"], "html": row["html"]} for row in read_jsonl(data / "html" / "articles.jsonl.gz")]
    for part in parts:
        with TemporaryDirectory() as scratch:
            if part == "scale":
                time_scale(data, largest, homes or Path(scratch))
            elif part == "start":
                time_start(rows[0]["html"], Path(scratch))
            else:
                (time_scoring if part == "score" else time_search)(rows, Path(scratch))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--pages", type=int, default=100_000, help="the size of the larger corpus")
    parser.add_argument("--homes", type=Path, help="keep the two corpora here, and use them again")
    arguments = parser.parse_args()
    run(arguments.data, arguments.parts or list(PARTS), arguments.pages, arguments.homes)
