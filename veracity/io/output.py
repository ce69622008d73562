"""Rows as a table, CSV or JSON Lines. Text from the web stays text in a terminal and in a spreadsheet."""

import csv
import json
import re
import sys
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from itertools import chain, islice
from typing import Any, TextIO

import orjson

Row = Mapping[str, Any]

_JSON_OPTIONS = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_UTC_Z | orjson.OPT_NON_STR_KEYS
_TABLE_BATCH = 500
_UNBOUNDED_WIDTH = 10_000
_FORMULA_START = re.compile(r"[\t\r]|\s*[=+\-@]")
_QUANTITY = re.compile(r"[+-]?(\d[\d,]*\.?\d*|\.\d+)([eE][+-]?\d+)?( ?[^\W\d_]+| ?°[CF]?| ?%)?|[+-]+")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSONL = "jsonl"


def printable(text: str) -> str:
    """The text on one line, without the control characters that could steer a terminal."""
    return _CONTROL.sub(" ", text)


def to_json(value: Any) -> str:
    try:
        return orjson.dumps(value, option=_JSON_OPTIONS, default=_as_text).decode()
    except orjson.JSONEncodeError:  # such as an id of more than 64 bits
        return json.dumps(value, default=_as_text)


def _as_text(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    return b64encode(value).decode() if isinstance(value, bytes) else str(value)


def write_rows(rows: Iterable[Row], form: Format, columns: Sequence[str] = (), out: TextIO | None = None) -> None:
    """Stream rows out. `columns` (by default the first row's) picks the fields of a table or CSV; JSON has them all."""
    out = out or sys.stdout
    if form is Format.JSONL:
        out.writelines(to_json(row) + "\n" for row in rows)
        return
    rows = iter(rows)
    first = list(islice(rows, 1))
    columns = columns or [name for row in first for name in row]
    if columns:
        (_write_csv if form is Format.CSV else _write_table)(chain(first, rows), columns, out)


def _write_csv(rows: Iterable[Row], columns: Sequence[str], out: TextIO) -> None:
    writer = csv.writer(out)
    writer.writerow(map(_spreadsheet_cell, columns))
    writer.writerows([_spreadsheet_cell(row.get(name)) for name in columns] for row in rows)


def _spreadsheet_cell(value: Any) -> Any:
    if isinstance(value, bytes | datetime):
        value = _as_text(value)
    if isinstance(value, str):
        return f"'{value}" if _FORMULA_START.match(value) and not _QUANTITY.fullmatch(value) else value
    return to_json(value) if isinstance(value, list | tuple | dict) else value


def _write_table(rows: Iterable[Row], columns: Sequence[str], out: TextIO) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    console = Console(file=out, width=None if out.isatty() else _UNBOUNDED_WIDTH)
    rows = iter(rows)
    while batch := list(islice(rows, _TABLE_BATCH)):
        headers = (Column(Text(printable(name).replace("_", " ")), overflow="fold") for name in columns)
        table = Table(*headers, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for row in batch:
            table.add_row(*(Text(printable(_table_cell(row.get(name)))) for name in columns))
        console.print(table)


def _table_cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, list | tuple):
        return ", ".join(map(_table_cell, value))
    return "" if value is None else str(value)
