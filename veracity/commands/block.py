import typer

from veracity.commands.common import FormatOption, TargetsArgument, current_corpus
from veracity.corpus.errors import VeracityError
from veracity.io.output import Format, write_rows
from veracity.terminal.messages import tell

app = typer.Typer(name="block", help="Sites and pages that are never fetched or stored.")


@app.command()
def add(targets: TargetsArgument) -> None:
    """Block sites or pages. What is stored already stays until it is deleted."""
    from veracity.corpus.ledgers.blocks import add_blocks
    from veracity.operations.upkeep.delete import targets_of

    named = [target for name in targets for target in targets_of(name)]
    with current_corpus() as corpus, corpus.database.write() as connection:
        add_blocks(connection, named)
    tell(f"Blocked {', '.join(named)}. `veracity delete` removes what is stored already.")


@app.command("list")
def list_(form: FormatOption = Format.TABLE) -> None:
    """List the blocks."""
    from veracity.corpus.ledgers.blocks import list_blocks

    with current_corpus() as corpus, corpus.database.read() as connection:
        write_rows(list_blocks(connection), form, ("target", "blocked_at"))


@app.command()
def remove(targets: TargetsArgument) -> None:
    """Lift blocks."""
    from veracity.corpus.ledgers.blocks import remove_blocks
    from veracity.operations.upkeep.delete import targets_of

    with current_corpus() as corpus, corpus.database.write() as connection:
        for name in dict.fromkeys(targets):
            if not remove_blocks(connection, targets_of(name)):
                raise VeracityError(f"{name} is not in `veracity block list`, so nothing was changed")
