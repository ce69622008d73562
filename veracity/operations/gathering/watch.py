"""Standing queries and crawls. A running daemon starts each when it is due."""

import re
from collections.abc import Sequence
from typing import Any

from veracity.corpus.errors import VeracityError
from veracity.corpus.home import Corpus
from veracity.corpus.ledgers import watches
from veracity.corpus.ledgers.watches import Watch
from veracity.corpus.page_fields import moment
from veracity.corpus.urls import typed_url
from veracity.crawler.options import CrawlOptions, CrawlRules
from veracity.crawler.search.options import tidy_queries

WatchRow = dict[str, Any]

_UNITS = {"week": 604_800, "day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
_SHORT_UNITS = {"wk": "week", "hr": "hour", "min": "minute", "sec": "second"} | {name[0]: name for name in _UNITS}
_ADVERBS = {"hourly": "hour", "daily": "day", "weekly": "week"}
_INTERVAL = re.compile(r"(\d{1,9}(?:\.\d{1,9})?)? ?([a-z]+?)s?")
_LONGEST_INTERVAL = 366 * _UNITS["day"]


def read_interval(text: str) -> float:
    """Seconds, from `90m`, `1.5 days`, `week` or `daily`."""
    parts = _INTERVAL.fullmatch(text.strip().lower())
    unit = (_SHORT_UNITS | _ADVERBS).get(parts[2], parts[2]) if parts else ""
    if parts is None or unit not in _UNITS or text.strip().lower().endswith("ms"):
        raise VeracityError(f"{text!r} is not an interval; give a number and a unit, such as 30m, 12h, 1d or 2w")
    seconds = float(parts[1] or 1) * _UNITS[unit]
    if not 1 <= seconds <= _LONGEST_INTERVAL:
        raise VeracityError("the interval must be between a second and a year")
    return seconds


def watch_search(corpus: Corpus, queries: Sequence[str], top: int, every: float, options: CrawlOptions) -> WatchRow:
    return _put(corpus, "search", tidy_queries(queries), top, every, options)


def watch_crawl(corpus: Corpus, urls: Sequence[str], every: float, options: CrawlOptions) -> WatchRow:
    return _put(corpus, "crawl", [typed_url(url) for url in urls], 0, every, options)


def list_watches(corpus: Corpus) -> list[WatchRow]:
    return [_row(watch) for watch in corpus.database.ask(watches.list_all)]


def set_paused(corpus: Corpus, ids: Sequence[str], paused: bool) -> None:
    """Changes all of the watches or, if one does not exist, none."""
    with corpus.database.write() as connection:
        for watch_id in ids:
            watches.set_paused(connection, watch_id, paused)


def remove(corpus: Corpus, ids: Sequence[str]) -> None:
    """Their pages stay in the corpus."""
    with corpus.database.write() as connection:
        for watch_id in dict.fromkeys(ids):
            watches.remove(connection, watch_id)


def _put(corpus: Corpus, kind: str, targets: Sequence[str], top: int, every: float, options: CrawlOptions) -> WatchRow:
    rules = CrawlRules.of(options, due_only=True).model_dump(mode="json")
    return _row(corpus.database.apply(watches.put, kind, list(dict.fromkeys(targets)), top, rules, every))


def _row(watch: Watch) -> WatchRow:
    unit = next((name for name, seconds in _UNITS.items() if watch.every % seconds == 0), "second")
    return {
        "id": watch.id,
        "kind": watch.kind,
        "targets": watch.targets,
        "every": f"{watch.every / _UNITS[unit]:.10g}{unit[0]}",
        "state": "paused" if watch.paused else "active",
        "runs": watch.runs,
        "last_run": moment(watch.started_at),
        "next_run": None if watch.paused else moment(watch.due_at),
        "last_job": watch.crawl_id,
        "problem": watch.problem,
    }
