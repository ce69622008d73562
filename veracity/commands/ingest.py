from pathlib import Path
from typing import Annotated

import typer

from veracity.commands.common import FormatOption, current_settings
from veracity.corpus.errors import VeracityError
from veracity.corpus.plurals import counted
from veracity.io.output import Format


def ingest(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders; - is standard input.")],
    form: FormatOption = Format.TABLE,
) -> None:
    """Add documents that you already have, with no network.

    Takes WARC, HTML, PDF and text files, and rows (CSV, TSV, JSON, JSONL, Excel or Parquet) with `html` or `text`
    and an optional `url` and `title`.
    """
    from veracity.operations.gathering.ingest import ingest
    from veracity.terminal.progress import progress_bar, show_outcomes

    settings = current_settings()
    with progress_bar() as reporter:
        done = ingest(settings, paths, reporter)
    show_outcomes(done.outcomes, form)
    if done.unread:
        raise VeracityError(f"the input could not be read in {counted(done.unread, 'place')}; the rest of it is stored")
