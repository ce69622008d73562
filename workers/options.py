"""Everything that the services are configured by."""

import os
from abc import abstractmethod
from enum import StrEnum

from pydantic import Field, SecretStr

from veracity.corpus.options import CorpusSettings, Options
from veracity.crawler.inlinks.options import InlinkOptions
from veracity.crawler.options import CrawlOptions, FetchOptions
from veracity.crawler.search.options import SearchOptions
from veracity.scoring.findings.own import FindingList
from veracity.scoring.options import ScoringOptions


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
    page_timeout: float = Field(default=20.0, gt=0, le=86_400, description="Seconds that reading one page may take.")
    page_memory_mb: int = Field(
        default=1536, ge=64, le=2**30, description="Memory that reading one page may take, on Linux."
    )
    reconcile_every: float = Field(default=300.0, gt=0, description="Seconds between runs of the periodic job.")

    @property
    def processes(self) -> int:
        return self.count or min(os.cpu_count() or 1, 8)


class JobOptions(Options):
    max_open: int = Field(default=500, ge=1, description="Jobs from the HTTP API that may be unfinished at once.")
    max_items: int = Field(default=20_000, ge=1, description="Submitted items that may wait for a result at once.")
    keep_days: float = Field(default=7.0, gt=0, description="Days that a finished job's results are kept.")
    webhook_attempts: int = Field(default=30, ge=1, le=1000, description="Tries before a webhook is given up.")
    webhook_pause: float = Field(
        default=2.0, gt=0, le=3600, description="Seconds before a webhook's second try. It doubles, up to an hour."
    )


class ServiceSettings(CorpusSettings):
    crawl: CrawlOptions = CrawlOptions()
    fetch: FetchOptions = FetchOptions()
    search: SearchOptions = SearchOptions()
    inlinks: InlinkOptions = InlinkOptions()
    scoring: ScoringOptions = ScoringOptions()
    redis: RedisOptions = RedisOptions()
    workers: WorkerOptions = WorkerOptions()
    jobs: JobOptions = JobOptions()

    @abstractmethod
    def findings(self) -> FindingList:
        """The list in force now. Reading users' files is left to the program that runs the services."""
