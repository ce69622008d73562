"""The corpus, filtered, as a file or on standard output."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from veracity.corpus.facts.listing import FactFilter
from veracity.corpus.home import Corpus
from veracity.corpus.pages import exporting
from veracity.corpus.pages.exporting import Selection
from veracity.corpus.pages.listing import PageFilter
from veracity.corpus.pages.sites import stream_sites
from veracity.corpus.urls import url_id
from veracity.io import columns
from veracity.io.destination import TABULAR, Destination, FileFormat
from veracity.io.output import Format, Row, write_rows
from veracity.io.page_rows import for_reading
from veracity.scoring.findings.own import FindingList
from veracity.scoring.options import ScoringOptions

_FURTHER_FORMATS = {"pages": (FileFormat.WARC,), "features": (FileFormat.ARFF,)}
_IN_TABLE = {
    "pages": ("verdict", "reliability", "type", "url", "title", "main_reason"),
    "claims": ("kind", "object", "attribute", "value", "status", "site"),
    "facts": ("kind", "object", "attribute", "value", "confidence", "sources", "votes", "disputed"),
    "sites": ("site", "pages", "reliability", "trust", "facts", "pagerank", "inlinking_sites", "harmonic_rank"),
    "findings": ("topic", "harm", "belief", "correction"),
    "urls": ("url", "outcome", "detail"),
}


@dataclass(frozen=True, slots=True)
class Details:
    """What only some exports take."""

    text: bool = True
    facts: FactFilter = field(default_factory=FactFilter)
    """Its kinds choose claims too."""
    outcomes: Sequence[str] = ()
    as_findings: bool = False


def formats_of(what: str) -> tuple[FileFormat, ...]:
    return (*TABULAR, *_FURTHER_FORMATS.get(what, ()))


def select_pages(corpus: Corpus, where: PageFilter, *, distinct: bool, opted_out_text: bool) -> Selection:
    return Selection(where, _copies(corpus, where, opted_out_text) if distinct else frozenset(), opted_out_text)


@contextmanager
def with_treatments(corpus: Corpus, chosen: Selection, options: ScoringOptions) -> Iterator[Selection]:
    """The same pages, with their treatment claims read as they are streamed."""
    from veracity.workers.evidence.kept_reader import claim_reader

    with claim_reader(corpus.database, options) as read:
        yield replace(chosen, read=read)


def export(
    corpus: Corpus,
    what: str,
    chosen: Selection,
    details: Details,
    to: Destination,
    watch: Callable[[Iterable[Any]], Iterable[Any]] = iter,
) -> None:
    """`what` is pages, claims, facts, sites, features or urls. Every row passes through `watch`."""
    if to.form is FileFormat.WARC:
        from veracity.corpus.archive.exporting import write_warc

        placed = watch(exporting.stream_archived(corpus.database, chosen))
        pack = to.codec.compress if to.codec else bytes
        with to.binary() as file:
            write_warc(corpus.archive, placed, file, pack=pack, opted_out_text=chosen.opted_out_text)
        return
    found, typed = _rows(corpus, what, chosen, details)
    _write("findings" if details.as_findings else what, watch(found), typed, to)


def export_findings(findings: FindingList, to: Destination) -> None:
    from veracity.operations.findings import finding_row

    _write("findings", map(finding_row, findings.findings), columns.FINDING_COLUMNS, to)


def _write(what: str, rows: Iterable[Row], typed: columns.Columns, to: Destination) -> None:
    if to.form is FileFormat.PARQUET:
        from veracity.io.parquet import write_parquet

        with to.binary() as file:
            write_parquet(rows, typed, file)
        return
    with to.text() as out:
        if to.form is FileFormat.ARFF:
            from veracity.operations.learning.features import write_arff

            write_arff(rows, out)
        elif to.form is FileFormat.TABLE and what in _IN_TABLE:
            shown = (*_IN_TABLE[what], *(["text"] if "text" in typed else []))
            write_rows(map(for_reading, rows) if what == "pages" else rows, Format.TABLE, shown, out)
        else:
            write_rows(rows, Format(to.form), list(typed), out)


def _rows(corpus: Corpus, what: str, chosen: Selection, details: Details) -> tuple[Iterator[Row], columns.Columns]:
    database = corpus.database
    match what:
        case "pages":
            typed = {**columns.PAGE_COLUMNS, **({"text": str} if details.text else {})}
            return exporting.stream_pages(database, chosen, text=details.text), typed
        case "claims":
            return exporting.stream_claims(database, chosen, details.facts.kinds), columns.CLAIM_COLUMNS
        case "facts" if details.as_findings:
            from veracity.operations.findings import firmly_settled, refuted_beliefs

            settled = exporting.stream_facts(database, firmly_settled(details.facts), chosen.where)
            return refuted_beliefs(settled), columns.FINDING_COLUMNS
        case "facts":
            return exporting.stream_facts(database, details.facts, chosen.where), columns.FACT_COLUMNS
        case "sites":
            return stream_sites(database, chosen.where), columns.SITE_COLUMNS
        case "urls":
            return exporting.stream_urls(database, chosen.where, details.outcomes), columns.URL_COLUMNS
        case _:
            return _features(corpus, chosen)


def _features(corpus: Corpus, chosen: Selection) -> tuple[Iterator[Row], columns.Columns]:
    from veracity.operations.learning.features import FEATURE_COLUMNS, feature_rows
    from veracity.scoring.features import FEATURE_NAMES, NOMINAL_FEATURES

    numeric = set(FEATURE_NAMES).difference(NOMINAL_FEATURES)
    rows = (row for row in feature_rows(corpus, chosen.where) if url_id(row["url"]) not in chosen.left_out)
    return rows, {name: float if name in numeric else str for name in FEATURE_COLUMNS}


def _copies(corpus: Corpus, where: PageFilter, opted_out_text: bool) -> set[int]:
    """All but one of each group of near-duplicates. The most reliable of those whose text may be given is kept."""
    from veracity.scoring.duplicates import duplicate_groups

    given: list[tuple[int, bytes]] = []
    withheld: list[tuple[int, bytes]] = []
    too_short: dict[str, int] = {}
    copies = set()
    for page in exporting.stream_fingerprints(corpus.database, where):
        if page.fingerprint:
            (withheld if page.opt_outs and not opted_out_text else given).append((page.id, page.fingerprint))
        elif too_short.setdefault(page.content_hash, page.id) != page.id:
            copies.add(page.id)
    given += withheld
    firsts = duplicate_groups([fingerprint for _, fingerprint in given]).tolist()
    return copies | {given[number][0] for number, first in enumerate(firsts) if first != number}
