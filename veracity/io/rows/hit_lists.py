"""Reads a user's own list of search results."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from veracity.corpus.errors import VeracityError
from veracity.corpus.records import SearchHit
from veracity.corpus.urls import typed_url
from veracity.io.rows.tables import Table, read_table

DEFAULT_ENGINE = "file"
HEADERS = {
    "url": ("url", "link", "result url", "page url", "address", "href", "website"),
    "query": ("query", "search query", "search term", "search terms", "keyword", "keywords", "term", "q"),
    "rank": ("rank", "position", "ranking", "result rank", "pos"),
    "engine": ("engine", "search engine"),
    "title": ("title", "page title", "result title"),
}
"""The spellings of each column's header. Where a file has several, the first counts."""

_RANK = re.compile(r"#?([0-9]{1,6})(?:[.,]0{0,2}|st|nd|rd|th)?")


def read_hits(path: Path | str, default_query: str | None = None) -> list[SearchHit]:
    """Each query's hits in order of rank, which is the order of the rows if the file gives none."""
    table = read_table(path, (), [header for spellings in HEADERS.values() for header in spellings])
    lists: defaultdict[tuple[str, str], list[SearchHit]] = defaultdict(list)
    for line, row in _rows(table):
        query = " ".join((row.get("query") or default_query or "").split())
        engine = row.get("engine") or DEFAULT_ENGINE
        earlier = lists[query, engine]
        try:
            if not query:
                raise VeracityError("no query; fill in a 'query' column, or give the query with the command")
            rank = _rank(row["rank"]) if "rank" in row else len(earlier) + 1
            earlier.append(SearchHit(query, engine, rank, typed_url(row["url"]), row.get("title", "")))
        except VeracityError as error:
            raise VeracityError(f"{table.name}, line {line}: {error}") from None
    if not lists:
        raise VeracityError(f"{table.name} lists no results")
    by_query: defaultdict[str, list[SearchHit]] = defaultdict(list)
    for (query, _), hits in lists.items():
        by_query[query] += _tidied(hits)
    return [hit for hits in by_query.values() for hit in sorted(hits, key=lambda hit: hit.rank)]


def _rows(table: Table) -> Iterator[tuple[int, dict[str, str]]]:
    columns = {
        column: table.columns[present[0]]
        for column, spellings in HEADERS.items()
        if (present := [header for header in spellings if header in table.columns])
    }
    if "url" not in columns:
        raise VeracityError(f"{table.name} has no column 'url' or 'link'")
    for index, line in enumerate(table.lines):
        yield line, {column: cells[index] for column, cells in columns.items()}


def _rank(text: str) -> int:
    if not (number := _RANK.fullmatch(text.lower())):
        raise VeracityError(f"the rank must be a whole number, not {text!r}")
    return int(number[1])


def _tidied(hits: list[SearchHit]) -> list[SearchHit]:
    """One engine's list, counted from 1, with each URL at its best rank alone."""
    hits = sorted(hits, key=lambda hit: hit.rank)
    shift = 1 if hits[0].rank == 0 else 0
    best: dict[str, SearchHit] = {}
    for hit in hits:
        best.setdefault(hit.url, replace(hit, rank=hit.rank + shift))
    return list(best.values())
