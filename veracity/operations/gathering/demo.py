"""The main job on the sample web, through the real crawler, queue, workers and model."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import SecretStr

from veracity.corpus.facts.listing import Fact, FactFilter, list_facts
from veracity.corpus.page_fields import Page
from veracity.corpus.pages.listing import PageFilter, list_pages
from veracity.crawler.options import CrawlOptions, FetchOptions
from veracity.demo import SampleWeb, sample_web
from veracity.operations.gathering.crawl import crawl
from veracity.operations.gathering.search import Search, search
from veracity.operations.session import Reporter, open_session
from veracity.settings import Settings, WebOptions
from veracity.workers.options import WorkerOptions


@dataclass(frozen=True, slots=True)
class Demo:
    search: Search
    pages: list[Page]
    disputed_books: list[Fact]


@contextmanager
def demo_settings(port: int = 0) -> Iterator[tuple[Settings, SampleWeb]]:
    """Serves the sample web. The settings owe nothing to the user's own, so their corpus is left alone."""
    with sample_web() as web, TemporaryDirectory(prefix="veracity-demo-") as home:
        settings = Settings(
            home=Path(home),
            crawl=CrawlOptions(delay=0, allow_private=True),
            fetch=FetchOptions(proxy=SecretStr(web.proxy)),
            search=web.search,
            inlinks=web.inlinks,
            web=WebOptions(port=port),
            workers=WorkerOptions(count=2, min_free_mb=0),
        )
        yield settings, web


def run_demo(settings: Settings, web: SampleWeb, reporter: Reporter) -> Demo:
    # One session around both steps keeps the services up between them.
    with open_session(settings, reporter, fetching=True) as session:
        crawl(settings, web.seeds, reporter)
        found = search(settings, [web.query], reporter)
        with session.runtime.corpus.database.read() as connection:
            books = list_facts(connection, FactFilter(kinds=["book"], disputed=True))
            pages = list_pages(connection, PageFilter())
    pages.sort(key=lambda page: (page["reliability"] is None, -(page["reliability"] or 0), page["url"]))
    return Demo(found, pages, [fact for fact in books if fact["attribute"] != "price"])
