"""Judging pages from Python. Nothing is stored."""

import atexit
import logging
import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import groupby, islice
from typing import Any

from veracity.corpus.errors import VeracityError
from veracity.corpus.page_fields import Page
from veracity.io.documents import Input, from_row, read_row
from veracity.operations.score import read_targets, score_stream, some_readable, sources_of
from veracity.settings import Settings, load_settings
from veracity.workers.assessing.pool import Pool

Target = str | os.PathLike[str]

log = logging.getLogger(__name__)

_pool = Pool()
atexit.register(_pool.close)
# Each call that is under way has a process, and a program may have hundreds of threads.
_turns = cache(lambda _process: threading.Semaphore(os.cpu_count() or 1))


def score_text(text: str, *, url: str | None = None, title: str | None = None, **settings: Any) -> Page:
    """Judge plain text. `url` is never fetched."""
    return _only(load_settings(**settings), [from_row({"text": text, "url": url, "title": title})])


def score_html(html: str | bytes, *, url: str | None = None, **settings: Any) -> Page:
    """Judge an HTML page. `url` is never fetched."""
    return _only(load_settings(**settings), [from_row({"html": html, "url": url})])


def score(target: Target, **settings: Any) -> Page:
    """Judge the page at a web address or in a file. Raises `VeracityError` if it cannot be read."""
    loaded = load_settings(**settings)
    return _only(loaded, read_targets(loaded, sources_of([target], log.warning)))


def score_many(inputs: Target | Iterable[Target | Mapping[str, Any]], **settings: Any) -> Iterator[Page]:
    """Judge addresses, files, folders, or rows with `html` or `text`, on all cores.

    Gives one result for each document, in input order. One that cannot be read has an `error`.
    """
    if hasattr(inputs, "columns"):
        raise VeracityError('give the rows of the frame, as in `frame.to_dict("records")`')
    loaded = load_settings(**settings)
    given = [inputs] if isinstance(inputs, str | os.PathLike | Mapping) else inputs
    return score_stream(_pool, loaded, _read(loaded, given), content=True)


def _read(settings: Settings, given: Iterable[Any]) -> Iterator[Input]:
    for is_named, run in groupby(enumerate(given, 1), lambda pair: isinstance(pair[1], str | os.PathLike)):
        if is_named:
            yield from read_targets(settings, sources_of((target for _, target in run), log.warning))
        else:
            yield from (read_row(row, f"row {number}", f"urn:row:{number}") for number, row in run)


def _only(settings: Settings, inputs: Iterable[Input]) -> Page:
    first = list(islice(inputs, 2))
    if len(first) > 1:
        raise VeracityError("there are several documents here; use `score_many`")
    with _turns(os.getpid()):
        (page,) = some_readable(score_stream(_pool, settings, first))
    return page
