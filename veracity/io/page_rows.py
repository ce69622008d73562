"""Pages and facts as the rows of a table or a CSV file."""

import shutil
import sys
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from veracity.io.output import Format, Row, printable, write_rows
from veracity.io.wording import value_in_words

_VERDICT_COLUMNS = ("verdict", "type", "site", "title", "main_reason")
_CSV_COLUMNS = (
    *("url", "site", "title", "reliability", "verdict", "type", "main_reason", "language", "author", "published"),
    *("reasons", "claims", "opt_outs", "model", "fetched_at", "content_hash", "requested_url", "findings"),
)
_TITLE_LENGTH = 70
_FACTS = 10
# In a narrower terminal, five columns wrap to several lines a page.
_WIDE_FROM = 160


def write_pages(pages: Iterable[Row], form: Format, first: Sequence[str] = (), last: Sequence[str] = ()) -> None:
    """`first` and `last` are further columns for a table or CSV."""
    if form is Format.JSONL:
        write_rows(pages, form)
    elif form is Format.CSV:
        write_rows(map(_with_main_reason, pages), form, (*first, *_CSV_COLUMNS, *last))
    else:
        write_rows(map(for_reading, pages), form, (*first, *_VERDICT_COLUMNS, *last))


def write_search(results: Sequence[Row], facts: Sequence[Row], form: Format) -> None:
    if form is not Format.TABLE:
        write_pages(results, form, first=("query", "rank"), last=("engines", "curated", "left_out"))
        return
    for number, (query, pages) in enumerate(groupby(results, key=itemgetter("query"))):
        if number:
            print()
        print(f"Results for “{printable(query)}”, the most reliable first\n")
        marked = (page | _curated_mark(page) for page in map(dict, pages))
        if sys.stdout.isatty() and shutil.get_terminal_size().columns < _WIDE_FROM:
            _write_narrow(marked)
        else:
            write_pages(marked, form)
    write_fact_table("What the evidence says on points that these pages raise (not medical advice)", facts[:_FACTS])


def _write_narrow(pages: Iterable[Row]) -> None:
    """Two lines a page: the verdict and title, then the type, site and main reason."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table.grid(Column(no_wrap=True), Column(ratio=1, overflow="fold"), padding=(0, 2), expand=True)
    for page in map(for_reading, pages):
        title = Text(printable(page["title"]), "bold", no_wrap=True, overflow="ellipsis")
        table.add_row(Text(page["verdict"], "bold"), title)
        table.add_row(Text(f"  {page['type'] or ''}"), Text(printable(f"{page['site']}: {page['main_reason']}")))
    Console().print(table)


def _curated_mark(page: Row) -> dict[str, str]:
    return {"site": f"{page['site']} (curated)"} if page["curated"] else {}


def write_fact_table(heading: str, facts: Sequence[Row]) -> None:
    if facts:
        print(f"\n{heading}\n")
        write_rows(map(_fact_for_reading, facts), Format.TABLE)


def _fact_for_reading(fact: Row) -> Row:
    return {
        "object": fact["object"],
        "attribute": fact["attribute"],
        "value": value_in_words(fact, fact["value"]),
        "confidence": f"{fact['confidence']:.2f}",
        "sites that agree": f"{fact['sources']} of {fact['votes']}",
    }


def _with_main_reason(page: Row) -> dict[str, object]:
    return {**page, "main_reason": page["reasons"][0]["text"] if page["reasons"] else ""}


def for_reading(page: Row) -> Row:
    title = str(page.get("title") or page["url"] or "")
    return _with_main_reason(page) | {
        "verdict": page["verdict"].replace("_", " "),
        "title": title if len(title) <= _TITLE_LENGTH else title[: _TITLE_LENGTH - 1] + "…",
    }
