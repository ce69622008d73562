from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from veracity.commands.common import AllowPrivateOption, DelayOption, FormatOption, current_corpus, current_settings
from veracity.corpus.errors import VeracityError
from veracity.io.output import Format
from veracity.io.page_rows import write_search
from veracity.terminal.messages import tell


def search(
    queries: Annotated[list[str] | None, typer.Argument(metavar="QUERY...", help="Quote each query.")] = None,
    top: Annotated[int | None, typer.Option(metavar="N", min=1, help="Results for each query. [default: 20]")] = None,
    results: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own hits (query, rank, url) instead of a search.")
    ] = None,
    inlinks: Annotated[
        bool | None, typer.Option(help="Look up who links to each hit. By default, not for those of --results.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write an HTML report, with charts and every hit.")
    ] = None,
    delay: DelayOption = None,
    allow_private: AllowPrivateOption = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Search, read the pages found, and rank them by reliability."""
    from veracity.io.destination import whole_file
    from veracity.io.rows.hit_lists import read_hits
    from veracity.operations.gathering import search as operation
    from veracity.terminal.progress import progress_bar

    if not queries and not results:
        raise VeracityError("give a query, or --results FILE")
    settings = current_settings(crawl={"delay": delay, "allow_private": allow_private})
    with whole_file(report) if report else nullcontext() as file, progress_bar() as reporter:
        if results:
            hits = operation.pick_hits(read_hits(results, queries[0] if queries else None), queries or (), top)
            found = operation.judge_hits(settings, hits, reporter, inlinks=bool(inlinks))
        else:
            top = top or operation.DEFAULT_TOP
            found = operation.search(settings, queries or (), reporter, top, inlinks=inlinks is not False)
        if file:
            from veracity.report import render_report

            with current_corpus(settings) as corpus:
                file.write(render_report(corpus, found.id, found.facts).encode(errors="replace"))
    if not found.results:
        tell("The search found nothing.")
    elif all(result["left_out"] for result in found.results):
        first = found.results[0]
        raise VeracityError(f"no hit could be read; {first['url']}: {first['reasons'][0]['text']}")
    write_search(found.results, found.facts, form)
