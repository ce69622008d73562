from pathlib import Path
from typing import Annotated

import typer

from veracity.commands.common import FormatOption, current_corpus, current_settings
from veracity.io.output import Format, write_rows
from veracity.scoring.models.martin.choices import Algorithm, FeatureSet
from veracity.terminal.messages import tell

RatersOption = Annotated[list[str] | None, typer.Option("--rater", help="Use only this rater's labels.")]
CollectionsOption = Annotated[list[str] | None, typer.Option("--collection", help="Learn only from this collection.")]
OwnSpaceOption = Annotated[bool, typer.Option("--own-space", help="Build the LSA space from this corpus.")]
FurtherOption = Annotated[bool, typer.Option("--further", help="Draw on the further features, beyond Martin's 253.")]


def train(
    algorithm: Annotated[Algorithm, typer.Option(help="The learner.")] = Algorithm.WORDING,
    features: Annotated[FeatureSet | None, typer.Option(help="The feature set. [default: all]")] = None,
    raters: RatersOption = None,
    collections: CollectionsOption = None,
    own_space: OwnSpaceOption = False,
    further: FurtherOption = False,
    activate: Annotated[bool, typer.Option(help="Judge pages with the new model from now on.")] = True,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write the model to this file too.")] = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Make a model from your labels, and test it on sites that it has not seen."""
    from veracity.operations.learning.studies import Material
    from veracity.operations.learning.train import train
    from veracity.terminal.progress import progress_bar

    settings, material = current_settings(), Material(raters or (), collections or (), own_space, further)
    with current_corpus(settings) as corpus, progress_bar(resumes=False) as reporter:
        model = train(settings, corpus, material, reporter, algorithm, features, activate=activate, output=output)
    write_rows([model], form)
    if settings.scoring.model:
        tell("warning: the setting scoring.model overrides the active model")
    elif model["active"]:
        tell("It now judges new pages. `veracity rescore --dry-run` shows what it makes of the stored ones.")
    else:
        tell(f"It is kept, but not active. `veracity models pin {model['id']}` puts it to work.")
