"""Judges pages and stores nothing."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from corpus.archive.entries import Captured, Dropped, Response
from corpus.archive.reading import decode
from corpus.errors import Unreadable
from corpus.records import Assessment, Verdict
from corpus.urls import WEB_SCHEMES, site_of, typed_url
from crawler.options import CrawlRules
from scoring.assess import Assessor
from scoring.groups import in_groups
from veracity.inputs import Input, list_files, read_file
from veracity.settings import Settings
from workers.models import current_assessor

Page = dict[str, Any]


def score(settings: Settings, targets: Sequence[str]) -> Iterator[Page]:
    """One result for each input, in input order. One that cannot be read is undetermined, and has an `error`."""
    assessor = current_assessor(settings)
    for group in in_groups(_inputs(settings, targets), lambda _: 0):
        yield from score_inputs(assessor, group)


def score_inputs(assessor: Assessor, inputs: Sequence[Input]) -> list[Page]:
    entries = [decode(item.entry) if isinstance(item.entry, Response) else item.entry for item in inputs]
    results = iter(assessor.assess([entry.document for entry in entries if isinstance(entry, Captured)]))
    return [
        _page(entry, Unreadable(entry.detail) if isinstance(entry, Dropped) else next(results)) for entry in entries
    ]


def _inputs(settings: Settings, targets: Sequence[str]) -> Iterator[Input]:
    for target in targets:
        if target.lower().startswith(WEB_SCHEMES):
            from crawler.alone import fetch_all

            yield Input(asyncio.run(fetch_all([typed_url(target)], settings.fetch, CrawlRules.of(settings.crawl)))[0])
        else:
            for file in list_files([Path(target)]):
                yield from read_file(file)


def _page(entry: Captured | Dropped, result: Assessment | Unreadable) -> Page:
    visit = entry.visit
    if isinstance(result, Unreadable):
        reasons = [{"text": f"Not read: {result}", "weight": 0.0, "quote": None}]
        verdict = {"reliability": None, "verdict": Verdict.UNDETERMINED, "type": None, "reasons": reasons}
        return {"url": visit.url, **verdict, "claims": [], "error": str(result)}
    return {
        "url": visit.url,
        "site": site_of(visit.url),
        "title": result.title,
        **asdict(result.judgement),
        "claims": [asdict(claim) for claim in result.claims],
        "language": result.language,
        **result.signals,
        "opt_outs": result.opt_outs,
        "model": result.model,
        "content_hash": result.content_hash,
        "requested_url": visit.requested_url,
        "fetched_at": datetime.fromtimestamp(int(visit.time), UTC),
    }
