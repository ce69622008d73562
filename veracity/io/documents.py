"""Reads users' documents: WARC, HTML, PDF and text files, rows that hold one each, and folders of them."""

import time
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import quote

from veracity.corpus.archive.entries import Captured, Drop, Dropped, Response, Visit
from veracity.corpus.archive.importing import read_warc
from veracity.corpus.archive.segment_reader import DamagedArchive
from veracity.corpus.archive.segment_writer import payload_digest
from veracity.corpus.errors import Unreadable, VeracityError, describe
from veracity.corpus.media import MAX_DOCUMENT_BYTES, TYPE_BY_SUFFIX
from veracity.corpus.records import Document
from veracity.corpus.urls import ROWS_SITE, typed_url
from veracity.io.rows.formats import SUFFIXES
from veracity.io.rows.records import fold
from veracity.io.rows.streaming import rows_of
from veracity.io.streams import STANDARD_INPUT, name_of, open_input, start_of, suffix_of

CONTENT_COLUMNS = ("html", "text")

_WARC = (".warc", ".wet")
_KNOWN = (*TYPE_BY_SUFFIX, *_WARC, *SUFFIXES)
# In a folder, other files of rows are far more often a saved page's assets, or notes, than lists of pages.
_IN_FOLDERS = (*TYPE_BY_SUFFIX, *_WARC, ".jsonl", ".ndjson", ".parquet")
_KIND_BY_START = {b"WARC/": ".warc", b"%PDF-": ".pdf", b"<": ".html"}
_TOO_LARGE = f"over the limit of {MAX_DOCUMENT_BYTES:,} bytes"


@dataclass(frozen=True, slots=True)
class Input:
    entry: Captured | Response | Dropped
    columns: Mapping[str, Any] = field(default_factory=dict)
    """The fields of its row, other than `content`, or the id of its WARC record."""
    content: Mapping[str, Any] = field(default_factory=dict)
    """Its row's `html` and `text`."""
    echoed: Mapping[str, Any] = field(default_factory=dict)
    """Its row's `url`, and `title` if it has one, as they were written."""


def list_files(paths: Sequence[Path], warn: Callable[[str], None] = lambda _: None) -> list[Path]:
    """The files to read, with folders opened. Raises before any is read if a path will not do."""
    files = []
    for path in paths:
        if path == STANDARD_INPUT:
            files.append(path)
        elif path.is_dir():
            known = sorted(file for file in path.rglob("*") if _is_known(file, path))
            found = [file for file in known if suffix_of(file) in _IN_FOLDERS]
            if passed := [file for file in known if suffix_of(file) not in _IN_FOLDERS]:
                warn(f"a table in a folder is read only if named; {len(passed):,} passed over, such as {passed[0]}")
            if not found:
                raise VeracityError(f"{path} holds no HTML, PDF, text, WARC, JSONL or Parquet files")
            files += found
        elif not path.exists():
            raise VeracityError(f"{path}: no such file or folder")
        elif path.is_file() and suffix_of(path) not in _KNOWN:
            raise VeracityError(f"{path}: the name must end in one of {', '.join(_KNOWN)}, with or without .gz")
        else:
            files.append(path)
    return files


def read_file(path: Path) -> Iterator[Input]:
    """Streams a file's documents. Whatever cannot be read is an entry too, with its reason."""
    name, address = name_of(path), path.resolve().as_uri()
    try:
        with open_input(path) as stream:
            kind = suffix_of(path) if suffix_of(path) in _KNOWN else _sniffed_kind(stream)
            if kind in _WARC:
                yield from (Input(entry, {"warc_record_id": record}) for record, entry in read_warc(stream))
            elif kind in TYPE_BY_SUFFIX:
                yield _read_document(stream, address if path.is_file() else None, TYPE_BY_SUFFIX[kind])
            else:
                source = _source(path)
                for number, cells, problem, unit in rows_of(stream, name, (), CONTENT_COLUMNS):
                    place = f"{name}, {unit} {number}", f"{address}#{unit}-{number}"
                    yield _bad_row(cells, *place, problem) if problem else read_row(cells, *place, source)
    except (OSError, zlib.error, DamagedArchive, Unreadable) as error:
        yield Input(Dropped(_visit(address), Drop.UNREADABLE, f"{name}: {describe(error)}"))
    except VeracityError as error:  # it names the file
        yield Input(Dropped(_visit(address), Drop.UNREADABLE, str(error)))


def from_row(row: Mapping[str, Any], source: str | None = None) -> Input:
    """A row with `html` or `text`, and perhaps `url` and `title`. Raises `VeracityError` if it has neither."""
    fields = {fold(name): value for name, value in row.items() if isinstance(value, str | bytes)}
    kind = "html" if fields.get("html") or "text" not in fields else "text"
    if kind not in fields:
        raise VeracityError("the row has no `html` or `text`")
    body, content_type = fields[kind], "text/html" if kind == "html" else "text/plain"
    if isinstance(body, str):
        body, content_type = body.encode(errors="replace"), f"{content_type}; charset=utf-8"
    url, title = (value if isinstance(value := fields.get(name), str) else "" for name in ("url", "title"))
    try:
        visit = _visit(typed_url(url))
    except VeracityError:
        visit = replace(_visit(_content_address(body)), source=source)
    return _with_row(_document(visit, body, content_type, title), row)


def read_row(row: Any, place: str, address: str, source: str | None = None) -> Input:
    """Like `from_row`, but a bad row is an entry with its reason, which names its `place`."""
    if not isinstance(row, Mapping):
        return _bad_row({}, place, address, "each row must be one object, with `html` or `text`")
    try:
        return from_row(row, source)
    except VeracityError as error:
        names = ", ".join(map(str, row))[:200]
        return _bad_row(row, place, address, f"{error}; its fields are: {names}" if names else str(error))


def _with_row(entry: Captured | Dropped, row: Mapping[str, Any]) -> Input:
    columns: dict[str, Any] = {}
    content: dict[str, Any] = {}
    echoed = {"url": None}
    for name, value in row.items():
        (content if fold(name) in CONTENT_COLUMNS else columns)[str(name)] = value
        if value is not None and (fold(name) == "url" or (fold(name) == "title" and value != "")):
            echoed[fold(name)] = value
    return Input(entry, columns, content, echoed)


def _bad_row(row: Mapping[str, Any], place: str, address: str, cause: str) -> Input:
    return _with_row(Dropped(_visit(address), Drop.UNREADABLE, f"{place}: {cause}"), row)


def _read_document(stream: BinaryIO, address: str | None, content_type: str) -> Input:
    body = stream.read(MAX_DOCUMENT_BYTES + 1)
    entry = _document(_visit(address or _content_address(body)), body, content_type, None)
    return Input(entry, echoed={} if address else {"url": None})


def _document(visit: Visit, body: bytes, content_type: str, title: str | None) -> Captured | Dropped:
    if len(body) > MAX_DOCUMENT_BYTES:
        return Dropped(visit, Drop.TOO_LARGE, _TOO_LARGE)
    return Captured(visit, Document(visit.url, body, content_type, title or None), payload_digest(body))


def _sniffed_kind(stream: BinaryIO) -> str | None:
    """A pipe has no name to go by."""
    start = start_of(stream).removeprefix(BOM_UTF8).lstrip()
    return next((kind for mark, kind in _KIND_BY_START.items() if start.startswith(mark)), None)


def _is_known(file: Path, folder: Path) -> bool:
    hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
    return not hidden and suffix_of(file) in _KNOWN and file.is_file()


def _content_address(body: bytes) -> str:
    return f"urn:sha256:{sha256(body).hexdigest()}"


def _source(path: Path) -> str | None:
    """Tells files apart without putting their folders into every export."""
    digest = sha256(bytes(path.resolve())).hexdigest()[:8]
    return f"{ROWS_SITE}{quote(bytes(path).rpartition(b'/')[2][:60])}:{digest}".lower() if path.is_file() else None


def _visit(url: str) -> Visit:
    return Visit(url, url, 0, time.time())
