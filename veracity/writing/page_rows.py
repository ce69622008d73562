"""Pages and facts as the rows of a table or a CSV file."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from veracity.writing.output import Format, Row, printable, write_rows

_VERDICT_COLUMNS = ("verdict", "type", "site", "title", "main_reason")
_CSV_COLUMNS = (
    *("url", "site", "title", "reliability", "verdict", "type", "main_reason", "language", "author", "published"),
    *("reasons", "claims", "opt_outs", "model", "fetched_at", "content_hash", "requested_url"),
)
_TITLE_LENGTH = 70
_FACTS = 10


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
        write_pages((page | _curated_mark(page) for page in map(dict, pages)), form)
    write_fact_table("What the evidence says on points that these pages raise (not medical advice)", facts[:_FACTS])


def _curated_mark(page: Row) -> dict[str, str]:
    return {"site": f"{page['site']} (curated)"} if page["curated"] else {}


def write_fact_table(heading: str, facts: Sequence[Row]) -> None:
    if facts:
        print(f"\n{heading}\n")
        write_rows(facts, Format.TABLE, ("object", "attribute", "value", "confidence", "sources"))


def _with_main_reason(page: Row) -> dict[str, object]:
    return {**page, "main_reason": page["reasons"][0]["text"] if page["reasons"] else ""}


def for_reading(page: Row) -> Row:
    title = str(page.get("title") or page["url"] or "")
    return _with_main_reason(page) | {
        "verdict": page["verdict"].replace("_", " "),
        "title": title if len(title) <= _TITLE_LENGTH else title[: _TITLE_LENGTH - 1] + "…",
    }
