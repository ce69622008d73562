"""Fetches and archives a list of URLs with the real services, less the workers.

python -m benchmarks.speed.fetch_only SEEDS
"""

import sys
import time
from pathlib import Path

from veracity.corpus.ledgers import crawls, segments
from veracity.crawler.options import CrawlRules
from veracity.settings import load_settings
from veracity.workers.options import Role
from veracity.workers.schedule import intake
from veracity.workers.services.launcher import Services
from veracity.workers.services.runtime import Runtime


def main(seed_file: str) -> None:
    seeds = Path(seed_file).read_text().split()
    settings = load_settings(workers={"backlog": len(seeds)})
    with Runtime.open(settings) as runtime, Services(settings, roles=[Role.CRAWLER, Role.SCHEDULER]) as services:
        crawl_id, _ = intake.accept(runtime, "crawl", "benchmark", CrawlRules.of(settings.crawl, depth=0), seeds)
        runtime.corpus.database.apply(crawls.start, crawl_id)
        archived = 0
        while archived < len(seeds):
            time.sleep(0.1)
            services.keep_up()
            with runtime.corpus.database.read() as connection:
                archived = segments.entries_waiting(connection, crawl_id)
        print(archived)


if __name__ == "__main__":
    main(*sys.argv[1:])
