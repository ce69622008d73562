"""The results of `score`, in each format. No column of the input is lost."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from veracity.corpus.page_fields import Page
from veracity.io.columns import SCORE_COLUMNS
from veracity.io.destination import Destination, FileFormat
from veracity.io.documents import PARQUET, kind_of
from veracity.io.output import Format, write_rows
from veracity.io.page_rows import for_reading
from veracity.operations.score import Source, column_name
from veracity.terminal.explanation import explain_page

_ROWS_FOR_HEADER = 200
_LATE_COLUMNS = "other_input_columns"


def write_scores(pages: Iterator[Page], sources: Sequence[Source], to: Destination) -> None:
    if to.form is FileFormat.PARQUET:
        from veracity.io.parquet import column_types, write_parquet_keeping

        files = [source for source in sources if isinstance(source, Path) and kind_of(source) == PARQUET]
        types = column_types(files) if len(files) == len(sources) else {}
        with to.binary() as file:
            write_parquet_keeping(pages, SCORE_COLUMNS, {column_name(n, types): t for n, t in types.items()}, file)
        return
    with to.text() as out:
        if to.form is FileFormat.JSONL:
            write_rows(pages, Format.JSONL, out=out)
        else:
            (_write_csv if to.form is FileFormat.CSV else _write_table)(pages, out)


def _write_csv(pages: Iterator[Page], out: TextIO) -> None:
    """The header must be written before the last row is seen, so a column that comes late shares one with its like."""
    first = list(islice(pages, _ROWS_FOR_HEADER))
    own = dict.fromkeys(name for page in first for name in page if name not in SCORE_COLUMNS)
    columns = dict.fromkeys([*own, *SCORE_COLUMNS])

    def with_late_columns(page: Page) -> Page:
        return page | {_LATE_COLUMNS: {name: page[name] for name in page if name not in columns} or None}

    late = [_LATE_COLUMNS] if len(first) == _ROWS_FOR_HEADER and _LATE_COLUMNS not in columns else []
    write_rows(chain(first, map(with_late_columns, pages)), Format.CSV, [*columns, *late], out)


def _write_table(pages: Iterator[Page], out: TextIO) -> None:
    first = list(islice(pages, 2))
    if len(first) == 1:
        explain_page(first[0], out)
        return
    columns = [*(["id"] if "id" in first[0] else []), "verdict", "reliability", "type", "page", "main_reason"]
    rows = ({**row, "page": row["url"] or row["title"]} for row in map(for_reading, chain(first, pages)))
    write_rows(rows, Format.TABLE, columns, out)
