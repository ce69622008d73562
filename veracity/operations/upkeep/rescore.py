"""Brings stored verdicts up to the model in force."""

from collections.abc import Iterator
from typing import Any

from veracity.corpus.home import Corpus
from veracity.corpus.pages.listing import PageFilter
from veracity.corpus.pages.model_inputs import read_archived, segments_of, store_rescored
from veracity.operations.session import Reporter
from veracity.settings import Settings
from veracity.workers.jobs.periodic import write_generation
from veracity.workers.jobs.rescoring import judge_again
from veracity.workers.model_choice import current_assessor


def rescore(
    settings: Settings,
    corpus: Corpus,
    reporter: Reporter,
    *,
    dry_run: bool = False,
    model: str | None = None,
    outdated: bool = False,
) -> Iterator[dict[str, Any]]:
    """A row for each page, with its old and new result. A segment is one transaction, and facts come last."""
    assessor = current_assessor(settings, model)
    with corpus.database.read() as connection:
        segments = segments_of(connection, PageFilter(), assessor.model.id if outdated else None)
    reporter.stage("Rescoring")
    done, total = 0, sum(map(len, segments.values()))
    for segment, ids in segments.items():
        results = []
        rows = []
        for old, scored in judge_again(assessor, read_archived(corpus, segment, ids, reporter.warn), reporter.warn):
            results.append(scored)
            row: dict[str, Any] = {"url": scored.visit.url, "model": assessor.model.id}
            for name in ("verdict", "reliability", "type"):
                row |= {f"old_{name}": getattr(old, name), name: getattr(scored.assessment.judgement, name)}
            rows.append(row)
        if results and not dry_run:
            with corpus.database.write() as connection:
                store_rescored(connection, results)
        yield from rows
        done += len(ids)
        reporter.progress(done, total)
    if not dry_run:
        reporter.stage("Reconciling")
        write_generation(corpus.database)
