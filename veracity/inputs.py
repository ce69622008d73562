"""Reads users' documents: WARC, HTML, PDF and text files, JSON Lines, and folders of them."""

import gzip
import sys
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, BinaryIO, cast

import orjson

from corpus.archive.entries import Captured, Drop, Dropped, Response, Visit
from corpus.archive.importing import read_warc
from corpus.archive.reading import DamagedArchive
from corpus.archive.writing import payload_digest
from corpus.errors import VeracityError, describe
from corpus.media import MAX_DOCUMENT_BYTES, TYPE_BY_SUFFIX
from corpus.records import Document
from corpus.urls import typed_url

STANDARD_INPUT = Path("-")

_WARC = (".warc", ".wet")
_JSON_LINES = (".jsonl", ".ndjson", ".json")
_KNOWN = (*TYPE_BY_SUFFIX, *_WARC, *_JSON_LINES)
_TOO_LARGE = f"over the limit of {MAX_DOCUMENT_BYTES:,} bytes"


@dataclass(frozen=True, slots=True)
class Input:
    entry: Captured | Response | Dropped
    columns: Mapping[str, Any] = field(default_factory=dict)
    """The other fields of a row."""


def list_files(paths: Sequence[Path]) -> list[Path]:
    """The files to read, with folders opened. Raises before any is read if a path will not do."""
    files = []
    for path in paths:
        if path.is_dir():
            found = sorted(file for file in path.rglob("*") if _is_wanted(file, path))
            if not found:
                raise VeracityError(f"{path} holds no HTML, PDF, text, WARC or JSONL files")
            files += found
        elif path != STANDARD_INPUT and not path.exists():
            raise VeracityError(f"{path}: no such file or folder")
        elif _kind(path) not in _KNOWN:
            raise VeracityError(f"{path}: the name must end in one of {', '.join(_KNOWN)}, with or without .gz")
        else:
            files.append(path)
    return files


def read_file(path: Path) -> Iterator[Input]:
    """Streams a file's documents. Whatever cannot be read is an entry too, with its reason."""
    kind = _kind(path)
    try:
        with _open(path) as stream:
            if kind in _WARC:
                yield from map(Input, read_warc(stream))
            elif kind in _JSON_LINES:
                yield from _read_lines(stream, path)
            else:
                body, visit = stream.read(MAX_DOCUMENT_BYTES + 1), _visit(_address(path))
                yield Input(_document(visit, body, TYPE_BY_SUFFIX[kind], None))
    except (OSError, EOFError, zlib.error, DamagedArchive) as error:
        yield Input(Dropped(_visit(_address(path)), Drop.UNREADABLE, f"{path}: {describe(error)}"))


def from_row(row: Mapping[str, Any]) -> Input:
    """A row with `html` or `text`, and perhaps `url` and `title`. Raises `VeracityError` if it has neither."""
    fields = {name.strip().lower(): value for name, value in row.items() if isinstance(value, str)}
    kind = "html" if fields.get("html") or "text" not in fields else "text"
    if kind not in fields:
        raise VeracityError("the row has no `html` or `text`")
    body = fields[kind].encode(errors="replace")
    try:
        url = typed_url(fields.get("url", ""))
    except VeracityError:
        url = f"urn:sha256:{sha256(body).hexdigest()}"
    content_type = f"text/{'html' if kind == 'html' else 'plain'}; charset=utf-8"
    columns = {name: value for name, value in row.items() if name.strip().lower() not in ("html", "text")}
    return Input(_document(_visit(url), body, content_type, fields.get("title")), columns)


def _read_lines(stream: BinaryIO, path: Path) -> Iterator[Input]:
    for number, line in enumerate(iter(lambda: stream.readline(2 * MAX_DOCUMENT_BYTES), b""), 1):
        try:
            if len(line) == 2 * MAX_DOCUMENT_BYTES:
                while line and not line.endswith(b"\n"):
                    line = stream.readline(2**20)
                raise VeracityError(f"the line is {_TOO_LARGE}")
            if line := line.removeprefix(b"\xef\xbb\xbf").strip():
                row = orjson.loads(line)
                if not isinstance(row, dict):
                    raise VeracityError("each line must be one JSON object")
                yield from_row(row)
        except (orjson.JSONDecodeError, VeracityError) as error:
            cause = error if isinstance(error, VeracityError) else f"not a line of JSON ({error.msg})"
            visit = _visit(f"{_address(path)}#line-{number}")
            yield Input(Dropped(visit, Drop.UNREADABLE, f"{path}, line {number}: {cause}"))


def _document(visit: Visit, body: bytes, content_type: str, title: str | None) -> Captured | Dropped:
    if len(body) > MAX_DOCUMENT_BYTES:
        return Dropped(visit, Drop.TOO_LARGE, _TOO_LARGE)
    return Captured(visit, Document(visit.url, body, content_type, title or None), payload_digest(body))


def _open(path: Path) -> AbstractContextManager[BinaryIO]:
    if path == STANDARD_INPUT:
        return nullcontext(sys.stdin.buffer)
    return cast(BinaryIO, gzip.GzipFile(path)) if path.suffix.lower() == ".gz" else path.open("rb")


def _kind(path: Path) -> str:
    return ".jsonl" if path == STANDARD_INPUT else Path(path.name.lower().removesuffix(".gz")).suffix


def _is_wanted(file: Path, folder: Path) -> bool:
    hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
    # A .json in a folder is far more often a saved page's asset than a list of pages.
    return not hidden and _kind(file) in _KNOWN and _kind(file) != ".json" and file.is_file()


def _address(path: Path) -> str:
    return path.resolve().as_uri()


def _visit(url: str) -> Visit:
    return Visit(url, url, 0, time.time())
