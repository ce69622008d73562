"""Judges pages and stores nothing."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from operator import attrgetter
from pathlib import Path

from veracity.corpus.archive.entries import Captured, Dropped, Response
from veracity.corpus.archive.segment_reader import decode
from veracity.corpus.errors import Unreadable, VeracityError
from veracity.corpus.page_fields import Page, unread_page
from veracity.corpus.pages.unstored import scored_page
from veracity.corpus.records import Assessment, Document
from veracity.corpus.urls import host_of, typed_url
from veracity.io.columns import SCORE_COLUMNS
from veracity.io.documents import Input, list_files, read_file
from veracity.io.results import own_columns
from veracity.scoring.assess import Assessor
from veracity.scoring.groups import in_groups
from veracity.settings import Settings
from veracity.workers.model_choice import current_assessor
from veracity.workers.preload import warm_up

__all__ = ["Page", "read_targets", "score_inputs", "score_stream", "some_readable", "sources_of"]

Source = str | Path
"""A web address or a file."""
Entry = Captured | Response | Dropped

_FAILURES_HELD = 1_000


def sources_of(targets: Iterable[str | os.PathLike[str]]) -> list[Source]:
    """The addresses and files that were named. Raises before any is read if one will not do."""
    sources: list[Source] = []
    for target in targets:
        if not isinstance(target, str) or os.path.exists(target) or target == "-":  # noqa: PTH110
            sources += list_files([Path(target)])
        elif "://" in target or target.lower().startswith("www."):
            sources.append(typed_url(target))
        else:
            raise VeracityError(f"{target[:200]}: no such file or folder (a web address starts with https://)")
    return sources


def read_targets(settings: Settings, sources: Sequence[Source]) -> Iterator[Input]:
    fetched: Iterator[Captured | Dropped] = iter(())
    if urls := [source for source in sources if isinstance(source, str)]:
        from veracity.operations.fetching import fetch_in_order

        fetched = fetch_in_order(settings, urls)
    for source in sources:
        yield from [Input(next(fetched))] if isinstance(source, str) else read_file(source)
    next(fetched, None)  # lets the fetcher close its connections


def score_stream(settings: Settings, inputs: Iterable[Input], *, content: bool = False) -> Iterator[Page]:
    """One result for each input, in input order, on all cores. With `content`, rows keep their `html` and `text`."""
    assessor = current_assessor(settings)
    groups = in_groups(inputs, attrgetter("size"))
    first = list(islice(groups, 2))
    if len(first) < 2:
        yield from score_inputs(assessor, first[0] if first else [], content=content)
        return

    from veracity.workers.isolation import assess_apart
    from veracity.workers.pool import in_order

    def apart(documents: Sequence[Document]) -> list[Assessment | Unreadable]:
        return [assess_apart(assessor, document, timeout) for document in documents]

    warm_up(assessor)  # or else each process would
    timeout, processes = settings.workers.page_timeout, settings.workers.count or os.cpu_count() or 1
    for group, pages in in_order(partial(_judge, assessor.assess), chain(first, groups), _entries, processes, timeout):
        yield from map(partial(_with_columns, content), group, pages or _judge(apart, _entries(group)))


def score_inputs(assessor: Assessor, inputs: Sequence[Input], *, content: bool = False) -> list[Page]:
    """In this process. An input that cannot be read is undetermined, and has an `error`."""
    return list(map(partial(_with_columns, content), inputs, _judge(assessor.assess, _entries(inputs))))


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


def _entries(inputs: Sequence[Input]) -> list[Entry]:
    return [item.entry for item in inputs]


def _judge(
    assess: Callable[[Sequence[Document]], Sequence[Assessment | Unreadable]], entries: Sequence[Entry]
) -> list[Page]:
    read = [decode(entry) if isinstance(entry, Response) else entry for entry in entries]
    results = iter(assess([entry.document for entry in read if isinstance(entry, Captured)]))
    return [_page(entry, Unreadable(entry.detail) if isinstance(entry, Dropped) else next(results)) for entry in read]


def _page(entry: Captured | Dropped, result: Assessment | Unreadable) -> Page:
    visit = entry.visit
    if isinstance(result, Unreadable):
        return unread_page(visit.url, f"Not read: {result}") | {"error": str(result)}
    return scored_page(visit, result)


def _with_columns(content: bool, item: Input, page: Page) -> Page:
    row = {name: value for name, value in item.columns.items() if name not in ("url", "title")}
    own = own_columns(row, SCORE_COLUMNS)
    requested = {"requested_url": item.echoed["url"]} if item.echoed else {}
    return {**own, **page, **item.echoed, **requested, **(item.content if content else {})}
