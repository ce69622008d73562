from typing import Annotated

import typer

from veracity.commands.common import FormatOption, current_settings
from veracity.io.output import Format, write_rows
from veracity.terminal.messages import tell

app = typer.Typer()


@app.command()
def delete(
    targets: Annotated[list[str], typer.Argument(metavar="SITE|URL...", help="A domain, or one page's address.")],
    block: Annotated[bool, typer.Option("--block", help="Never fetch or store it again.")] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Remove sites or pages for good, from the archive too."""
    from veracity.corpus.home import Corpus
    from veracity.operations.upkeep.delete import delete

    with Corpus.open(current_settings()) as corpus:
        deleted = delete(corpus, targets, block=block)
    for name in deleted.damaged_segments:
        tell(f"warning: segment {name} is damaged, so its end could not be checked")
    write_rows([{"pages_deleted": deleted.pages, "archive_records_deleted": deleted.records}], form)
