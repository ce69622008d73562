"""Brings stored verdicts up to the model and findings in force."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Any

from veracity.corpus.archive.entries import Dropped
from veracity.corpus.home import Corpus
from veracity.corpus.pages.listing import PageFilter
from veracity.corpus.pages.model_inputs import read_archived, segments_of, store_rescored
from veracity.operations.session import Reporter
from veracity.settings import Settings
from veracity.workers.assessing.model_choice import choose_assessor, load_assessor
from veracity.workers.assessing.pool import Pool
from veracity.workers.assessing.steps import to_store
from veracity.workers.jobs.periodic import write_generation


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
    choice, limits = choose_assessor(settings, model), settings.workers
    model_id, findings = load_assessor(choice).model.id, choice.findings.version
    segments = corpus.database.ask(segments_of, PageFilter(), (model_id, findings) if outdated else None)
    reporter.stage("Rescoring")
    done, total = 0, sum(map(len, segments.values()))
    stored = (page for name, ids in segments.items() for page in read_archived(corpus, name, ids, reporter.warn))
    with Pool(may_fork=True) as pool:
        judged = pool.assess(choice, limits, to_store, stored, attrgetter("entry"), processes=limits.processes)
        for segment, pages in groupby(judged, lambda pair: pair[0].segment):
            results, rows = [], []
            for old, new in pages:
                if isinstance(new, Dropped):
                    reporter.warn(f"{new.visit.url} keeps its verdict: {new.detail}")
                    continue
                results.append(replace(new, segment=segment, position=old.position))
                row: dict[str, Any] = {"url": new.visit.url, "model": model_id, "findings": findings}
                for name in ("verdict", "reliability", "type"):
                    row |= {f"old_{name}": getattr(old, name), name: getattr(new.assessment.judgement, name)}
                rows.append(row)
            if results and not dry_run:
                corpus.database.apply(store_rescored, results)
            yield from rows
            done += len(segments[segment])
            reporter.progress(done, total)
    if not dry_run:
        reporter.stage("Reconciling")
        write_generation(corpus.database)
