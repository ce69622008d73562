from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from veracity.commands.common import AllowPrivateOption, DelayOption, FindingsOption, current_settings
from veracity.terminal.messages import tell


def score(
    targets: Annotated[
        list[str], typer.Argument(metavar="URL|PATH...", help="Addresses, files or folders; - is standard input.")
    ],
    form: Annotated[
        str | None,
        typer.Option("--format", "-f", metavar="table|csv|jsonl|parquet", help="By default, as --output is named."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")] = None,
    content: Annotated[
        bool | None, typer.Option(help="Keep rows' `html` and `text` in the results. By default, in JSONL and Parquet.")
    ] = None,
    findings: FindingsOption = None,
    workers: Annotated[int | None, typer.Option(metavar="N", help="Processes. [default: one a core]")] = None,
    delay: DelayOption = None,
    allow_private: AllowPrivateOption = None,
) -> None:
    """Judge pages and store nothing.

    Takes web addresses; HTML, PDF, text and WARC files; and rows (CSV, TSV, JSON, JSONL, Excel or Parquet) with `html`
    or `text`, and an optional `url` and `title`. Gives one result for each input, in input order, with the input's own
    columns. One page is explained in full.
    """
    from veracity.io.destination import Destination, FileFormat
    from veracity.operations.score import read_targets, score_stream, some_readable, sources_of
    from veracity.terminal.counter import Counter
    from veracity.terminal.score_output import write_scores
    from veracity.workers.assessing.pool import Pool

    to = Destination.of(form, output)
    settings = current_settings(
        crawl={"delay": delay, "allow_private": allow_private},
        workers={"count": workers},
        scoring={"findings": findings},
    )
    sources = sources_of(targets, lambda message: tell(f"warning: {message}"))
    content = to.form in (FileFormat.JSONL, FileFormat.PARQUET) if content is None else content
    failures = 0

    def noting_failures(pages: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        nonlocal failures
        for page in pages:
            failures += "error" in page
            yield page

    with Pool(may_fork=True) as pool, Counter("Scoring", to) as counter:
        if any(isinstance(source, str) for source in sources):
            pool.start()  # before the fetcher's thread
        pages = counter.over(score_stream(pool, settings, read_targets(settings, sources), content=content))
        write_scores(noting_failures(some_readable(pages)), sources, to)
    if failures:
        tell(f"warning: {failures:,} of {counter.count:,} inputs could not be read; each result says why")
