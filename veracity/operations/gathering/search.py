"""From queries to ranked, explained pages and reconciled facts."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from veracity.corpus.errors import VeracityError
from veracity.corpus.facts.listing import Fact, FactFilter, list_facts
from veracity.corpus.pages.search_results import Result, search_results
from veracity.corpus.records import SearchHit
from veracity.operations.session import Reporter, open_session
from veracity.settings import Settings
from veracity.workers.evidence.kept_reader import claim_reader
from veracity.workers.jobs.reconcile import refresh_facts
from veracity.workers.schedule.intake import accept_search
from veracity.workers.schedule.lookups import find_hits

DEFAULT_TOP = 20
_FACTS_SHOWN = 50
# Past the longest Crawl-delay that is obeyed, so that only a host that has stopped answering is given up.
_PATIENCE_SECONDS = 90.0


@dataclass(frozen=True, slots=True)
class Search:
    id: str
    results: list[Result]
    facts: list[Fact]
    """The facts that most sites speak of, among those that these pages touch."""


def search(
    settings: Settings, queries: Sequence[str], reporter: Reporter, top: int = DEFAULT_TOP, *, inlinks: bool = True
) -> Search:
    reporter.stage("Searching")
    found = asyncio.run(find_hits(settings, queries, top))
    for problem in found.problems:
        reporter.warn(problem)
    return judge_hits(settings, found.hits, reporter, inlinks=inlinks)


def pick_hits(hits: Sequence[SearchHit], queries: Sequence[str], top: int | None) -> list[SearchHit]:
    """Those of a user's own hits that belong to the queries, if any are named, and are ranked `top` or better."""
    wanted = {" ".join(query.casefold().split()) for query in queries}
    if missing := wanted - {hit.query.casefold() for hit in hits}:
        raise VeracityError(f"the results have no hits for {min(missing)!r}")
    return [hit for hit in hits if (not wanted or hit.query.casefold() in wanted) and hit.rank <= (top or hit.rank)]


def judge_hits(settings: Settings, hits: Sequence[SearchHit], reporter: Reporter, *, inlinks: bool) -> Search:
    """Fetch, score and reconcile the hits' pages. Only with `inlinks` are their URLs sent to the providers."""
    if not hits:
        return Search("", [], [])
    with open_session(settings, reporter, fetching=True) as session:
        reporter.stage("Reading pages")
        crawl_id = accept_search(session.runtime, hits, settings.crawl)
        session.see_through(crawl_id, [hit.url for hit in hits if inlinks], _PATIENCE_SECONDS)
        database = session.runtime.corpus.database
        reporter.stage("Reading claims")
        with claim_reader(database, settings.scoring) as read, database.read() as connection:
            results = search_results(connection, crawl_id, read)
        page_ids = list({int(result["id"]) for result in results if result["id"]})
        refresh_facts(database, page_ids)
        with database.read() as connection:
            facts = list_facts(connection, FactFilter(page_ids=page_ids[:10_000], min_votes=2), limit=_FACTS_SHOWN)
    return Search(crawl_id, results, facts)
