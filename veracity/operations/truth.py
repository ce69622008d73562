"""Reconcile a table of claims, from a file or from memory."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from veracity.corpus.errors import VeracityError
from veracity.io.rows.tables import Table, read_table, table_from
from veracity.scoring.truth import (
    ClaimColumns,
    Fact,
    Implication,
    Source,
    Truth,
    is_claim,
    read_quantity,
    reconcile,
    same_value,
)
from veracity.scoring.truth.answers import Answers
from veracity.scoring.truth.explaining import Explanation, explain
from veracity.scoring.truth.grading import Grade, grade
from veracity.scoring.values.kinds import composed

CLAIM_COLUMNS = ("source", "object", "attribute", "value")

Rows = Any
"""A path ("-" is standard input), a pandas, Polars or Arrow frame, or an iterable of mappings or tuples."""


@dataclass(frozen=True)
class Findings:
    """The outcome of `find_truth`. Its tables are frames if the claims came as one, and else lists of dicts."""

    truth: Truth
    frame_type: type | None = None
    columns: Mapping[str, str] | None = None

    @cached_property
    def facts(self) -> Any:
        """One row for each object and attribute: `object`, `attribute`, `value`, `confidence`, `sources`."""
        return self._table(Fact, self.truth.each_fact())

    @cached_property
    def sources(self) -> Any:
        """The most trusted first: `source`, `trust`, `claims`, `evidence`, `agreement`, `copies`, `copiers`."""
        return self._table(Source, self.truth.sources)

    def explain(self, name: str) -> Any:
        """Each value stated for an object, who states it, and why it won or lost."""
        if not (rows := explain(self.truth, composed(name).strip())):
            raise VeracityError(f"no source claims anything about {name!r}")
        return self._table(Explanation, rows)

    def score(self, gold: Rows | Answers) -> Any:
        """Accuracy and calibration against right answers: a table of `object`, `attribute`, `value`.

        An item whose answers contradict each other is left out.
        """
        if not (grades := grade(self.truth, _answers(gold, self.columns, certain=False))):
            raise VeracityError("no right answer is for an object and attribute that has claims")
        return self._table(Grade, grades)

    def plot(self, path: str | Path) -> None:
        """Draw how trust converged, and where it ended, to a PNG, SVG or PDF file."""
        from veracity.operations.truth_plot import plot

        plot(self.truth, Path(path))

    def _table(self, kind: Any, records: Iterable[Any]) -> Any:
        names = [field.name for field in fields(kind)]
        rows = [as_row(record) for record in records]
        if self.frame_type is None:
            return rows
        return getattr(self.frame_type, "from_pydict", self.frame_type)({n: [row[n] for row in rows] for n in names})


def as_row(record: Any) -> dict[str, Any]:
    cells = ((name, getattr(record, name)) for name in record.__slots__)
    return {name: list(cell) if type(cell) is tuple else cell for name, cell in cells}


def find_truth(
    claims: Rows,
    method: str = "auto",
    *,
    columns: Mapping[str, str] | None = None,
    prior: Rows | Mapping[str, float] | None = None,
    known: Rows | Answers | None = None,
    kinds: Mapping[str, str] | None = None,
    implication: Implication | None = None,
) -> Findings:
    """Decide what is true among claims of `source`, `object`, `attribute` and `value`, and whom to trust.

    method: "auto", "truthfinder" or "voting".
    columns: the table's own names for those four, as in `{"source": "shop"}`. `{"attribute": ""}` says there is none.
    prior: trust from 0 to 1 in some sources, as a mapping or a table of `source` and `trust`.
    known: answers that are certain, as `{(object, attribute): value}` or a table.
    kinds: the kind of value of some attributes, as in `{"writer": "people"}`. The others are recognised.
    implication: for "truthfinder", how far one value speaks for another, from -1 to 1.
    """
    if unknown := set(columns or ()).difference(CLAIM_COLUMNS):
        raise VeracityError(f"{min(unknown)!r} is not one of the columns {', '.join(CLAIM_COLUMNS)}")
    kinds = kinds and {composed(attribute): kind for attribute, kind in kinds.items()}
    trusted = None if prior is None else _priors(prior)
    answers = None if known is None else _answers(known, columns, certain=True)
    table = _read(claims, CLAIM_COLUMNS, columns or {})
    _require_names(table, ("source", "object"))
    truth = reconcile(
        ClaimColumns(*(table.arrays.get(column) for column in CLAIM_COLUMNS)),
        method,
        prior=trusted,
        known=answers,
        kinds=kinds,
        implication=implication,
    )
    if unknown := set(kinds or ()).difference(truth.graph.attributes):
        raise VeracityError(f"{table.name} has no attribute {min(unknown)!r} to set the kind of")
    if trusted and trusted.keys().isdisjoint(truth.graph.sources):
        raise VeracityError(f"no source with a prior trust is in {table.name}")
    if answers and not truth.given.right.any():
        raise VeracityError(f"no known answer is for an object and attribute in {table.name}")
    return Findings(truth, type(claims) if hasattr(claims, "columns") else None, columns)


def _read(rows: Rows, wanted: Sequence[str], names: Mapping[str, str]) -> Table:
    table = _read_as_written(rows, wanted, names)
    return replace(table, arrays={column: _composed(cells) for column, cells in table.arrays.items()})


def _composed(cells: Any) -> Any:
    """So that a name is one name, whichever way its accents are encoded."""
    import pyarrow as pa
    import pyarrow.compute as pc

    unusual = pc.unique(cells.filter(pc.invert(pc.string_is_ascii(cells)))).to_pylist()
    if not (changed := [text for text in unusual if composed(text) != text]):
        return cells
    return pc.coalesce(pc.take(pa.array(map(composed, changed)), pc.index_in(cells, pa.array(changed))), cells)


def _read_as_written(rows: Rows, wanted: Sequence[str], names: Mapping[str, str]) -> Table:
    read = partial(read_table if isinstance(rows, str | Path) else table_from, rows)
    required = [column for column in wanted if column != "attribute"]
    if "attribute" not in wanted or names.get("attribute") == "":
        return read(required, names=names)
    if not isinstance(rows, str | Path) and not hasattr(rows, "columns"):
        read = partial(table_from, (_named(row, number, wanted) for number, row in enumerate(rows, 1)))
    table = read(required, ["attribute"], names)
    if "attribute" not in table.arrays and len([title for title in table.header if title]) > len(required):
        raise VeracityError(
            f"{table.name} has no column 'attribute'; its columns are: {', '.join(table.header)[:200]}. "
            "Name it with --attribute, or say --attribute '' if all rows are about one attribute"
        )
    return table


def _named(row: Any, number: int, wanted: Sequence[str]) -> Mapping[str, Any]:
    if isinstance(row, Mapping):
        return row
    if isinstance(row, str) or len(row) != len(wanted):
        raise VeracityError(f"row {number} is not a tuple of {', '.join(wanted)}")
    return dict(zip(wanted, row, strict=True))


def _require_names(table: Table, columns: Sequence[str]) -> None:
    import pyarrow.compute as pc

    for column in columns:
        blank = pc.invert(pc.cast(pc.binary_length(table.arrays[column]), "bool"))
        if pc.any(blank).as_py():
            lines, values = (array.filter(blank).to_pylist() for array in (table.line_array, table.arrays["value"]))
            if bad := [line for line, value in zip(lines, values, strict=True) if is_claim(value)]:
                more = f" (and on {len(bad) - 1} more)" if len(bad) > 1 else ""
                raise VeracityError(f"{table.name}, line {bad[0]}: the {column} is blank{more}")


def _answers(rows: Rows | Answers, names: Mapping[str, str] | None, certain: bool) -> Answers:
    if isinstance(rows, Mapping):
        rows, names = [(*item, value) for item, value in rows.items()], None
    table = _read_answer_table(rows, {k: v for k, v in (names or {}).items() if k != "source"})
    _require_names(table, ("object",))
    cells = table.columns
    answers: dict[tuple[str, str], str] = {}
    disputed = set()
    attributes = cells.get("attribute") or [""] * len(table)
    for line, name, attribute, value in zip(table.lines, cells["object"], attributes, cells["value"], strict=True):
        if (
            is_claim(value)
            and (first := answers.setdefault((name, attribute), value)) != value
            and not same_value(first, value)
        ):
            if certain:
                raise VeracityError(f"{table.name}, line {line}: a second, different answer for {name} {attribute}")
            disputed.add((name, attribute))
    return {item: value for item, value in answers.items() if item not in disputed}


def _read_answer_table(rows: Rows, names: Mapping[str, str]) -> Table:
    """Answers may have the claims' own column names, or the standard ones."""
    try:
        return _read(rows, CLAIM_COLUMNS[1:], names)
    except VeracityError:
        if not names:
            raise
        return _read(rows, CLAIM_COLUMNS[1:], {column: "" for column, name in names.items() if not name})


def _priors(rows: Rows | Mapping[str, float]) -> dict[str, float]:
    table = _read(rows.items() if isinstance(rows, Mapping) else rows, ("source", "trust"), {})
    priors = {}
    for line, source, text in zip(table.lines, table.columns["source"], table.columns["trust"], strict=True):
        if not text:
            continue
        quantity = read_quantity(text)
        scale = {"": 1, "%": 100}.get(quantity.unit) if quantity else None
        if not quantity or not scale or not 0 <= quantity.amount <= scale:
            raise VeracityError(f"{table.name}, line {line}: trust must be a number from 0 to 1, not {text!r}")
        priors[source] = quantity.amount / scale
    return priors
