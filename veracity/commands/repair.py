from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from veracity.commands.common import FormatOption, current_corpus, current_settings, existing_corpus
from veracity.corpus.errors import VeracityError
from veracity.corpus.plurals import counted
from veracity.io.output import Format, write_rows
from veracity.terminal.messages import tell

app = typer.Typer()


@app.command()
def failed(form: FormatOption = Format.TABLE) -> None:
    """List the work that failed and that `retry` could mend."""
    from veracity.operations.upkeep.repair import failed_work

    with current_corpus() as corpus:
        write_rows(failed_work(corpus), form)


@app.command()
def retry(form: FormatOption = Format.TABLE) -> None:
    """Try the failed work again."""
    from veracity.operations.upkeep.repair import retry
    from veracity.terminal.progress import progress_bar

    settings = current_settings()
    with progress_bar() as reporter:
        segments, outcomes = retry(settings, reporter)
    tell(f"Tried {counted(segments, 'segment')} and {counted(sum(outcome.urls for outcome in outcomes), 'URL')}.")
    write_rows(map(asdict, outcomes), form)


@app.command()
def check(form: FormatOption = Format.TABLE) -> None:
    """Verify the archive against the database."""
    from veracity.corpus.upkeep.audit import check
    from veracity.terminal.progress import progress_bar

    with existing_corpus() as corpus, progress_bar(resumes=False) as reporter:
        reporter.stage("Checking")
        findings = list(check(corpus, reporter.progress))
    write_rows(map(asdict, findings), form)
    if problems := sum(not finding.harmless for finding in findings):
        raise VeracityError(f"the archive and the database disagree in {counted(problems, 'place')}")
    tell("The archive and the database agree.")


@app.command()
def rebuild() -> None:
    """Restore the database's pages and facts from the archive.

    If the database itself is damaged, move it away first.
    """
    from veracity.operations.upkeep.repair import rebuild
    from veracity.terminal.progress import progress_bar

    settings = current_settings()
    with progress_bar() as reporter:
        failures = rebuild(settings, reporter)
    if failures:
        raise VeracityError(f"{counted(len(failures), 'segment')} could not be read whole; see `veracity failed`")
    tell("The pages and facts are rebuilt.")


@app.command()
def backup(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new folder, or an earlier backup.")],
) -> None:
    """Copy the corpus, even while it is in use. The copy is a home: restore it by using it."""
    from veracity.corpus.upkeep.backup import back_up

    with existing_corpus() as corpus:
        done = back_up(corpus, folder)
    for finding in done.findings:
        tell(f"warning: {finding.problem} {finding.where}: {finding.detail}".removesuffix(": "))
    tell(f"Copied the database and {counted(done.segments, 'new segment')} to {folder}.")
    if problems := sum(not finding.harmless for finding in done.findings):
        raise VeracityError(f"the home is damaged in {counted(problems, 'place')}; the backup keeps its sound copies")
