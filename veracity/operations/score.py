"""Judges pages and stores nothing."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from operator import attrgetter
from pathlib import Path

from veracity.corpus.archive.entries import Dropped, Given
from veracity.corpus.errors import VeracityError
from veracity.corpus.page_fields import Page, unread_page
from veracity.corpus.urls import host_of, typed_url
from veracity.io.columns import SCORE_COLUMNS
from veracity.io.documents import Input, list_files, read_file
from veracity.io.results import own_columns
from veracity.settings import Settings
from veracity.workers.assessing.model_choice import choose_assessor
from veracity.workers.assessing.pool import Pool
from veracity.workers.assessing.steps import to_show

Source = str | Path
"""A web address or a file."""

_FAILURES_HELD = 1_000


def sources_of(targets: Iterable[str | os.PathLike[str]], warn: Callable[[str], None] = lambda _: None) -> list[Source]:
    """The addresses and files that were named. Raises before any is read if one will not do."""
    sources: list[Source] = []
    for target in targets:
        if not isinstance(target, str) or os.path.exists(target) or target == "-":  # noqa: PTH110
            sources += list_files([Path(target)], warn)
        elif "://" in target or target.lower().startswith("www."):
            sources.append(typed_url(target))
        else:
            raise VeracityError(f"{target[:200]}: no such file or folder (a web address starts with https://)")
    return sources


def read_targets(settings: Settings, sources: Sequence[Source]) -> Iterator[Input]:
    fetched: Iterator[Given] = iter(())
    if urls := [source for source in sources if isinstance(source, str)]:
        from veracity.operations.fetching import fetch_in_order

        fetched = fetch_in_order(settings, urls)
    for source in sources:
        yield from [Input(next(fetched))] if isinstance(source, str) else read_file(source)
    next(fetched, None)  # lets the fetcher close its connections


def score_stream(pool: Pool, settings: Settings, inputs: Iterable[Input], *, content: bool = False) -> Iterator[Page]:
    """One result for each input, in input order, on all cores. With `content`, rows keep their `html` and `text`."""
    choice, limits = choose_assessor(settings), settings.workers
    processes = limits.count or os.cpu_count() or 1
    judged = pool.assess(choice, limits, to_show, inputs, attrgetter("entry"), processes=processes, baggage=_baggage)
    for item, result in judged:
        yield result_of(item, result, content=content)


def _baggage(item: Input) -> int:
    return sum(len(cell) for cell in item.columns.values() if isinstance(cell, str | bytes))


def result_of(item: Input, page: Page | Dropped, *, content: bool = False) -> Page:
    """The page with its input's own columns. One that could not be read is undetermined, and has an `error`."""
    if isinstance(page, Dropped):
        page = unread_page(page.visit.url, f"Not read: {page.detail}") | {"error": page.detail}
    row = {name: value for name, value in item.columns.items() if name not in ("url", "title")}
    own = own_columns(row, SCORE_COLUMNS)
    requested = {"requested_url": item.echoed["url"]} if item.echoed else {}
    return {**own, **page, **item.echoed, **requested, **(item.content if content else {})}


def some_readable(pages: Iterable[Page]) -> Iterator[Page]:
    """The same results, but raises if none could be read: before giving any, unless there are very many."""
    remaining = iter(pages)
    held: list[Page] = []
    first: Page | None = None
    count = 0
    for count, page in enumerate(remaining, 1):
        held.append(page)
        if "error" not in page:
            yield from chain(held, remaining)
            return
        first = first or page
        if count > _FAILURES_HELD:
            yield from held
            held.clear()
    if first is None:
        raise VeracityError("there is no document in the input")
    cause = f"{first['url']}: {first['error']}" if host_of(str(first["url"])) else first["error"]
    raise VeracityError(cause if count == 1 else f"none of the {count:,} inputs could be read; the first: {cause}")
