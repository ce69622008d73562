from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from veracity.commands.common import FormatOption, current_settings
from veracity.corpus.errors import VeracityError
from veracity.io.output import Format, write_rows
from veracity.io.pictures import check_picture
from veracity.terminal.messages import tell

if TYPE_CHECKING:
    from veracity.operations.truth import Findings


_FACT_COLUMNS = ("object", "attribute", "value", "confidence", "sources")
_LISTED = 5


def _column(what: str) -> Any:
    return typer.Option(metavar="COLUMN", help=f"The column that holds {what}.")


def truth(
    file: Annotated[
        str | None,
        typer.Argument(help="CSV, TSV, JSON, JSONL, Excel or Parquet, plain or gzipped; - for standard input."),
    ] = None,
    method: Annotated[str, typer.Option(metavar="auto|truthfinder|voting", help="How to decide.")] = "auto",
    sources: Annotated[bool, typer.Option("--sources", help="List sources with their trust and copiers.")] = False,
    explain: Annotated[
        str | None, typer.Option(metavar="OBJECT", help="Show its rival values and why one won.")
    ] = None,
    gold: Annotated[Path | None, typer.Option(help="Score the run against this table of right answers.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Also draw convergence and trust to a PNG, SVG or PDF.")] = None,
    prior: Annotated[Path | None, typer.Option(help="A table of source and trust (0 to 1) to start from.")] = None,
    known: Annotated[Path | None, typer.Option(help="A table of answers that are certain, to learn from.")] = None,
    kind: Annotated[
        list[str] | None,
        typer.Option(metavar="ATTRIBUTE=KIND", help="people, number, time, identifier, category or text."),
    ] = None,
    source: Annotated[str | None, _column("who makes the claim")] = None,
    object_: Annotated[
        str | None, typer.Option("--object", metavar="COLUMN", help="The column that holds the object.")
    ] = None,
    attribute: Annotated[str | None, _column("the attribute, or '' if there is none")] = None,
    value: Annotated[str | None, _column("the value claimed")] = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Settle what sources disagree about, in a table of source, object, attribute and value, or in the corpus."""
    from veracity.operations.truth import as_row, find_truth

    if sum((sources, explain is not None, gold is not None)) > 1:
        raise VeracityError("choose one of --sources, --explain and --gold")
    if plot:
        check_picture(plot)
    flags = {"source": source, "object": object_, "attribute": attribute, "value": value}
    columns = {column: name for column, name in flags.items() if name is not None}
    if file is not None:
        kinds = {name: chosen for name, _, chosen in (setting.rpartition("=") for setting in kind or ())}
        findings = find_truth(file, method, columns=columns, prior=prior, known=known, kinds=kinds)
    elif columns or prior or known or kind:
        raise VeracityError("--prior, --known, --kind and the column flags need a FILE")
    else:
        findings = _corpus_findings(method)
    if plot:
        findings.plot(plot)
    if sources:
        _write(findings.sources, form)
    elif explain is not None:
        _write(findings.explain(explain), form, ("attribute", "value", "confidence", "sources", "why"))
    elif gold:
        _write(findings.score(gold), form)
    else:
        _write(map(as_row, findings.truth.each_fact()), form, _FACT_COLUMNS, _FACT_COLUMNS)
    tell(_summary(findings))


def _corpus_findings(method: str) -> "Findings":
    from veracity.operations.facts import corpus_truth
    from veracity.operations.truth import Findings

    return Findings(corpus_truth(current_settings(), method))


def _write(
    rows: Iterable[dict[str, Any]], form: Format, shown: tuple[str, ...] = (), saved: tuple[str, ...] = ()
) -> None:
    """`shown` are the columns of a table, which also cuts long lists short; `saved` are those of a CSV."""
    if form is Format.TABLE:
        write_rows(({name: _abridged(cell) for name, cell in row.items()} for row in rows), form, shown)
    else:
        write_rows(rows, form, saved)


def _abridged(cell: Any) -> Any:
    if isinstance(cell, list) and len(cell) > _LISTED + 1:
        return [*cell[:_LISTED], f"and {len(cell) - _LISTED} more"]
    return cell


def _summary(findings: "Findings") -> str:
    graph = findings.truth.graph
    summary = f"Facts: {graph.items:,}. Sources: {len(graph.sources):,}. Claims: {len(graph.claim_fact):,}"
    if empty := int((graph.claim_fact < 0).sum()):
        summary += f", of which {empty:,} blank or a placeholder"
    kinds = [f"{name or 'value'} as {kind}" for name, kind in findings.truth.kinds.items()]
    return f"{summary}. Read {', '.join(_abridged(kinds))}." if kinds else f"{summary}."
