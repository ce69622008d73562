"""Takes raters' labels, one at a time or from a table."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection

from veracity.corpus.errors import VeracityError
from veracity.corpus.home import Corpus
from veracity.corpus.page_fields import moment
from veracity.corpus.pages import labels
from veracity.corpus.pages.labels import Label
from veracity.corpus.records import PageType, Verdict
from veracity.corpus.urls import stored_url

T = TypeVar("T")

LONGEST_NAME = 200

# Besides Veracity's own names, the codes and names of Martin's thesis.
_VERDICTS = (
    {verdict.value: verdict for verdict in Verdict}
    | dict(zip(("prr", "por", "n", "pou", "pru"), Verdict, strict=True))
    | {"reliable": Verdict.PROBABLY_RELIABLE, "unreliable": Verdict.PROBABLY_UNRELIABLE}
    | {"unable_to_determine": Verdict.UNDETERMINED}
)
_TYPE_CODES = {
    PageType.COMMERCIAL: ("c",),
    PageType.PRACTITIONER: ("pc", "practitioner_commercial"),
    PageType.LINKS: ("l", "link"),
    PageType.LEAFLET: ("p", "patient_leaflet"),
    PageType.ARTICLE: ("ma", "cma"),
    PageType.RESEARCH: ("pma", "mj"),
    PageType.TESTIMONIAL: ("t",),
    PageType.SUPPORT: ("s",),
    PageType.OTHER: ("n", "not_relevant"),
}
_TYPES = {name: kind for kind in PageType for name in (kind.value, *_TYPE_CODES.get(kind, ()))}
_COLUMNS = ("verdict", "type", "rater", "collection", "query")


@dataclass(frozen=True, slots=True)
class Labelled:
    labels: Sequence[Label]
    not_stored: Sequence[str]
    """Addresses that the corpus has no page for. Their labels are kept, and count once the pages arrive."""
    blank_rows: int = 0


def add_labels(corpus: Corpus, given: Sequence[Label], blank_rows: int = 0) -> Labelled:
    """All or none are kept."""
    with corpus.database.write() as connection:
        settled = _merge_repeats(_settle_names(connection, given))
        labels.put_labels(connection, settled)
        stored = labels.stored_addresses(connection, {label.url for label in settled})
    return Labelled(settled, list(dict.fromkeys(label.url for label in settled if label.url not in stored)), blank_rows)


def add_table(corpus: Corpus, path: Path, defaults: Mapping[str, str | None], names: Mapping[str, str]) -> Labelled:
    """`defaults` fills a column's empty cells, and `names` gives the headers of columns that are called otherwise."""
    from veracity.io.rows.tables import read_table

    table = read_table(path, ["url"], _COLUMNS, names)
    if not ({"verdict", "type"} & table.columns.keys() or defaults.get("verdict") or defaults.get("type")):
        raise VeracityError(f"{table.name} has no column 'verdict' or 'type'; name one with --column verdict=HEADER")
    given = []
    for row, line in enumerate(table.lines):
        cells = dict(defaults) | {name: column[row] for name, column in table.columns.items() if column[row]}
        if cells.get("verdict") or cells.get("type"):
            verdict, page_type, rater, collection, query = map(cells.get, _COLUMNS)
            try:
                given.append(read_label(cells.get("url") or "", rater or "", verdict, page_type, collection, query))
            except VeracityError as error:
                raise VeracityError(f"{table.name}, line {line}: {error}") from None
    if not given:
        raise VeracityError(f"{table.name} has no labels")
    return add_labels(corpus, given, len(table) - len(given))


def remove_label(corpus: Corpus, url: str, rater: str) -> None:
    with corpus.database.write() as connection:
        (label,) = _settle_names(connection, [Label(_address(url), _rater(rater))])
        if not labels.remove_label(connection, label.url, label.rater):
            raise VeracityError(f"{label.rater} has no label for {label.url}")


def list_labels(corpus: Corpus) -> list[dict[str, Any]]:
    """Rows that `add_table` reads back."""
    by_page = corpus.database.ask(labels.labels_by_page)
    return [label_row(label) | {"url": url} for url, given in by_page.items() for label in given]


def label_row(label: Label) -> dict[str, Any]:
    return {name: getattr(label, name) for name in ("url", *_COLUMNS)} | {"labelled_at": moment(label.labelled_at)}


def read_label(
    url: str,
    rater: str,
    verdict: str | None = None,
    page_type: str | None = None,
    collection: str | None = None,
    query: str | None = None,
) -> Label:
    """A label from words as people type them."""
    if not verdict and not page_type:
        raise VeracityError("a label needs a verdict, a type or both")
    return Label(
        _address(url),
        _rater(rater),
        _choose("verdict", verdict, _VERDICTS, Verdict),
        _choose("type", page_type, _TYPES, PageType),
        _name(collection or "").casefold() or None,
        _name(query or "") or None,
    )


def _choose(what: str, text: str | None, spellings: Mapping[str, T], choices: Iterable[str]) -> T | None:
    if not text:
        return None
    spelling = re.sub(r"[\s_-]+", "_", text.strip().casefold())
    if spelling not in spellings:
        raise VeracityError(f"{text[:60]!r} is not a {what}; use one of {', '.join(choices)}")
    return spellings[spelling]


def _name(text: str) -> str:
    name = " ".join(text.split())
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise VeracityError(f"{name[:40]!r} is not a name of up to {LONGEST_NAME} printable characters")
    return name


def _rater(text: str) -> str:
    if name := _name(text):
        return name
    raise VeracityError("a label needs its rater's name")


def _address(text: str) -> str:
    """A document that was ingested without a web address has one of another scheme."""
    text = text.strip()
    if text.startswith(("file:", "urn:")) and text.isprintable():
        return text
    return stored_url(text)


def _settle_names(connection: Connection, given: Sequence[Label]) -> list[Label]:
    """Give each label its stored page's address, and the spelling that its rater's name first had."""
    stored = labels.stored_addresses(connection, {url for label in given for url in _spellings(label.url)})
    spellings = {rater.casefold(): rater for rater in labels.raters(connection)}
    return [
        replace(
            label,
            url=next(filter(None, map(stored.get, _spellings(label.url))), label.url.partition("#")[0]),
            rater=spellings.setdefault(label.rater.casefold(), label.rater),
        )
        for label in given
    ]


def _spellings(url: str) -> tuple[str, ...]:
    """A fragment counts only if a row is stored under it."""
    whole = url.partition("#")[0]
    return url, _twin(url), whole, _twin(whole)


def _twin(url: str) -> str:
    """The address under the other web scheme, since people often leave the scheme out."""
    scheme, _, rest = url.partition(":")
    return {"https": f"http:{rest}", "http": f"https:{rest}"}.get(scheme, url)


def _merge_repeats(given: Iterable[Label]) -> list[Label]:
    merged: dict[tuple[str, str], Label] = {}
    for label in given:
        earlier = merged.get((label.url, label.rater), label)
        for old, new in ((earlier.verdict, label.verdict), (earlier.type, label.type)):
            if old and new and old != new:
                raise VeracityError(f"{label.rater} labels {label.url} both {old} and {new}; keep one of the rows")
        stated = {name: getattr(label, name) for name in _COLUMNS if getattr(label, name)}
        merged[label.url, label.rater] = replace(earlier, **stated)
    return list(merged.values())
