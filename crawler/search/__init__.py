"""Search providers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from veracity.corpus.errors import VeracityError
from veracity.corpus.records import SearchHit
from veracity.crawler.search.options import SearchOptions

if TYPE_CHECKING:
    from aiohttp import ClientSession


@dataclass(frozen=True, slots=True)
class SearchOutcome:
    hits: list[SearchHit]
    """By query, then in merged order. A URL that two engines found has a hit from each."""
    problems: list[str]
    """One line for each engine that failed on any query."""


async def search(queries: Sequence[str], top: int, options: SearchOptions, session: "ClientSession") -> SearchOutcome:
    """Up to `top` distinct URLs for each query. Raises `VeracityError` if no engine answers at all."""
    # Every command imports this package for its options, and few of them need an HTTP client.
    from veracity.crawler.search.merging import ask_engines

    tidied = list(dict.fromkeys(" ".join(query.split()) for query in queries))
    if not tidied or not all(tidied):
        raise VeracityError("the query is empty")
    if top < 1:
        raise VeracityError("the number of results must be at least 1")
    return SearchOutcome(*await ask_engines(tidied, top, options, session))
