"""Reads users' documents: WARC, HTML, PDF and text files, rows that hold one each, and folders of them."""

import os
import time
from codecs import BOM_UTF8
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import quote

from veracity.corpus.archive.entries import Captured, Drop, Dropped, Response, Visit
from veracity.corpus.archive.segment_writer import payload_digest
from veracity.corpus.errors import Unreadable, VeracityError, describe
from veracity.corpus.media import MAX_DOCUMENT_BYTES, TYPE_BY_SUFFIX
from veracity.corpus.records import Document
from veracity.corpus.urls import ROWS_SITE, typed_url
from veracity.io.rows.formats import SUFFIXES
from veracity.io.rows.records import fold
from veracity.io.rows.streaming import rows_of
from veracity.io.streams import STANDARD_INPUT, WARC_SUFFIXES, name_of, open_input, start_of, suffix_of
from veracity.io.warc import read_warc, unread

CONTENT_COLUMNS = ("html", "text")

_KNOWN = (*TYPE_BY_SUFFIX, *WARC_SUFFIXES, *SUFFIXES)
# In a folder, other files of rows are far more often a saved page's assets, or notes, than lists of pages.
_IN_FOLDERS = (*TYPE_BY_SUFFIX, *WARC_SUFFIXES, ".jsonl", ".ndjson", ".parquet")
_KIND_BY_START = {b"WARC/": ".warc", b"%PDF-": ".pdf", b"<": ".html"}
_FILES_NAMED = 20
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
            files += _files_in(path, warn)
        elif not path.exists():
            raise VeracityError(f"{path}: no such file or folder")
        elif path.is_file() and suffix_of(path) not in _KNOWN:
            raise VeracityError(f"{path}: the name must end in one of {', '.join(_KNOWN)}, with or without .gz or .zst")
        else:
            files.append(path)
    return files


def read_file(path: Path, warn: Callable[[str], None] = lambda _: None) -> Iterator[Input]:
    """Streams a file's documents. Whatever cannot be read is an entry too, with its reason."""
    name, address = name_of(path), path.resolve().as_uri()
    try:
        with open_input(path) as stream:
            kind = suffix_of(path) if suffix_of(path) in _KNOWN else _sniffed_kind(stream)
            if kind in WARC_SUFFIXES:
                for record_id, entry in read_warc(stream, name, address, warn):
                    yield Input(entry, {"warc_record_id": record_id})
            elif kind in TYPE_BY_SUFFIX:
                yield _read_document(stream, address if path.is_file() else None, TYPE_BY_SUFFIX[kind])
            else:
                source = _source(path)
                for number, cells, problem, unit in rows_of(stream, name, (), CONTENT_COLUMNS):
                    place = f"{name}, {unit} {number}", f"{address}#{unit}-{number}"
                    yield _bad_row(cells, *place, problem) if problem else read_row(cells, *place, source)
    except (OSError, Unreadable) as error:
        yield Input(unread(address, f"{name}: {describe(error)}"))
    except VeracityError as error:  # it names the file
        yield Input(unread(address, str(error)))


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
        if fold(name) not in CONTENT_COLUMNS:
            columns[str(name)] = value
        else:
            # Many rows wait for their turn at once, and these have no size to hold the others back.
            content[str(name)] = None if isinstance(entry, Dropped) and entry.reason is Drop.TOO_LARGE else value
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


def _files_in(folder: Path, warn: Callable[[str], None]) -> list[Path]:
    """Whatever is passed over is warned of, unless it is hidden."""
    met: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=lambda error: met.append(Path(error.filename))):
        folders[:] = [name for name in folders if not name.startswith(".")]
        linked = [name for name in folders if Path(parent, name).is_symlink()]
        met.extend(Path(parent, name) for name in names + linked if not name.startswith("."))
    found, passed = [], defaultdict(list)
    for file in sorted(met):
        if not os.path.isfile(file):  # noqa: PTH113 (Path's raises in a folder that is closed to us)
            passed["a linked folder, a broken link or what cannot be opened is not read"].append(file)
        elif suffix_of(file) in _IN_FOLDERS:
            found.append(file)
        elif suffix_of(file) in _KNOWN:
            passed["a table in a folder is read only if named"].append(file)
        else:
            passed["a file of unknown type is not read"].append(file)
    for why, files in passed.items():
        warn(f"{why}; {len(files):,} passed over: {_listed(files)}")
    if not found:
        raise VeracityError(f"{folder} holds no HTML, PDF, text, WARC, JSONL or Parquet files")
    return found


def _listed(files: Sequence[Path]) -> str:
    named = ", ".join(map(name_of, files[:_FILES_NAMED]))
    rest = Counter(name_of(Path(file.suffix.lower() or "without a suffix")) for file in files[_FILES_NAMED:])
    kinds = ", ".join(f"{count:,} {suffix}" for suffix, count in rest.most_common(_FILES_NAMED))
    return f"{named} and {rest.total():,} more ({kinds})" if rest else named


def _content_address(body: bytes) -> str:
    return f"urn:sha256:{sha256(body).hexdigest()}"


def _source(path: Path) -> str | None:
    """Tells files apart without putting their folders into every export."""
    digest = sha256(bytes(path.resolve())).hexdigest()[:8]
    return f"{ROWS_SITE}{quote(bytes(path).rpartition(b'/')[2][:60])}:{digest}".lower() if path.is_file() else None


def _visit(url: str) -> Visit:
    return Visit(url, url, 0, time.time())
