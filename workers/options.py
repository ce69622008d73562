"""Everything that the services are configured by."""

import os
from enum import StrEnum

from pydantic import Field, SecretStr

from corpus.options import CorpusSettings, Options
from crawler.inlinks.options import InlinkOptions
from crawler.options import CrawlOptions, FetchOptions
from crawler.search.options import SearchOptions
from scoring.options import ScoringOptions


class Role(StrEnum):
    CRAWLER = "crawler"
    WORKER = "worker"
    RECONCILER = "reconciler"
    SCHEDULER = "scheduler"


class RedisOptions(Options):
    url: SecretStr | None = Field(default=None, description="A Redis or Valkey URL. By default a private one is run.")


class WorkerOptions(Options):
    count: int | None = Field(default=None, ge=1, le=256, description="Worker processes. The default is one a core.")
    crawlers: int = Field(default=1, ge=1, le=64, description="Crawler processes.")
    backlog: int = Field(default=20, ge=1, description="Bulk crawling pauses while this many segments wait.")
    min_free_mb: int = Field(default=200, ge=0, description="Crawling pauses while the home's disk has less free.")
    page_timeout: float = Field(default=20.0, gt=0, description="Seconds that a worker may spend on one page.")
    reconcile_every: float = Field(default=300.0, gt=0, description="Seconds between runs of the periodic job.")

    @property
    def processes(self) -> int:
        return self.count or min(os.cpu_count() or 1, 8)


class ServiceSettings(CorpusSettings):
    crawl: CrawlOptions = CrawlOptions()
    fetch: FetchOptions = FetchOptions()
    search: SearchOptions = SearchOptions()
    inlinks: InlinkOptions = InlinkOptions()
    scoring: ScoringOptions = ScoringOptions()
    redis: RedisOptions = RedisOptions()
    workers: WorkerOptions = WorkerOptions()
