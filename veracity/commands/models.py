from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from veracity.commands.common import FormatOption, current_corpus, current_settings
from veracity.corpus.plurals import counted
from veracity.io.output import Format, write_rows
from veracity.terminal.messages import tell

if TYPE_CHECKING:
    from veracity.corpus.home import Corpus

app = typer.Typer(name="models", help="List, pin and roll back the models that judge pages.", no_args_is_help=True)

_COLUMNS = ("id", "state", "algorithm", "features", "labelled", "side_kappa", "type_kappa", "pages", "created_at")


def _show(form: Format, change: Callable[["Corpus"], None] | None = None) -> None:
    from veracity.operations.learning.model_versions import list_models

    settings = current_settings()
    with current_corpus(settings) as corpus:
        if change:
            change(corpus)
        rows = list_models(corpus)
    write_rows(rows, form, _COLUMNS)
    if settings.scoring.model:
        tell("warning: the setting scoring.model overrides the active model")
    elif others := sum(row["pages"] for row in rows if not row["state"]):
        tell(f"{counted(others, 'page keeps', 'pages keep')} another model's verdict until `veracity rescore`.")


@app.command("list")
def list_(form: FormatOption = Format.TABLE) -> None:
    """Show each model, and how many stored verdicts are its."""
    _show(form)


@app.command()
def pin(
    model: Annotated[str, typer.Argument(help="An id, a model file, or `shipped`.")], form: FormatOption = Format.TABLE
) -> None:
    """Make a model the active one, and keep it so through further training."""
    from veracity.operations.learning.model_versions import pin

    _show(form, lambda corpus: pin(current_settings(), corpus, model))


@app.command()
def unpin(form: FormatOption = Format.TABLE) -> None:
    """Let the next training replace the active model."""
    from veracity.operations.learning.model_versions import unpin

    _show(form, unpin)


@app.command()
def rollback(form: FormatOption = Format.TABLE) -> None:
    """Go back to the model that was active before this one."""
    from veracity.operations.learning.model_versions import roll_back

    _show(form, roll_back)
