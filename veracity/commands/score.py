from typing import Annotated

import typer

from veracity.commands.common import FormatOption, current_settings
from veracity.output import Format, write_rows

app = typer.Typer()


@app.command()
def score(
    targets: Annotated[list[str], typer.Argument(metavar="URL|PATH...")],
    allow_private: Annotated[bool | None, typer.Option("--allow-private")] = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Judge pages and store nothing."""
    from veracity.operations.score import score

    pages = score(current_settings(crawl={"allow_private": allow_private}), targets)
    write_rows(pages, form, ("verdict", "reliability", "type", "url"))
