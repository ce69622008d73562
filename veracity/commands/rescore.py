from typing import Annotated

import typer

from veracity.commands.common import FindingsOption, FormatOption, current_corpus, current_settings
from veracity.corpus.errors import VeracityError
from veracity.io.output import Format, write_rows
from veracity.terminal.messages import tell

_COLUMNS = ("url", "old_verdict", "verdict", "old_reliability", "reliability", "old_type", "type")


def rescore(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")] = False,
    model: Annotated[str | None, typer.Option(help="With --dry-run, try this model: an id or a file.")] = None,
    findings: FindingsOption = None,
    outdated: Annotated[
        bool, typer.Option("--outdated", help="Only pages that another model or list of findings judged.")
    ] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Judge stored pages again from the archive, and list those whose verdict or type changes."""
    from veracity.operations.upkeep.rescore import rescore
    from veracity.terminal.progress import progress_bar

    if model and not dry_run:
        raise VeracityError("--model needs --dry-run; to change the model, use `veracity models pin`")
    if findings and not dry_run:
        raise VeracityError("--findings needs --dry-run; to change the findings, use the setting scoring.findings")
    settings, changes, pages = current_settings(scoring={"findings": findings}), [], 0
    with current_corpus(settings) as corpus, progress_bar(resumes=False) as reporter:
        for row in rescore(settings, corpus, reporter, dry_run=dry_run, model=model, outdated=outdated):
            pages += 1
            if (row["verdict"], row["type"]) != (row["old_verdict"], row["old_type"]):
                changes.append(row)
    write_rows(changes, form, _COLUMNS)
    tell(f"{len(changes):,} of {pages:,} pages {'would change' if dry_run else 'changed'} verdict or type.")
