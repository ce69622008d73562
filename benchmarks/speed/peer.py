"""The peer: Scrapy, trafilatura's fast mode, a hashed text classifier and SQLite, tuned for speed.

python -m benchmarks.speed.peer crawl|fetch|warc INPUT FOLDER
"""

import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

_BATCH = 100
_AIOHTTP = "scrapy.core.downloader.handlers._aiohttp.AiohttpDownloadHandler"
_SCRAPY_SETTINGS = {
    "DOWNLOAD_HANDLERS": {"http": _AIOHTTP, "https": _AIOHTTP},
    "TWISTED_REACTOR_ENABLED": False,
    "CONCURRENT_REQUESTS": 64,
    "ROBOTSTXT_OBEY": True,
    **dict.fromkeys(("LOG_ENABLED", "COOKIES_ENABLED", "REDIRECT_ENABLED", "METAREFRESH_ENABLED"), False),
    **dict.fromkeys(("TELNETCONSOLE_ENABLED", "REMOTE_CONTROL_ENABLED"), False),
}


class Judge:
    """Extracts, classifies and stores pages in batches."""

    def __init__(self, folder: Path) -> None:
        from sklearn.feature_extraction.text import HashingVectorizer
        from sklearn.linear_model import SGDClassifier
        from trafilatura import extract

        self._extract = extract
        self._vectorizer = HashingVectorizer(n_features=2**18)
        # Its weights do not bear on its speed.
        self._model = SGDClassifier(loss="log_loss").fit(self._vectorizer.transform(["good", "bad"]), [1, 0])
        self._database = sqlite3.connect(folder / "pages.sqlite")
        self._database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE pages (url PRIMARY KEY, text, score)")
        self._waiting: dict[str, str] = {}

    def add(self, url: str, page: Any) -> None:
        self._waiting[url] = self._extract(page, fast=True) or ""
        if len(self._waiting) == _BATCH:
            self.flush()

    def flush(self) -> None:
        if self._waiting:
            scores = self._model.predict_proba(self._vectorizer.transform(self._waiting.values()))[:, 1].tolist()
            rows = zip(self._waiting, self._waiting.values(), scores, strict=True)
            with self._database:
                self._database.executemany("INSERT INTO pages VALUES (?, ?, ?)", rows)
            self._waiting.clear()


def crawl(seeds: list[str], judge: Judge | None) -> int:
    import scrapy
    from scrapy.crawler import AsyncCrawlerProcess

    # A set in front of Scrapy's own filter saves building a Request for each repeated link.
    seen, fetched = set(seeds), []

    class Spider(scrapy.Spider):
        name = "peer"
        start_urls = seeds

        def parse(self, response: Any, **_: Any) -> Iterator[scrapy.Request]:
            fetched.append(response.url)
            if judge is None:
                return
            for href in set(response.xpath("//a/@href").getall()) - seen:
                url = urljoin(response.url, href).partition("#")[0]
                if url not in seen and url.startswith("http://127."):
                    seen.add(url)
                    yield scrapy.Request(url)
            judge.add(response.url, response.text)

    process = AsyncCrawlerProcess(_SCRAPY_SETTINGS, install_root_handler=False)
    process.crawl(Spider)
    process.start()
    return len(fetched)


def read_warc(path: Path, judge: Judge) -> int:
    from fastwarc.warc import ArchiveIterator, WarcRecordType

    count = 0
    with path.open("rb") as file:
        for record in ArchiveIterator(file, record_types=WarcRecordType.response, auto_decode="all"):
            judge.add(record.headers["WARC-Target-URI"], record.reader.read().decode(errors="replace"))
            count += 1
    return count


def main(work: str, source: str, folder: str) -> None:
    judge = None if work == "fetch" else Judge(Path(folder))
    count = (
        read_warc(Path(source), judge) if judge and work == "warc" else crawl(Path(source).read_text().split(), judge)
    )
    if judge:
        judge.flush()
    print(count)


if __name__ == "__main__":
    main(*sys.argv[1:])
