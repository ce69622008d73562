"""Reads the documents in anyone's WARC file."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from fastwarc.warc import WarcRecord, WarcRecordType

from veracity.corpus.archive.entries import Captured, Drop, Dropped, Response, Visit
from veracity.corpus.archive.segment_reader import MAX_HEADER_BYTES, block_of, date_of, parse_http, records
from veracity.corpus.archive.segment_writer import payload_digest
from veracity.corpus.errors import describe
from veracity.corpus.media import MAX_DOCUMENT_BYTES, readable_type
from veracity.corpus.records import Document
from veracity.corpus.urls import normalise

_DOCUMENTS = (WarcRecordType.response, WarcRecordType.resource, WarcRecordType.conversion)
_CHUNK_SIZE = re.compile(rb"[0-9a-fA-F]{1,16} *(;[^\r]{0,99})?\r\n")
_OWN_SCHEMES = ("file:", "urn:sha256:")


def read_warc(stream: BinaryIO) -> Iterator[tuple[str | None, Response | Captured | Dropped]]:
    """The record id and entry of each response, resource or WET text. Requests and logs are passed over."""
    for record in records(stream):
        target = (record.headers.get("WARC-Target-URI") or "").strip("<>")
        url = target if target.startswith(_OWN_SCHEMES) else normalise(target)
        if url and record.record_type in _DOCUMENTS and record.headers.get("Veracity-Role") != "sitemap":
            yield record.headers.get("WARC-Record-ID"), _document(record, Visit(url, url, 0, date_of(record)))


def _document(record: WarcRecord, visit: Visit) -> Response | Captured | Dropped:
    if record.content_length > MAX_DOCUMENT_BYTES + MAX_HEADER_BYTES:
        return Dropped(visit, Drop.TOO_LARGE, f"over the limit of {MAX_DOCUMENT_BYTES:,} bytes")
    block = block_of(record)
    if record.is_http:
        try:
            return _response(block, visit)
        except (OSError, ValueError) as error:
            return Dropped(visit, Drop.UNREADABLE, f"the HTTP message cannot be read ({describe(error)})")
    declared = record.headers.get("Content-Type")
    if content_type := readable_type(declared, visit.url):
        document = Document(visit.url, block, content_type, record.headers.get("Veracity-Title"))
        return Captured(visit, document, payload_digest(block))
    return Dropped(visit, Drop.UNSUPPORTED_TYPE, f"the type is {declared}")


def _response(block: bytes, visit: Visit) -> Response | Dropped:
    message = parse_http(block, "none")
    headers = message.http_headers
    if headers is None or headers.status_code not in (200, 203):
        return Dropped(visit, Drop.HTTP_ERROR, f"HTTP {headers and headers.status_code}")
    if readable_type(headers.get("Content-Type"), visit.url) is None:
        return Dropped(visit, Drop.UNSUPPORTED_TYPE, f"the type is {headers.get('Content-Type')}")
    body = message.reader.read()
    # Some archives, Common Crawl's older ones among them, hold the decoded body under the original headers.
    if _CHUNK_SIZE.match(body):
        body = parse_http(block, "transfer").reader.read()
    stale = headers.get("Content-Encoding") == "gzip" and not body.startswith(b"\x1f\x8b")
    kept = [(name, value) for name, value in headers.items_bytes() if not stale or name.lower() != b"content-encoding"]
    return Response(visit, 200, kept, body, payload_digest(body))
