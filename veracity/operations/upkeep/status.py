"""What a corpus holds, and what its services are doing."""

import time
from collections import Counter
from typing import Any

from redis import RedisError

from veracity.corpus.facts import generations
from veracity.corpus.facts.listing import count_facts
from veracity.corpus.ledgers import crawls, segments
from veracity.corpus.page_fields import moment
from veracity.corpus.pages.listing import count_by_verdict, count_outdated
from veracity.workers.schedule.intake import progress_of
from veracity.workers.services.heartbeat import living
from veracity.workers.services.runtime import Runtime

_RECENT_SECONDS = 60


def status(runtime: Runtime) -> dict[str, Any]:
    """`urls` counts what became of every URL asked for, and `links_not_followed` the links that never were."""
    findings = runtime.settings.findings().version
    with runtime.corpus.database.read() as connection:
        verdicts = count_by_verdict(connection)
        state = generations.freshness(connection)
        unfinished = crawls.in_state(connection, *crawls.UNFINISHED)
        report = {
            "home": str(runtime.corpus.home),
            "pages": sum(verdicts.values()),
            "facts": count_facts(connection),
            "reconciled_at": moment(state.finished_at),
            "facts_are_current": state.covered >= state.revision,
            "findings": findings,
            "pages_to_rescore": count_outdated(connection, findings),
            "urls_last_minute": segments.entries_stored_since(connection, time.time() - _RECENT_SECONDS),
            "verdicts": verdicts,
            "urls": dict(crawls.tally(connection, "urls").most_common()),
            "links_not_followed": dict(crawls.tally(connection, "links").most_common()),
            "segments": {
                "waiting": len(segments.unfinished(connection)),
                "failed": len(segments.failures(connection)),
            },
        }
    try:
        report["processes"] = dict(Counter(beat["role"] for beat in living(runtime.redis, runtime.keys).values()))
    except RedisError:
        report["processes"] = {}
    report["jobs"] = [progress_of(runtime, crawl.id).as_row() for crawl in unfinished]
    return report
