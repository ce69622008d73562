"""Findings as the rows of a table."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from unicodedata import normalize

from veracity.corpus.errors import VeracityError
from veracity.io.output import printable
from veracity.io.rows.records import Request
from veracity.io.rows.tables import read_table
from veracity.scoring.findings.findings import MOST_GROUPS, Harm
from veracity.scoring.findings.own import Change, key_of

LONGEST = {"belief": 300, "correction": 1_000, "id": 300, "topic": 100, "harm": 100, "source": 1_000, "terms": 2_000}
"""The characters that each cell may have."""

_MOST_READ = 4_000
"""Characters, more than any cell may have. Normalising a long run of accents takes quadratic time."""
_NEEDED = ("belief", "correction")
_ENABLED = {
    **dict.fromkeys(("", "yes", "y", "true", "on", "1"), True),
    **dict.fromkeys(("no", "n", "false", "off", "0"), False),
}


def read_changes(path: Path) -> Iterator[Change]:
    table = read_table(path, (), (*LONGEST, "enabled"))
    if "enabled" not in table.columns:
        Request(table.name, _NEEDED).positions(table.header)
    first_rows: dict[tuple[str, str], int] = {}
    for row, line in enumerate(table.lines):
        place = f"{table.name}, row {line}"
        change = _change(place, {name: _text(cells[row]) for name, cells in table.columns.items()})
        for name, value in (("id", change.id), ("belief", key_of(change.belief))):
            if value and change.enabled and (first := first_rows.setdefault((name, value), line)) != line:
                raise VeracityError(f"{place}: row {first} has the same {name}")
        yield change


def clipped(text: str) -> str:
    return " ".join(text.split(maxsplit=_MOST_READ))[:_MOST_READ]


def one_line(text: str) -> str:
    return " ".join(printable(normalize("NFC", clipped(text))).split())


def _text(cell: str) -> str:
    """Without the apostrophe by which an export keeps a spreadsheet from taking the cell for a formula."""
    return one_line(re.sub(r"^'(?=[=+\-@])", "", cell))


def _change(place: str, cells: Mapping[str, str]) -> Change:
    given = {name: cells.get(name, "") for name in LONGEST}
    harm, enabled = given.pop("harm").lower(), _ENABLED.get(cells.get("enabled", "").lower())
    if enabled is None:
        raise VeracityError(f"{place}: enabled is {cells['enabled'][:40]!r}; write yes or no")
    if problem := _problem(given, harm, enabled=enabled):
        raise VeracityError(f"{place}: {problem}")
    # No passage can meet a group without words.
    given["terms"] = ";".join(filter(key_of, given["terms"].split(";")))
    return Change(place=place, harm=Harm(harm) if harm else None, enabled=enabled, **given)


def _problem(cells: Mapping[str, str], harm: str, *, enabled: bool) -> str | None:
    for name, cell in cells.items():
        if len(cell) > LONGEST[name]:
            return f"the {name} is over the limit of {LONGEST[name]:,} characters"
        if enabled and name in _NEEDED and not key_of(cell):
            return f"there is no {name}"
    if not (cells["id"] or cells["belief"] or cells["topic"]):
        return "give the id, belief or topic to switch off"
    if harm and harm not in tuple(Harm):
        return f"harm is {harm[:40]!r}; choose from {', '.join(Harm)}"
    if cells["terms"].count(";") >= MOST_GROUPS:
        return f"terms may have at most {MOST_GROUPS} groups"
    return None
