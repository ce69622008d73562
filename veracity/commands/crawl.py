from pathlib import Path
from typing import Annotated

import typer

from veracity.commands.common import AllowPrivateOption, DelayOption, FormatOption, current_settings
from veracity.io.output import Format


def crawl(
    urls: Annotated[list[str] | None, typer.Argument(metavar="URL...", help="Where to start.")] = None,
    seed_file: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="More URLs: one a line, or a table's `url` column.")
    ] = None,
    depth: Annotated[int | None, typer.Option(metavar="N", help="Links to follow from a seed. [default: 3]")] = None,
    max_pages: Annotated[int | None, typer.Option(metavar="N", help="Stop after this many pages.")] = None,
    pages_per_site: Annotated[int | None, typer.Option(metavar="N", help="A limit for each site.")] = None,
    scope: Annotated[str | None, typer.Option(metavar="site|host|any", help="Where links may lead.")] = None,
    sitemaps: Annotated[bool | None, typer.Option(help="Read the sitemaps of a seed that is a front page.")] = None,
    delay: DelayOption = None,
    allow_private: AllowPrivateOption = None,
    inlinks: Annotated[bool, typer.Option("--inlinks", help="Send the seeds to the inlink providers.")] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Build a corpus by following links.

    With --depth 0, only the given URLs are fetched. Ctrl-C stops cleanly, and the same command resumes.
    """
    from veracity.corpus.urls import typed_url
    from veracity.io.lists import read_seeds
    from veracity.operations.gathering.crawl import crawl
    from veracity.terminal.progress import progress_bar, show_outcomes

    limits = {"depth": depth, "max_pages": max_pages, "pages_per_site": pages_per_site, "scope": scope}
    settings = current_settings(crawl=limits | {"sitemaps": sitemaps, "delay": delay, "allow_private": allow_private})
    seeds = [*map(typed_url, urls or ()), *(read_seeds(seed_file) if seed_file else ())]
    with progress_bar() as reporter:
        outcomes = crawl(settings, seeds, reporter, inlinks=inlinks)
    show_outcomes(outcomes, form)
