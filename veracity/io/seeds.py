"""Reads a list of URLs: one a line, or a table with a `url` column."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from veracity.corpus.errors import VeracityError
from veracity.corpus.urls import typed_url
from veracity.io.tables import read_table

_PLAIN_SUFFIXES = ("", ".txt", ".list", ".urls", ".csv", ".tsv")
_QUOTED = re.compile(r'"[^"]*"')
_HEADER_WORDS = re.compile(r"[\w./-]+")


def read_seeds(path: Path) -> list[str]:
    from_input = path == Path("-")
    lines: list[tuple[int, str]] = []
    if from_input or path.suffix.lower() in _PLAIN_SUFFIXES:
        try:
            text = (sys.stdin.buffer.read() if from_input else path.read_bytes()).decode("utf-8-sig")
        except UnicodeDecodeError:
            raise VeracityError(f"{path} is not UTF-8 text; save it as UTF-8") from None
        cells = ((number, line.strip().rstrip(",;")) for number, line in enumerate(text.splitlines(), 1))
        lines = [(number, cell) for number, cell in cells if cell and not cell.startswith("#")]
    has_header = any("url" in _HEADER_WORDS.findall(line.lower()) and "://" not in line for _, line in lines[:10])
    if not from_input and (has_header or path.suffix.lower() not in _PLAIN_SUFFIXES):
        table = read_table(path, ["url"])
        lines = [(number, cell) for number, cell in zip(table.lines, table.columns["url"], strict=True) if cell.strip()]
        return [_url(path, number, cell) for number, cell in lines]
    if lines and _has_columns(path, [line for _, line in lines]):
        raise VeracityError(f"{path} has several columns, so it needs a header row that names one of them `url`")
    return [_url(path, number, line.strip('"')) for number, line in lines]


def _has_columns(path: Path, lines: Sequence[str]) -> bool:
    """An address may hold a comma or a semicolon, but a CSV file with one on every line has a second column."""
    bare = [_QUOTED.sub("", line) for line in lines]
    separators = ",;" if path.suffix.lower() == ".csv" else ""
    return any("\t" in line for line in bare) or any(all(mark in line for line in bare) for mark in separators)


def _url(path: Path, number: int, cell: str) -> str:
    try:
        return typed_url(cell)
    except VeracityError as error:
        raise VeracityError(f"{path}, line {number}: {error}") from None
