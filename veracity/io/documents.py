"""Reads users' documents: WARC, HTML, PDF and text files, JSON Lines, Parquet, and folders of them."""

import gzip
import json
import shutil
import sys
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from io import BufferedReader, BytesIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO, cast

import orjson

from veracity.corpus.archive.entries import Captured, Drop, Dropped, Response, Visit
from veracity.corpus.archive.importing import read_warc
from veracity.corpus.archive.segment_reader import DamagedArchive
from veracity.corpus.archive.segment_writer import payload_digest
from veracity.corpus.errors import Unreadable, VeracityError, describe
from veracity.corpus.media import MAX_DOCUMENT_BYTES, TYPE_BY_SUFFIX
from veracity.corpus.records import Document
from veracity.corpus.urls import typed_url

STANDARD_INPUT = Path("-")
CONTENT_COLUMNS = ("html", "text")
PARQUET = ".parquet"

_WARC = (".warc", ".wet")
_JSON_LINES = (".jsonl", ".ndjson")
_KNOWN = (*TYPE_BY_SUFFIX, *_WARC, *_JSON_LINES, ".json", PARQUET)
_KIND_BY_START = {b"WARC/": ".warc", b"PAR1": PARQUET, b"%PDF-": ".pdf", b"<": ".html"}
_TOO_LARGE = f"over the limit of {MAX_DOCUMENT_BYTES:,} bytes"
_LONGEST_LINE = 2 * MAX_DOCUMENT_BYTES
_BOM = b"\xef\xbb\xbf"
_PARQUET_ROWS = 64


@dataclass(frozen=True, slots=True)
class Input:
    entry: Captured | Response | Dropped
    columns: Mapping[str, Any] = field(default_factory=dict)
    """The fields of its row, other than `content`, or the id of its WARC record."""
    content: Mapping[str, Any] = field(default_factory=dict)
    """Its row's `html` and `text`."""
    echoed: Mapping[str, Any] = field(default_factory=dict)
    """Its row's `url`, and `title` if it has one, as they were written."""

    @property
    def size(self) -> int:
        if isinstance(self.entry, Dropped):
            return 0
        return len(self.entry.body if isinstance(self.entry, Response) else self.entry.document.body)


def list_files(paths: Sequence[Path]) -> list[Path]:
    """The files to read, with folders opened. Raises before any is read if a path will not do."""
    files = []
    for path in paths:
        if path == STANDARD_INPUT:
            files.append(path)
        elif path.is_dir():
            found = sorted(file for file in path.rglob("*") if _is_wanted(file, path))
            if not found:
                raise VeracityError(f"{path} holds no HTML, PDF, text, WARC, JSONL or Parquet files")
            files += found
        elif not path.exists():
            raise VeracityError(f"{path}: no such file or folder")
        elif path.is_file() and kind_of(path) not in _KNOWN:
            raise VeracityError(f"{path}: the name must end in one of {', '.join(_KNOWN)}, with or without .gz")
        else:
            files.append(path)
    return files


def kind_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_file(path: Path) -> Iterator[Input]:
    """Streams a file's documents. Whatever cannot be read is an entry too, with its reason."""
    try:
        with _open(path) as stream:
            kind = kind_of(path) if kind_of(path) in _KNOWN else _sniffed_kind(stream)
            if kind in _WARC:
                yield from (Input(entry, {"warc_record_id": record}) for record, entry in read_warc(stream))
            elif kind in _JSON_LINES:
                yield from _read_lines(stream, path)
            elif kind == ".json":
                yield from _read_json(stream, path)
            elif kind == PARQUET:
                yield from _read_parquet(stream, path)
            else:
                yield _read_document(stream, path, TYPE_BY_SUFFIX[kind])
    except (OSError, EOFError, zlib.error, DamagedArchive, Unreadable) as error:
        yield Input(Dropped(_visit(_address(path)), Drop.UNREADABLE, f"{_name(path)}: {describe(error)}"))


def from_row(row: Mapping[str, Any]) -> Input:
    """A row with `html` or `text`, and perhaps `url` and `title`. Raises `VeracityError` if it has neither."""
    fields = {_folded(name): value for name, value in row.items() if isinstance(value, str | bytes)}
    kind = "html" if fields.get("html") or "text" not in fields else "text"
    if kind not in fields:
        raise VeracityError("the row has no `html` or `text`")
    body, content_type = fields[kind], "text/html" if kind == "html" else "text/plain"
    if isinstance(body, str):
        body, content_type = body.encode(errors="replace"), f"{content_type}; charset=utf-8"
    url, title = (value if isinstance(value := fields.get(name), str) else "" for name in ("url", "title"))
    try:
        url = typed_url(url)
    except VeracityError:
        url = _content_address(body)
    return _with_row(_document(_visit(url), body, content_type, title), row)


def read_row(row: Any, place: str, address: str) -> Input:
    """Like `from_row`, but a bad row is an entry with its reason, which names its `place`."""
    if not isinstance(row, Mapping):
        return _bad_row({}, place, address, "each row must be one object, with `html` or `text`")
    try:
        return from_row(row)
    except VeracityError as error:
        names = ", ".join(map(str, row))[:200]
        return _bad_row(row, place, address, f"{error}; its fields are: {names}" if names else str(error))


def _with_row(entry: Captured | Dropped, row: Mapping[str, Any]) -> Input:
    columns: dict[str, Any] = {}
    content: dict[str, Any] = {}
    echoed = {"url": None}
    for name, value in row.items():
        (content if _folded(name) in CONTENT_COLUMNS else columns)[str(name)] = value
        if value is not None and (_folded(name) == "url" or (_folded(name) == "title" and value != "")):
            echoed[_folded(name)] = value
    return Input(entry, columns, content, echoed)


def _bad_row(row: Mapping[str, Any], place: str, address: str, cause: str) -> Input:
    return _with_row(Dropped(_visit(address), Drop.UNREADABLE, f"{place}: {cause}"), row)


def _read_lines(stream: BinaryIO, path: Path) -> Iterator[Input]:
    name, file_address = _name(path), _address(path)
    for number, line in enumerate(iter(lambda: stream.readline(_LONGEST_LINE), b""), 1):
        place, address = f"{name}, line {number}", f"{file_address}#line-{number}"
        if len(line) == _LONGEST_LINE:
            while line and not line.endswith(b"\n"):
                line = stream.readline(2**20)
            yield _bad_row({}, place, address, f"the line is {_TOO_LARGE}")
        elif line := line.removeprefix(_BOM).strip():
            try:
                yield read_row(_loads(line), place, address)
            except Unreadable as error:
                yield _bad_row({}, place, address, f"not a line of JSON ({error}){_advice(line)}")


def _advice(line: bytes) -> str:
    if line.startswith(b"["):
        return "; a JSON list must be in a file whose name ends in .json"
    return "; lines must end in LF or CRLF, not CR alone" if b"}\r{" in line else ""


def _read_json(stream: BinaryIO, path: Path) -> Iterator[Input]:
    """A `.json` file is a list of rows, one row, or JSON Lines under another name."""
    data = stream.read(_LONGEST_LINE)
    try:
        rows = _loads(data.removeprefix(_BOM))
    except Unreadable as error:
        if data.removeprefix(_BOM).lstrip().startswith(b"["):
            cause = _TOO_LARGE if len(data) == _LONGEST_LINE else f"not valid JSON ({error})"
            raise Unreadable(f"the list is {cause}") from None
        yield from _read_lines(BytesIO(data) if len(data) < _LONGEST_LINE else _rewound(stream), path)
    else:
        yield from _numbered(rows if isinstance(rows, list) else [rows], path)


def _loads(data: bytes) -> Any:
    with suppress(orjson.JSONDecodeError):
        row = orjson.loads(data)
        if not (isinstance(row, dict) and any(type(value) is float and abs(value) >= 2**63 for value in row.values())):
            return row
    # Python's own writer gives NaN, half surrogates and long integers, which orjson refuses or rounds.
    try:
        return json.loads(json.dumps(json.loads(data.decode()), ensure_ascii=False).encode(errors="replace"))
    except UnicodeDecodeError:
        raise Unreadable("it is not UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise Unreadable(getattr(error, "msg", "it is nested too deeply, or a number is too long")) from None


def _read_parquet(stream: BinaryIO, path: Path) -> Iterator[Input]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with ExitStack() as stack:
        if not stream.seekable() or not path.is_file():  # the format is read from its end
            spool = stack.enter_context(TemporaryFile())
            shutil.copyfileobj(stream, spool)
            stream = spool
        try:
            # Without a buffer size, a whole row group is read at once, and one can be gigabytes.
            file = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            if not {_folded(name) for name in file.schema_arrow.names}.intersection(CONTENT_COLUMNS):
                names = ", ".join(file.schema_arrow.names)[:200]
                raise Unreadable(f"there is no column `html` or `text`; the columns are: {names}")
            batches = file.iter_batches(_PARQUET_ROWS, use_threads=False)
            yield from _numbered((row for batch in batches for row in batch.to_pylist()), path)
        except (pa.ArrowException, ValueError, OverflowError) as error:
            raise Unreadable(f"cannot be read as Parquet ({describe(error)})") from None


def _numbered(rows: Any, path: Path) -> Iterator[Input]:
    name, address = _name(path), _address(path)
    return (read_row(row, f"{name}, row {number}", f"{address}#row-{number}") for number, row in enumerate(rows, 1))


def _read_document(stream: BinaryIO, path: Path, content_type: str) -> Input:
    body = stream.read(MAX_DOCUMENT_BYTES + 1)
    if path.is_file():
        return Input(_document(_visit(_address(path)), body, content_type, None))
    return Input(_document(_visit(_content_address(body)), body, content_type, None), echoed={"url": None})


def _document(visit: Visit, body: bytes, content_type: str, title: str | None) -> Captured | Dropped:
    if len(body) > MAX_DOCUMENT_BYTES:
        return Dropped(visit, Drop.TOO_LARGE, _TOO_LARGE)
    return Captured(visit, Document(visit.url, body, content_type, title or None), payload_digest(body))


@contextmanager
def _open(path: Path) -> Iterator[BinaryIO]:
    with ExitStack() as stack:
        stream = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
        is_packed = _start_of(stream).startswith(b"\x1f\x8b")
        yield cast(BinaryIO, gzip.GzipFile(fileobj=stream)) if is_packed else stream


def _sniffed_kind(stream: BinaryIO) -> str:
    """A pipe has no name to go by."""
    start = _start_of(stream).removeprefix(_BOM).lstrip()
    return next((kind for mark, kind in _KIND_BY_START.items() if start.startswith(mark)), ".jsonl")


def _start_of(stream: BinaryIO) -> bytes:
    return cast(BufferedReader, stream).peek(256)[:256]


def _rewound(stream: BinaryIO) -> BinaryIO:
    stream.seek(0)
    return stream


def _is_wanted(file: Path, folder: Path) -> bool:
    hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
    # A .json in a folder is far more often a saved page's asset than a list of pages.
    return not hidden and kind_of(file) in _KNOWN and kind_of(file) != ".json" and file.is_file()


def _folded(name: object) -> str:
    return str(name).strip().lower()


def _name(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path).encode(errors="replace").decode()


def _address(path: Path) -> str:
    return path.resolve().as_uri()


def _content_address(body: bytes) -> str:
    return f"urn:sha256:{sha256(body).hexdigest()}"


def _visit(url: str) -> Visit:
    return Visit(url, url, 0, time.time())
