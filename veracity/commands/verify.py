from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from veracity.commands.common import AllowPrivateOption, DelayOption, FindingsOption, FormatOption, current_settings
from veracity.corpus.errors import VeracityError
from veracity.io.output import Format, printable, write_rows
from veracity.terminal.messages import tell

if TYPE_CHECKING:
    from veracity.scoring.verify.results import Verification

app = typer.Typer()

_SUMMARY = ("statement", "answer", "probability", "supporting", "refuting", "undecided", "headline", "did_you_mean")


@app.command()
def verify(
    words: Annotated[list[str] | None, typer.Argument(metavar="STATEMENT", help="A statement or a question.")] = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="One a line, or a table's `statement` column."),
    ] = None,
    search: Annotated[bool, typer.Option("--search", help="Search the web for pages on each statement first.")] = False,
    findings: FindingsOption = None,
    delay: DelayOption = None,
    allow_private: AllowPrivateOption = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Say whether the corpus supports or refutes a statement, with the evidence."""
    from veracity.corpus.home import Corpus
    from veracity.operations import verify as operation

    if bool(words) == bool(source):
        raise VeracityError("give either a statement or --from FILE")
    statements = operation.read_statements(source) if source else [" ".join(words or ())]
    settings = current_settings(crawl={"delay": delay, "allow_private": allow_private}, scoring={"findings": findings})
    in_force = settings.findings()
    if search:
        from veracity.operations.gathering.search import search as gather
        from veracity.terminal.progress import progress_bar

        queries = list(dict.fromkeys(map(operation.search_query, statements)))
        with progress_bar() as reporter:
            gather(settings, queries, reporter, inlinks=False)
    with Corpus.open(settings) as corpus:
        results = (operation.with_finding(operation.verify(corpus, statement), in_force) for statement in statements)
        if form is not Format.TABLE:
            write_rows(map(asdict, results), form)
        elif source:
            write_rows(map(_summary, results), form, (*_SUMMARY, "listed_false_belief"))
        else:
            _explain(next(results))
    tell(operation.NOTICE)


def _summary(result: "Verification") -> dict[str, object]:
    return asdict(result) | {"listed_false_belief": result.finding and result.finding.belief}


def _explain(result: "Verification") -> None:
    chance = "" if result.probability is None else f" (probability that it is true: {result.probability:.2f})"
    why = f": {result.headline.lower()}" if result.answer == "unclear" else ""
    print(f"{result.answer}{why}{chance}\n{printable(result.reason)}")
    if finding := result.finding:
        source = f" (Source: {finding.source})" if finding.source else ""
        print(f"\nFrom the list of findings, not from the corpus:\n  False: {finding.belief}")
        print(f"  {finding.correction}{source}")
    counts = {"supports": result.supporting, "refutes": result.refuting, "neither": result.undecided}
    for side, heading in (("supports", "For"), ("refutes", "Against"), ("neither", "Neither way")):
        quotes = [one for one in result.evidence if one.side == side]
        if quotes:
            print(f"\n{heading} ({counts[side]}):" if counts[side] else "\nRelated:")
        for one in quotes:
            reliability = "undetermined" if one.reliability is None else f"{one.reliability:.2f}"
            quote = f'"{printable(one.quote)}"' if one.quote else "(not quoted: the publisher has opted out)"
            print(f"  {quote}\n    {printable(one.url)} (reliability {reliability})")
