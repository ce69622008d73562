"""The results of `score`, in each format."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import TextIO

from veracity.corpus.page_fields import Page
from veracity.io.columns import SCORE_COLUMNS
from veracity.io.destination import Destination, FileFormat
from veracity.io.output import Format, write_rows
from veracity.io.page_rows import for_reading
from veracity.io.results import write_results
from veracity.operations.score import Source
from veracity.terminal.explanation import explain_page


def write_scores(pages: Iterator[Page], sources: Sequence[Source], to: Destination) -> None:
    if to.form is FileFormat.TABLE:
        with to.text() as out:
            _write_table(pages, out)
    else:
        write_results(pages, SCORE_COLUMNS, sources, to)


def _write_table(pages: Iterator[Page], out: TextIO) -> None:
    first = list(islice(pages, 2))
    if len(first) == 1:
        explain_page(first[0], out)
        return
    columns = [*(["id"] if "id" in first[0] else []), "verdict", "reliability", "type", "page", "main_reason"]
    rows = ({**row, "page": row["url"] or row["title"]} for row in map(for_reading, chain(first, pages)))
    write_rows(rows, Format.TABLE, columns, out)
