from pathlib import Path
from typing import Annotated

import typer

from veracity.commands.common import AllowPrivateOption, DelayOption, FormatOption, current_corpus, current_settings
from veracity.corpus.errors import VeracityError
from veracity.io.output import Format, write_rows
from veracity.terminal.messages import tell

app = typer.Typer(name="watch", help="Repeat searches and crawls while the daemon runs.", rich_markup_mode=None)

Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="As `watch list` shows them.")]

_COLUMNS = ("id", "kind", "targets", "every", "state", "runs", "last_run", "next_run", "last_job", "problem")


@app.command()
def add(
    targets: Annotated[
        list[str] | None, typer.Argument(metavar="QUERY...|URL...", help="A URL starts with http:// or https://.")
    ] = None,
    every: Annotated[str, typer.Option(metavar="INTERVAL", help="Such as 30m, 12h, 1d or 2w.")] = "1d",
    seed_file: Annotated[Path | None, typer.Option("--from", metavar="FILE", help="More URLs to crawl.")] = None,
    top: Annotated[int | None, typer.Option(metavar="N", min=1, max=1000, help="Results for each query.")] = None,
    depth: Annotated[int | None, typer.Option(metavar="N", help="Links to follow from a URL.")] = None,
    max_pages: Annotated[int | None, typer.Option(metavar="N", help="Stop each crawl after this many pages.")] = None,
    delay: DelayOption = None,
    allow_private: AllowPrivateOption = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Watch queries, or crawl from URLs again and again.

    Adding the same ones again changes the watch's interval and limits.
    """
    from veracity.corpus.urls import WEB_SCHEMES
    from veracity.io.lists import read_seeds
    from veracity.operations.gathering import watch as operation
    from veracity.operations.gathering.search import DEFAULT_TOP

    given = [*(targets or ()), *(read_seeds(seed_file) if seed_file else ())]
    are_urls = {target.strip().lower().startswith(WEB_SCHEMES) for target in given}
    if len(are_urls) != 1:
        raise VeracityError("give either queries, or URLs that start with http:// or https://")
    is_crawl, seconds = are_urls.pop(), operation.read_interval(every)
    if top is not None if is_crawl else depth is not None or max_pages is not None:
        raise VeracityError("--top is for queries; --depth and --max-pages are for URLs, which start with https://")
    flags = {"depth": depth, "max_pages": max_pages, "delay": delay, "allow_private": allow_private}
    options = current_settings(crawl=flags).crawl
    with current_corpus() as corpus:
        if is_crawl:
            added = operation.watch_crawl(corpus, given, seconds, options)
        else:
            added = operation.watch_search(corpus, given, top or DEFAULT_TOP, seconds, options)
    write_rows([added], form, _COLUMNS)
    tell("It runs while `veracity serve` does.")


@app.command("list")
def list_watches(form: FormatOption = Format.TABLE) -> None:
    """Show the watches, the next to run first."""
    from veracity.operations.gathering.watch import list_watches

    with current_corpus() as corpus:
        write_rows(list_watches(corpus), form, _COLUMNS)


@app.command()
def pause(ids: Ids) -> None:
    """Pause watches, and any run that is under way."""
    from veracity.operations.gathering.watch import set_paused

    with current_corpus() as corpus:
        set_paused(corpus, ids, True)


@app.command()
def resume(ids: Ids) -> None:
    """Let paused watches go on."""
    from veracity.operations.gathering.watch import set_paused

    with current_corpus() as corpus:
        set_paused(corpus, ids, False)


@app.command()
def remove(ids: Ids) -> None:
    """Remove watches. Their pages stay in the corpus."""
    from veracity.operations.gathering.watch import remove

    with current_corpus() as corpus:
        remove(corpus, ids)
