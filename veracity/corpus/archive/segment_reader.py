"""Reads entries back from a segment."""

import re
from collections.abc import Iterator
from datetime import datetime
from io import BytesIO
from typing import BinaryIO, Literal

import orjson
from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from veracity.corpus.archive.entries import (
    Captured,
    Drop,
    Dropped,
    Encoded,
    Entry,
    InContext,
    LookedUp,
    Response,
    Searched,
    Stored,
    Unchanged,
    Undecoded,
    Visit,
)
from veracity.corpus.archive.segment_writer import FORMAT, http_block
from veracity.corpus.content_coding import decoded
from veracity.corpus.errors import Unreadable, VeracityError, describe
from veracity.corpus.media import MAX_DOCUMENT_BYTES, media_type, readable_type
from veracity.corpus.records import Document, InlinkList, SearchHit

MAX_HEADER_BYTES = 2**20
_WWW_WITH_PATH = re.compile(r"https?://www\.[^/]*/.")
_RESPONSE_HEAD = b"WARC/1.1\r\nWARC-Type: response\r\nContent-Type: application/http\r\nContent-Length: %d\r\n\r\n"


class DamagedArchive(VeracityError):
    """A WARC file is cut short or corrupt. The records before the damage were whole."""


class NewerArchive(VeracityError):
    """A later release wrote this segment."""


def records(stream: BinaryIO) -> Iterator[WarcRecord]:
    try:
        for record in ArchiveIterator(stream, parse_http=False, max_header_len=MAX_HEADER_BYTES):
            if not record.headers.get("Content-Length"):
                raise DamagedArchive("the WARC data is cut short")
            yield record
    except (OSError, ValueError) as error:
        raise DamagedArchive(f"the WARC data is damaged ({describe(error)})") from error


def read_segment(data: bytes, limit: int = MAX_DOCUMENT_BYTES) -> Iterator[Entry | Encoded]:
    """A segment's entries in order, one at a time."""
    for record in records(BytesIO(data)):
        if record.record_type != WarcRecordType.warcinfo:
            yield _entry(record, limit)
        else:
            check_format(record.headers.get("Veracity-Format"))


def check_format(version: str | None) -> None:
    if int(version or FORMAT) > FORMAT:
        raise NewerArchive("the archive was written by a later release of Veracity; upgrade to read it")


def block_of(record: WarcRecord) -> bytes:
    """A record's whole block, as stored."""
    try:
        block = record.reader.read()
    except OSError as error:
        raise DamagedArchive(f"the WARC data is damaged ({describe(error)})") from error
    if len(block) < record.content_length:
        raise DamagedArchive("the WARC data is cut short")
    return block


def decode(entry: Undecoded) -> Captured | Dropped:
    if isinstance(entry, Captured | Dropped):
        return entry
    if isinstance(entry, Stored):
        page = decode(entry.held)
        if isinstance(page, Captured) and page.document.content_hash == entry.content_hash:
            return InContext(page.visit, page.document, page.digest, entry.context)
        return Dropped(entry.visit, Drop.UNREADABLE, "the archive lacks the version that was scored")
    block = http_block(entry) if isinstance(entry, Response) else entry.body
    return _from_http(block, entry.visit, entry.digest, entry.limit)


def parse_http(block: bytes, undo: Literal["none", "transfer"]) -> WarcRecord:
    """A record whose reader gives the message's body, with the encodings named by `undo` undone."""
    record = next(records(BytesIO(_RESPONSE_HEAD % len(block) + block)))
    record.parse_http(auto_decode=undo, max_header_len=MAX_HEADER_BYTES, quirks_mode=True)
    return record


def _from_http(block: bytes, visit: Visit, digest: str, limit: int) -> Captured | Dropped:
    try:
        record = parse_http(block, "none")
        headers = _http_headers(record)
        body = decoded(record.reader.read(), [headers.get("content-encoding", "")], limit)
    except (OSError, ValueError, Unreadable) as error:
        return Dropped(visit, Drop.UNREADABLE, f"the body cannot be decoded ({describe(error)})")
    if len(body) > limit:
        return Dropped(visit, Drop.TOO_LARGE, f"over the limit of {limit:,} bytes once decoded")
    declared = headers.get("content-type")
    content_type = "application/xml" if visit.is_sitemap else readable_type(declared, visit.url)
    if content_type is None:
        return Dropped(visit, Drop.UNSUPPORTED_TYPE, f"the type is {media_type(declared)[0]}")
    return Captured(visit, Document(visit.url, body, content_type, headers=headers), digest)


def date_of(record: WarcRecord, header: str = "WARC-Date") -> float:
    try:
        return datetime.fromisoformat(record.headers.get(header) or "").timestamp()
    except ValueError:
        raise DamagedArchive(f"a WARC record has no valid {header}") from None


def _http_headers(record: WarcRecord) -> dict[str, str]:
    """A repeated header's values go on lines of their own: each X-Robots-Tag may address another crawler."""
    headers: dict[str, str] = {}
    for name, value in record.http_headers.items() if record.http_headers else ():
        name = name.lower()
        headers[name] = f"{headers[name]}\n{value}" if name in headers else value
    return headers


def _entry(record: WarcRecord, limit: int) -> Entry | Encoded:
    headers = record.headers
    url = headers.get("WARC-Target-URI") or ""
    visit = Visit(
        url=url,
        requested_url=headers.get("Veracity-Requested-URI") or url,
        depth=int(headers.get("Veracity-Depth") or 0),
        time=date_of(record),
        is_sitemap=headers.get("Veracity-Role") == "sitemap",
        sitemaps=(headers.get("Veracity-Sitemaps") or "").split(),
        source=headers.get("Veracity-Source"),
    )
    # Reading the block first tells a damaged file from a body that its server encoded badly.
    block, digest = block_of(record), headers.get("WARC-Payload-Digest") or ""
    if record.record_type == WarcRecordType.response:
        return Encoded(visit, block, digest, MAX_DOCUMENT_BYTES if visit.is_sitemap else limit)
    if record.record_type == WarcRecordType.resource:
        document = Document(url, block, headers.get("Content-Type") or "", headers.get("Veracity-Title"))
        return Captured(visit, document, digest)
    if record.record_type == WarcRecordType.revisit:
        return Unchanged(visit, digest, date_of(record, "WARC-Refers-To-Date"))
    note = orjson.loads(block)
    match headers.get("Veracity-Note"):
        case "search":
            return Searched([SearchHit(**hit) for hit in note], visit.time)
        case "inlinks":
            lists = [InlinkList(**item | {"sources": tuple(item["sources"])}) for item in note]
            return LookedUp(lists if headers.get("Veracity-Inlinks") else _rightly_asked(lists), visit.time)
        case "not-due":
            return Unchanged(visit, note["digest"], note["stored_at"], checked=False)
        case _:
            return Dropped(visit, Drop(note["reason"]), note["detail"])


def _rightly_asked(lists: list[InlinkList]) -> list[InlinkList]:
    """Notes without `Veracity-Inlinks` are from when Wikipedia was asked for such pages without their `www.`."""
    return [item for item in lists if item.provider != "wikipedia" or not _WWW_WITH_PATH.match(item.url)]
