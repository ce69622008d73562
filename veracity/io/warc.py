"""Reads the documents in anyone's WARC file."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import BinaryIO

from veracity.corpus.archive.entries import Captured, Drop, Dropped, Response, Unread, Visit
from veracity.corpus.archive.segment_reader import DamagedArchive, parse_http
from veracity.corpus.archive.segment_writer import payload_digest
from veracity.corpus.errors import describe
from veracity.corpus.media import MAX_DOCUMENT_BYTES, readable_type
from veracity.corpus.records import Document, latest_real_time
from veracity.corpus.urls import normalise, with_fragment_of
from veracity.io.warc_digests import wrong_digest
from veracity.io.warc_records import WarcRecord, warc_records

_DOCUMENTS = ("response", "resource", "conversion")
_OTHER_TYPES = ("warcinfo", "request", "metadata", "revisit")
_CHUNK_SIZE = re.compile(rb"[0-9a-fA-F]{1,16} *(;[^\r]{0,99})?\r\n")
_UNDATED = 0.0
"""Before every real date, so that such a record outranks no real version."""
_DOUBTS_TOLD = 10
_OWN_SCHEMES = ("file:", "urn:sha256:")
_CRAWLERS_NOTE = re.compile(r"(?!(?:https?|ftp):)[a-z][a-z-]*:", re.IGNORECASE)
"""An address such as `dns:example.org` or `metadata://gnu.org/software/wget/warc/wget.log`."""


def read_warc(
    stream: BinaryIO, name: str, address: str, warn: Callable[[str], None]
) -> Iterator[tuple[str | None, Response | Captured | Dropped]]:
    """The record id and entry of each response, resource or WET text. Requests and logs are passed over.

    Each part that cannot be read is an entry too, under the file's `address` and the part's place in it.
    """
    number, after_damage = 0, False
    doubts: Counter[str] = Counter()
    for part, record in enumerate(warc_records(stream), 1):
        if isinstance(record, str):
            place = f"after {_place(number, after_damage)}" if number else "at its start"
            yield None, unread(f"{address}#gap-{part}", f"{name}, {place}: {record}")
            after_damage = True
            continue
        number += 1
        record_id, target = record.headers.get("warc-record-id"), record.headers.get("warc-target-uri", "").strip("<>")
        url = target if target.startswith(_OWN_SCHEMES) else normalise(target)
        is_note = record.headers.get("veracity-role") == "sitemap" or (not url and _CRAWLERS_NOTE.match(target))
        if not record.problem and (is_note or _type_of(record) in _OTHER_TYPES):
            continue
        place = _place(number, after_damage, target)
        after_damage |= bool(record.problem)
        if not url or record.problem or _type_of(record) not in _DOCUMENTS:
            problem = record.problem or f"it has no valid {'WARC-Type' if url else 'WARC-Target-URI'}"
            yield record_id, unread(f"{address}#record-{number}", f"{name}, {place}: {problem}")
            continue
        # No server is sent a fragment, so only what was not fetched can be told apart by one.
        url = url if _type_of(record) == "response" else with_fragment_of(target, url)
        entry = _document(record, Visit(url, url, 0, _date_of(record)))
        for doubt in () if isinstance(entry, Dropped) else _doubts(record, entry):
            doubts[doubt] += 1
            if doubts[doubt] <= _DOUBTS_TOLD:
                warn(f"{name}, {place}: read, but {doubt}")
        yield record_id, entry
    for doubt, count in doubts.items():
        if count > _DOUBTS_TOLD:
            warn(f"{name}, {count:,} records in all: read, but {doubt}")


def unread(address: str, detail: str) -> Unread:
    return Unread(Visit(address, address, 0, time.time()), Drop.UNREADABLE, detail)


def _place(number: int, after_damage: bool, target: str = "") -> str:
    """Damage may hide any number of records."""
    place = f"record {number}{' of those found' * after_damage}"
    return f"{place} ({target[:300]})" if target else place


def _doubts(record: WarcRecord, entry: Response | Captured) -> Iterator[str]:
    if entry.visit.time == _UNDATED:
        yield "the WARC-Date is invalid or in the future, so it is dated 1970-01-01"
    if "warc-truncated" in record.headers:
        yield "WARC-Truncated says that it is not whole"
    elif header := wrong_digest(record, entry):
        yield f"the {header} does not match"


def _type_of(record: WarcRecord) -> str:
    return record.headers.get("warc-type", "").lower()


def _date_of(record: WarcRecord) -> float:
    with suppress(ValueError):
        date = datetime.fromisoformat(record.headers.get("warc-date", ""))
        if _UNDATED < (at := date.replace(tzinfo=date.tzinfo or UTC).timestamp()) <= latest_real_time():
            return at
    return _UNDATED


def _document(record: WarcRecord, visit: Visit) -> Response | Captured | Dropped:
    block, declared = record.block, record.headers.get("content-type")
    if block is None:
        return Dropped(visit, Drop.TOO_LARGE, f"over the limit of {MAX_DOCUMENT_BYTES:,} bytes")
    if (declared or "").lower().startswith("application/http"):
        try:
            return _response(block, visit)
        except (OSError, ValueError, DamagedArchive) as error:
            return Dropped(visit, Drop.UNREADABLE, f"the HTTP message cannot be read ({describe(error)})")
    if content_type := readable_type(declared, visit.url):
        document = Document(visit.url, block, content_type, record.headers.get("veracity-title"))
        return Captured(visit, document, payload_digest(block))
    return Dropped(visit, Drop.UNSUPPORTED_TYPE, f"the type is {declared}")


def _response(block: bytes, visit: Visit) -> Response | Dropped:
    message = parse_http(block, "none")
    headers = message.http_headers
    if headers is None or headers.status_code not in (200, 203):
        return Dropped(visit, Drop.HTTP_ERROR, f"HTTP {headers and headers.status_code}")
    declared = ", ".join(value for name, value in headers.items() if name.lower() == "content-type")
    if readable_type(declared, visit.url) is None:
        return Dropped(visit, Drop.UNSUPPORTED_TYPE, f"the type is {declared}")
    body = message.reader.read()
    # Some archives, Common Crawl's older ones among them, hold the decoded body under the original headers.
    if _CHUNK_SIZE.match(body):
        body = parse_http(block, "transfer").reader.read()
    return Response(visit, 200, list(headers.items_bytes()), body, payload_digest(body))
