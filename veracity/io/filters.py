"""Filters on the corpus, from what a person typed."""

import re
from collections.abc import Sequence
from datetime import date
from enum import StrEnum
from typing import TypeVar

from veracity.corpus.archive.entries import Drop
from veracity.corpus.errors import VeracityError
from veracity.corpus.ledgers.crawls import STORED
from veracity.corpus.pages.listing import PageFilter
from veracity.corpus.records import PageType, Verdict
from veracity.io.typed import typed_period, typed_site

Choice = TypeVar("Choice", bound=StrEnum)
Several = str | Sequence[str] | None
"""One value, several with commas between them, or a list of either."""

_LANGUAGE = re.compile(r"([a-z]{2})(?:[-_]\w{2,4})?")


def page_filter(
    *,
    min_reliability: float | None = None,
    max_reliability: float | None = None,
    verdict: Several = None,
    type: Several = None,
    language: Several = None,
    site: Several = None,
    query: Several = None,
    job: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
) -> PageFilter:
    """A filter from what a person typed. Both dates are included, and are those of the fetch."""
    for bound in (min_reliability, max_reliability):
        if bound is not None and not 0 <= bound <= 1:
            raise VeracityError(f"reliability runs from 0 to 1, so {bound:g} cannot be a limit")
    if min_reliability is not None and max_reliability is not None and min_reliability > max_reliability:
        raise VeracityError("the least reliability is above the greatest")
    start = None if since is None else typed_period(since)[0]
    end = None if until is None else typed_period(until)[1]
    if start and end and start >= end:
        raise VeracityError(f"the period ends ({until}) before it starts ({since})")
    return PageFilter(
        min_reliability=min_reliability,
        max_reliability=max_reliability,
        verdicts=[_choice(Verdict, "verdict", name) for name in values_of(verdict)],
        types=[_choice(PageType, "type", name) for name in values_of(type)],
        languages=list(map(_language, values_of(language))),
        sites=list(map(typed_site, values_of(site))),
        queries=[" ".join(words.split()) for words in ([query] if isinstance(query, str) else query or ())],
        crawl=job,
        since=start,
        until=end,
    )


def values_of(given: Several) -> list[str]:
    return [value.strip() for text in ([given] if isinstance(given, str) else given or ()) for value in text.split(",")]


def outcomes_of(given: Several) -> list[str]:
    return [STORED if name.lower() == STORED else _choice(Drop, "outcome", name) for name in values_of(given)]


def _choice(kind: type[Choice], what: str, name: str) -> Choice:
    try:
        return kind(re.sub(r"[\s-]+", "_", name.lower()))
    except ValueError:
        raise VeracityError(f"there is no {what} {name[:60]!r}; choose from {', '.join(kind)}") from None


def _language(name: str) -> str:
    if not (code := _LANGUAGE.fullmatch(name.lower())):
        raise VeracityError(f"{name[:60]!r} is not a language's two-letter code, such as en or de")
    return code[1]
