"""One long crawl: is memory flat, is the end as fast as the start, and does any host starve the others?

    python -m benchmarks.speed.endurance DATA [--pages N] [--hosts N] [--home FOLDER]

A page is a real health passage and twenty links. One host is slow, and another starts with a tenth of all URLs queued.
"""

import argparse
import gzip
import html
import os
import random
import resource
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from redis import Redis
from sqlalchemy import func, select

from benchmarks.reference import read_jsonl
from benchmarks.speed.loopback import listening, serving
from benchmarks.speed.timing import memory_below
from veracity.corpus.home import Corpus
from veracity.corpus.options import CorpusSettings
from veracity.corpus.schema.crawls import segments, visits
from veracity.corpus.schema.pages import pages
from veracity.corpus.urls import origin_of
from veracity.crawler.frontier import Frontier
from veracity.crawler.keys import Keys
from veracity.crawler.options import CrawlRules
from veracity.crawler.tasks import offer
from veracity.workers.services import valkey

_SLOW_PAGES, _SLOW_SECONDS = 10, 3.0
_LONGEST_RUN_SECONDS = 3600
_QUEUED_URLS = 1_000_000


class Web:
    """Pages are numbered: the ordinary hosts' first, then the backlog's, then the slow host's."""

    def __init__(self, passages: list[str], count: int, origins: list[str]) -> None:
        self.passages, self.count = passages, count
        *self.ordinary, self.backlog, self.slow = origins
        self.first_slow = count - _SLOW_PAGES
        self.first_backlog = self.first_slow - count // 10

    def url(self, number: int) -> str:
        if number < self.first_backlog:
            origin = self.ordinary[number % len(self.ordinary)]
        else:
            origin = self.backlog if number < self.first_slow else self.slow
        return f"{origin}/health/a-page-with-a-title-of-ordinary-length/{number}"

    def seeds(self) -> list[str]:
        return [self.url(number) for number in (*range(self.first_backlog, self.count), *range(len(self.ordinary)))]

    def body(self, number: int) -> bytes:
        hosts, chance = len(self.ordinary), random.Random(number)
        children = [(number // hosts * 8 + step) * hosts + number % hosts for step in range(1, 9)]
        linked = [child for child in children if child < self.first_backlog]
        linked += [chance.randrange(self.first_backlog) for _ in range(20 - len(linked))]
        links = "".join(f'<a href="{self.url(target)}">Read more</a>' for target in linked)
        text = html.escape(self.passages[number % len(self.passages)])
        return gzip.compress(f"<title>Page {number}</title><main><p>{text}</p></main><nav>{links}</nav>".encode(), 1)

    def pause(self, number: int) -> float:
        return _SLOW_SECONDS if number >= self.first_slow else 0


def crawl(web: Web, home: Path) -> list[tuple[float, list[tuple[str, float]]]]:
    """Returns each process's memory, second by second."""
    home.mkdir(parents=True, exist_ok=True)
    (home / "seeds.txt").write_text("\n".join(web.seeds()))
    words = ["crawl", "--from", home / "seeds.txt", "--depth", 1000, "--delay", 0, "--allow-private", "--home", home]
    words += ["--pages-per-site", web.count]
    process = subprocess.Popen([sys.executable, "-m", "veracity", *map(str, words)], env=os.environ | {"no_proxy": "*"})
    samples: list[tuple[float, list[tuple[str, float]]]] = []
    while process.poll() is None:
        if len(samples) > _LONGEST_RUN_SECONDS:
            process.terminate()
        samples.append((time.time(), memory_below(process.pid)))
        time.sleep(1)
    return samples


def report(web: Web, home: Path, samples: list[tuple[float, list[tuple[str, float]]]]) -> None:
    with Corpus.open(CorpusSettings(home=home)) as corpus, corpus.database.read() as connection:
        stored = connection.scalar(select(func.count()).select_from(pages)) or 0
        ledger = connection.execute(select(segments.c.stored_at, segments.c.entries).order_by("stored_at"))
        times = [at for at, entries in ledger for _ in range(entries)]
        archived = connection.scalar(select(func.sum(segments.c.size))) or 0
        fetches: defaultdict[str, list[float]] = defaultdict(list)
        for url, at in connection.execute(select(visits.c.url, visits.c.visited_at).order_by("visited_at")):
            fetches[origin_of(url)].append(at)
    marks = [times[(len(times) - 1) * tenth // 10] for tenth in range(11)]
    rates = [len(times) / 10 / (marks[tenth + 1] - marks[tenth]) for tenth in range(10)]
    print(f"{stored:,} of {web.count:,} pages stored in {marks[-1] - marks[0]:.0f} s")
    print(f"pages a second, by tenths: {' '.join(f'{r:.0f}' for r in rates)}; last/first {rates[-1] / rates[0]:.2f}")
    for name in sorted({name for _, sample in samples for name, _ in sample}):
        peaks = [
            max((mb for at, sample in samples if start <= at < end for who, mb in sample if who == name), default=0)
            for start, end in zip(marks, [*marks[1:], float("inf")], strict=True)
        ]
        print(
            f"peak MB of {name:16} by tenths: {' '.join(f'{mb:.0f}' for mb in peaks[:10])}; at the end {peaks[10]:.0f}"
        )
    began, all_served = min(each[0] for each in fetches.values()), max(fetches[origin][0] for origin in web.ordinary)
    left = [sum(at > all_served for at in fetches[origin]) for origin in (web.backlog, web.slow)]
    print(f"every host had a turn within {all_served - began:.1f} s; the backlog and slow hosts then had {left} left")
    size = (home / "corpus.sqlite").stat().st_size
    print(f"bytes a page: {size / stored:,.0f} in the database, {archived / stored:,.0f} in the archive")


def bytes_per_queued_url(web: Web, folder: Path) -> float:
    socket = valkey.socket_path(folder)
    with subprocess.Popen(valkey.server_command(socket), stdout=subprocess.DEVNULL) as server:
        try:
            time.sleep(1)
            redis = Redis(unix_socket_path=str(socket))
            frontier, before = Frontier(redis, Keys("benchmark")), redis.info("memory")["used_memory"]
            run = frontier.open_run("benchmark", CrawlRules())
            urls = (f"{web.url(number % web.first_backlog)}?{number}" for number in range(_QUEUED_URLS))
            frontier.add(run, (offer(url, 1) for url in urls), seeds=True)
            return float(redis.info("memory")["used_memory"] - before) / _QUEUED_URLS
        finally:
            server.kill()


@contextmanager
def served(data: Path, count: int, hosts: int) -> Iterator[Web]:
    resource.setrlimit(resource.RLIMIT_NOFILE, (most := resource.getrlimit(resource.RLIMIT_NOFILE)[1], most))
    passages = [passage["text"] for passage in read_jsonl(data / "text" / "passages.jsonl.gz")]
    with listening(hosts + 2) as (sockets, origins):
        web = Web(passages, count, origins)
        with serving(sockets, web.body, web.pause):
            yield web


def run(data: Path, count: int, hosts: int, home: Path | None = None) -> None:
    with served(data, count, hosts) as web, TemporaryDirectory() as scratch:
        home = home or Path(scratch, "home")
        samples = crawl(web, home)
        report(web, home, samples)
        print(f"a million queued URLs take {bytes_per_queued_url(web, Path(scratch)):.0f} bytes each in Redis")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pages", type=int, default=200_000)
    parser.add_argument("--hosts", type=int, default=1000)
    parser.add_argument("--home", type=Path, help="keep the corpus here")
    arguments = parser.parse_args()
    run(arguments.data, arguments.pages, arguments.hosts, arguments.home)
