"""Builds a corpus from seeds."""

from collections.abc import Sequence

from veracity.corpus.errors import VeracityError
from veracity.crawler.options import CrawlRules
from veracity.operations.session import Outcome, Reporter, open_session
from veracity.settings import Settings
from veracity.workers.schedule import intake


def crawl(settings: Settings, seeds: Sequence[str], reporter: Reporter, *, inlinks: bool = False) -> list[Outcome]:
    """Returns once the pages are scored and reconciled. Only with `inlinks` are the seeds sent to the providers."""
    if not seeds:
        raise VeracityError("there are no URLs to crawl")
    with open_session(settings, reporter, fetching=True) as session:
        rules = CrawlRules.of(settings.crawl)
        crawl_id, resumed = intake.accept(session.runtime, "crawl", intake.label_of(seeds), rules, seeds)
        reporter.stage("Resuming" if resumed else "Crawling")
        session.see_through(crawl_id, seeds if inlinks else ())
        session.wait_for_facts()
        return session.outcomes(crawl_id)
