from typing import Annotated

import typer

from veracity.commands.common import FormatOption, TargetsArgument, current_corpus
from veracity.io.output import Format, write_rows
from veracity.terminal.messages import tell


def delete(
    targets: TargetsArgument,
    block: Annotated[bool, typer.Option("--block", help="Never fetch or store it again.")] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Remove sites or pages for good, from the archive too."""
    from veracity.operations.upkeep.delete import delete

    with current_corpus() as corpus:
        deleted = delete(corpus, targets, block=block)
    for name in deleted.damaged_segments:
        tell(f"warning: segment {name} is damaged, so its end could not be checked")
    write_rows([{"pages_deleted": deleted.pages, "archive_records_deleted": deleted.records}], form)
