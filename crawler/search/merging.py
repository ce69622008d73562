"""Asks the chosen engines side by side, and merges their lists."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from aiohttp import ClientSession

from veracity.corpus.errors import VeracityError
from veracity.corpus.records import SearchHit
from veracity.corpus.urls import has_valid_host, normalise
from veracity.crawler.provider_client import Tally, one_line
from veracity.crawler.search.brave import Brave
from veracity.crawler.search.engine import Engine
from veracity.crawler.search.marginalia import Marginalia
from veracity.crawler.search.medlineplus import MedlinePlus
from veracity.crawler.search.options import EngineName, SearchOptions, tidy_queries
from veracity.crawler.search.searxng import SearXNG

ENGINES: Mapping[EngineName, Callable[[SearchOptions, ClientSession], Engine]] = {
    "medlineplus": MedlinePlus,
    "marginalia": Marginalia,
    "searxng": SearXNG,
    "brave": Brave,
}
MAX_TEXT = 500


@dataclass(frozen=True, slots=True)
class SearchOutcome:
    hits: list[SearchHit]
    """By query, then in merged order. A URL that two engines found has a hit from each."""
    problems: list[str]
    """One line for each engine that failed on any query."""


async def search(queries: Sequence[str], top: int, options: SearchOptions, session: ClientSession) -> SearchOutcome:
    """Up to `top` distinct URLs for each query. Raises `VeracityError` if no engine answers at all."""
    queries = tidy_queries(queries)
    if top < 1:
        raise VeracityError("the number of results must be at least 1")
    tallies = {name: Tally(name, len(queries), "queries") for name in options.chosen}
    answers = await asyncio.gather(
        *(_ask_engine(ENGINES[name](options, session), queries, top, tally) for name, tally in tallies.items())
    )
    hits = [hit for query in queries for hit in merge([answer[query] for answer in answers], top)]
    problems = [problem for tally in tallies.values() if (problem := tally.problem())]
    if not hits and not any(tally.answered for tally in tallies.values()):
        raise VeracityError(f"no search engine answered. {'; '.join(problems)}")
    return SearchOutcome(hits, problems)


def merge(lists: Sequence[Sequence[SearchHit]], top: int) -> list[SearchHit]:
    """Every engine's first result, then every engine's second, until there are `top` distinct URLs."""
    by_url: dict[str, list[SearchHit]] = {}
    for hit in chain.from_iterable(zip_longest(*lists)):
        if hit is not None:
            by_url.setdefault(hit.url, []).append(hit)
    return list(chain.from_iterable(islice(by_url.values(), top)))


async def _ask_engine(engine: Engine, queries: Sequence[str], top: int, tally: Tally) -> dict[str, list[SearchHit]]:
    answers: dict[str, list[SearchHit]] = {query: [] for query in queries}
    for query, hits in answers.items():
        if tally.hopeless:
            break
        with tally.attempt():
            await _gather_hits(engine, tally.provider, query, top, hits)
    return answers


async def _gather_hits(engine: Engine, name: str, query: str, top: int, hits: list[SearchHit]) -> None:
    """Fills `hits` in place, so that earlier pages survive the failure of a later one."""
    seen: set[str] = set()
    rank = 0
    async with aclosing(engine.pages(query, top)) as pages:
        async for page in pages:
            before = len(hits)
            for listing in page:
                rank += 1
                url = normalise(listing.url or "")
                if url and url not in seen and has_valid_host(url):
                    seen.add(url)
                    title, snippet = one_line(listing.title, MAX_TEXT), one_line(listing.snippet, MAX_TEXT)
                    hits.append(SearchHit(query, name, rank, url, title, snippet, engine.curated))
            if len(hits) >= top or len(hits) == before:
                return
