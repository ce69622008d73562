from enum import StrEnum
from inspect import signature
from pathlib import Path
from typing import Annotated, Any

import typer

from veracity.commands.common import FindingsOption, current_corpus, current_settings
from veracity.corpus.errors import VeracityError
from veracity.terminal.messages import tell


def _several(metavar: str, about: str) -> Any:
    return typer.Option(metavar=metavar, help=f"{about} Repeat it for several.")


class What(StrEnum):
    PAGES = "pages"
    CLAIMS = "claims"
    FACTS = "facts"
    SITES = "sites"
    FEATURES = "features"
    URLS = "urls"
    FINDINGS = "findings"


_ONLY_FOR = {
    "text": (What.PAGES,),
    "distinct": (What.PAGES, What.CLAIMS, What.FEATURES),
    "kind": (What.CLAIMS, What.FACTS),
    "min_confidence": (What.FACTS,),
    "min_sources": (What.FACTS,),
    "disputed": (What.FACTS,),
    "as_findings": (What.FACTS,),
    "findings": (What.FINDINGS,),
    "outcome": (What.URLS,),
}


def export(
    context: typer.Context,
    what: Annotated[What, typer.Argument(metavar="|".join(What))],
    form: Annotated[
        str | None,
        typer.Option(
            "--format",
            "-f",
            metavar="FORMAT",
            help="table, csv, jsonl or parquet; warc for pages; arff for features. By default, as --output is named.",
        ),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")] = None,
    min_reliability: Annotated[float | None, typer.Option(metavar="0..1", help="At least this reliable.")] = None,
    max_reliability: Annotated[float | None, typer.Option(metavar="0..1", help="At most this reliable.")] = None,
    verdict: Annotated[list[str] | None, _several("VERDICT", "Such as probably_reliable.")] = None,
    type: Annotated[list[str] | None, _several("TYPE", "Such as leaflet.")] = None,
    language: Annotated[list[str] | None, _several("CODE", "Such as en.")] = None,
    site: Annotated[list[str] | None, _several("SITE", "Such as example.org.")] = None,
    query: Annotated[list[str] | None, _several("QUERY", "Found by a search for this.")] = None,
    job: Annotated[str | None, typer.Option(metavar="ID", help="Met by this search, crawl or ingest.")] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Fetched on or after this date (UTC).")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Fetched on or before this date (UTC).")] = None,
    distinct: Annotated[bool | None, typer.Option("--distinct", help="Leave out near-duplicate pages.")] = None,
    text: Annotated[bool | None, typer.Option(help="Pages' main text. By default, except in a table.")] = None,
    include_opted_out: Annotated[
        bool, typer.Option("--include-opted-out", help="Give the text of pages whose publishers have opted out.")
    ] = False,
    kind: Annotated[list[str] | None, _several("KIND", "Claims or facts of this kind, such as treatment.")] = None,
    min_confidence: Annotated[
        float | None, typer.Option(metavar="0..1", min=0, max=1, help="Facts at least this sure.")
    ] = None,
    min_sources: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=10**9, help="Facts that N sites state.")
    ] = None,
    disputed: Annotated[bool | None, typer.Option("--disputed", help="Facts that sites disagree about.")] = None,
    as_findings: Annotated[
        bool | None, typer.Option("--as-findings", help="Firmly refuted treatments, as a table of findings.")
    ] = None,
    findings: FindingsOption = None,
    outcome: Annotated[list[str] | None, _several("OUTCOME", "URLs that were stored, or not for this reason.")] = None,
) -> None:
    """Write out the corpus, filtered.

    The filters choose pages. The claims, facts, sites and features are those of the chosen pages, and urls tells what
    became of each address. The findings are the list of false beliefs in force, which needs no corpus.
    """
    from veracity.corpus.facts.listing import FactFilter
    from veracity.corpus.pages.exporting import count_withheld
    from veracity.io.destination import Destination, FileFormat
    from veracity.io.filters import outcomes_of, page_filter, values_of
    from veracity.operations import export as operation
    from veracity.terminal.counter import Counter

    for name, suited in _ONLY_FOR.items():
        if context.params[name] not in (None, (), []) and what not in suited:
            raise VeracityError(f"--{name.replace('_', '-')} is only for {', '.join(suited)}")
    to = Destination.of(form, output, operation.formats_of(what))
    where = page_filter(**{name: context.params[name] for name in signature(page_filter).parameters})
    settings = current_settings(scoring={"findings": findings})
    if what is What.FINDINGS:
        if where != page_filter():
            raise VeracityError("findings take no filter of pages")
        in_force = settings.findings()
        operation.export_findings(in_force, to)
        tell(f"The list has {len(in_force.findings):,} findings, and its version is {in_force.version}.")
        return
    if as_findings and kind:
        raise VeracityError("--as-findings takes no --kind: only treatments give findings")
    kinds = [name.lower() for name in values_of(kind)]
    details = operation.Details(
        text=to.form is not FileFormat.TABLE if text is None else text,
        facts=FactFilter(kinds, min_confidence=min_confidence, min_sources=min_sources, disputed=bool(disputed)),
        outcomes=outcomes_of(outcome),
        as_findings=bool(as_findings),
    )
    with current_corpus(settings) as corpus, Counter("Exporting", to) as counter:
        chosen = operation.select_pages(corpus, where, distinct=bool(distinct), opted_out_text=include_opted_out)
        with operation.with_treatments(corpus, chosen, settings.scoring) as reading:
            shows_claims = what is What.CLAIMS or to.form is not FileFormat.TABLE
            operation.export(corpus, what, reading if shows_claims else chosen, details, to, counter.over)
        withheld = count_withheld(corpus.database, chosen) if what in (What.PAGES, What.CLAIMS) else 0
    if not counter.count:
        tell(f"No {what} match in the corpus at {settings.home}.")
    elif to.path:
        tell(f"Wrote {counter.count:,} {'rows' if what is What.FEATURES else what} to {to.path}.")
    if withheld and to.form is not FileFormat.TABLE:
        tell(f"Pages whose text is left out, as their publishers ask: {withheld:,}. --include-opted-out gives it.")
