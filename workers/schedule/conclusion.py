"""How a crawl stands, and the last steps of a submitted one, which a command would take for its own."""

import logging
import time
from typing import Any

from sqlalchemy import Connection

from veracity.corpus.errors import describe
from veracity.corpus.facts import generations
from veracity.corpus.ledgers import crawls, segments
from veracity.corpus.ledgers.crawls import CrawlState, NoSuchCrawl
from veracity.corpus.page_fields import moment
from veracity.corpus.submitted import items, submissions, webhooks
from veracity.corpus.submitted.items import Failure
from veracity.corpus.submitted.submissions import SCORE, Submission
from veracity.workers.schedule.intake import urls_waiting
from veracity.workers.services.runtime import UNAVAILABLE, Runtime

CrawlReport = dict[str, Any]
"""A crawl as users are shown it, under the name of a job."""

_DAY = 86_400
_NOT_REACHED = Failure("not_fetched", "the job ended before the URL was fetched; see the services' log")

log = logging.getLogger(__name__)


def report_of(runtime: Runtime, connection: Connection, crawl_id: str) -> CrawlReport:
    """A crawl is `done` only when its results, and the facts that they touch, can all be read."""
    crawl, submission = crawls.get(connection, crawl_id), submissions.find(connection, crawl_id)
    if crawl.kind == SCORE:
        if submission is None:
            raise NoSuchCrawl(f"job {crawl_id} and its results have expired")
        outcomes, waiting = items.tally(connection, crawl_id)
    else:
        outcomes, waiting = crawls.tally(connection, "urls", crawl_id), urls_waiting(runtime, connection, crawl)
    finished_at = submission.concluded_at if submission and crawl.state is CrawlState.DONE else crawl.finished_at
    scored = outcomes.pop(crawls.STORED, 0)
    return {
        "id": crawl_id,
        "kind": crawl.kind,
        "label": crawl.label,
        "state": CrawlState.RUNNING if crawl.state is CrawlState.DONE and finished_at is None else crawl.state,
        "created_at": moment(crawl.created_at),
        "finished_at": moment(finished_at),
        "scored": scored,
        "failed": outcomes.total(),
        "waiting": waiting,
        "failures": dict(outcomes.most_common()),
        "problems": submission.problems if submission else [],
        "webhooks": webhooks.of_crawl(connection, crawl_id),
    }


def conclude_ended(runtime: Runtime) -> None:
    """Any number of schedulers may do this at once."""
    database = runtime.corpus.database
    ended = database.ask(submissions.ended)
    for submission in ended:
        problems = []
        try:
            if not _is_complete(runtime, submission):
                continue
        except UNAVAILABLE:
            raise
        except Exception as error:
            # Its pages are stored, and it must not keep the crawls behind it from ending.
            problems = [f"its facts were not reconciled: {describe(error)}"]
            log.exception(problems[0], extra={"crawl": submission.crawl_id})
        with database.write() as connection:
            items.fail_rest(connection, submission.crawl_id, _NOT_REACHED)
            submissions.add_problems(connection, submission.crawl_id, problems)
            submissions.conclude(connection, submission.crawl_id)


def forget_old(runtime: Runtime) -> None:
    before = time.time() - runtime.settings.jobs.keep_days * _DAY
    while runtime.corpus.database.apply(submissions.forget_some, before):
        pass


def _is_complete(runtime: Runtime, submission: Submission) -> bool:
    """Whether the crawl's pages are stored and reconciled. If need be, this sets the reconciling going."""
    database, crawl_id = runtime.corpus.database, submission.crawl_id
    with database.read() as connection:
        crawl = crawls.get(connection, crawl_id)
        if crawl.kind == SCORE or crawl.state is CrawlState.CANCELLED:
            return True
        if segments.entries_waiting(connection, crawl_id):
            return False
        if submission.awaited_revision is not None:
            state = generations.freshness(connection)
            # The second case is a periodic job that failed, which the log reports.
            return state.covered >= submission.awaited_revision or state.wanted < submission.awaited_revision
        page_ids = submissions.pages_of(connection, crawl_id) if crawl.kind == "search" else None
    if page_ids is not None:
        # Imported late, so that a scheduler that never sees a search never loads the truth engine.
        from veracity.workers.jobs.reconcile import refresh_facts

        refresh_facts(database, page_ids)
        return True
    revision = generations.ask_for_fresh(database)
    database.apply(submissions.await_revision, crawl_id, revision)
    return False
