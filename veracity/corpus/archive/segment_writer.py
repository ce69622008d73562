"""Builds a segment in memory: WARC 1.1, a gzip member for each record."""

import secrets
import time
import zlib
from base64 import b32encode
from datetime import UTC, datetime
from hashlib import sha1
from http.client import responses
from uuid import uuid4

import orjson
from isal import isal_zlib

from veracity.corpus.archive.entries import Captured, Dropped, Entry, LookedUp, Response, Searched, Unchanged, Visit
from veracity.corpus.archive.storage import SUFFIX

FORMAT = 1
SEGMENT_ENTRIES = 100
SEGMENT_BYTES = 32 * 2**20

SAME_PAYLOAD = "http://netpreserve.org/warc/1.1/revisit/identical-payload-digest"
HTTP_RESPONSE = "application/http; msgtype=response"
_GZIP = 31
_RENAMED = (b"transfer-encoding", b"content-length")

Headers = dict[str, object]


def payload_digest(body: bytes) -> str:
    return "sha1:" + b32encode(sha1(body, usedforsecurity=False).digest()).decode()


def http_block(response: Response) -> bytes:
    """The body is no longer chunked, so the two headers that described its framing are set aside."""
    lines = [f"HTTP/1.1 {response.status} {responses.get(response.status, '')}".encode()]
    lines += [
        b"%s%s: %s" % (b"X-Crawler-" * (name.lower() in _RENAMED), name, value) for name, value in response.headers
    ]
    return b"\r\n".join([*lines, b"Content-Length: %d" % len(response.body), b"", response.body])


def warc_record(kind: str, at: float, headers: Headers, block: bytes) -> bytes:
    fields = "".join(f"{name}: {_line(str(value))}\r\n" for name, value in headers.items())
    head = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:uuid:{uuid4()}>\r\nWARC-Date: {_date(at)}\r\n"
        f"{fields}Content-Length: {len(block)}\r\n\r\n"
    )
    return b"".join((head.encode(), block, b"\r\n\r\n"))


class SegmentWriter:
    def __init__(self, crawl: str) -> None:
        self.crawl = crawl
        self.name = f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(4)}"
        self.entries = 0
        self.size = 0
        self._members: list[bytes] = []
        about = f"software: veracity\r\nformat: WARC File Format 1.1\r\nisPartOf: {crawl}\r\n"
        headers: Headers = {"Content-Type": "application/warc-fields", "Veracity-Format": FORMAT}
        headers["WARC-Filename"] = self.name + SUFFIX
        self._record("warcinfo", time.time(), headers, about.encode())

    @property
    def is_full(self) -> bool:
        return self.entries >= SEGMENT_ENTRIES or self.size >= SEGMENT_BYTES

    def add(self, entry: Entry | Response) -> None:
        self.entries += 1
        match entry:
            case Response(visit, _, fields, _, digest):
                headers = _visit(visit) | {"Content-Type": HTTP_RESPONSE, "WARC-Payload-Digest": digest}
                encoded = any(name.lower() == b"content-encoding" for name, _ in fields)
                self._record("response", visit.time, headers, http_block(entry), compress=not encoded)
            case Captured(visit, document, digest):
                headers = _visit(visit) | {"Content-Type": document.content_type, "WARC-Payload-Digest": digest}
                if document.title:
                    headers["Veracity-Title"] = document.title[:1000]
                self._record("resource", visit.time, headers, document.body)
            case Unchanged(visit, digest, stored_at, checked=True):
                refers = {"WARC-Refers-To-Target-URI": visit.url, "WARC-Refers-To-Date": _date(stored_at)}
                headers = _visit(visit) | refers | {"WARC-Profile": SAME_PAYLOAD, "WARC-Payload-Digest": digest}
                self._record("revisit", visit.time, headers, b"")
            case Unchanged(visit, digest, stored_at):
                self._note("not-due", visit.time, _visit(visit), {"digest": digest, "stored_at": stored_at})
            case Dropped(visit, reason, detail):
                self._note("dropped", visit.time, _visit(visit), {"reason": reason, "detail": _line(detail)})
            case Searched(hits, at):
                self._note("search", at, {}, hits)
            case LookedUp(inlinks, at):
                self._note("inlinks", at, {"Veracity-Inlinks": "www"}, inlinks)

    def finish(self) -> bytes:
        return b"".join(self._members)

    def _note(self, kind: str, at: float, headers: Headers, content: object) -> None:
        headers = headers | {"Content-Type": "application/json", "Veracity-Note": kind}
        self._record("metadata", at, headers, orjson.dumps(content))

    def _record(self, kind: str, at: float, headers: Headers, block: bytes, compress: bool = True) -> None:
        record = warc_record(kind, at, {"Veracity-Crawl": self.crawl} | headers, block)
        member = isal_zlib.compress(record, 1, _GZIP) if compress else zlib.compress(record, 0, _GZIP)
        self._members.append(member)
        self.size += len(member)


def _visit(visit: Visit) -> Headers:
    headers: Headers = {"WARC-Target-URI": visit.url, "Veracity-Depth": visit.depth}
    if visit.requested_url != visit.url:
        headers["Veracity-Requested-URI"] = visit.requested_url
    if visit.source:
        headers["Veracity-Source"] = visit.source
    if visit.is_sitemap:
        headers["Veracity-Role"] = "sitemap"
    if visit.sitemaps:
        headers["Veracity-Sitemaps"] = " ".join(visit.sitemaps)
    return headers


def _line(text: str) -> str:
    """Text from outside cannot start a header of its own."""
    return text if text.isprintable() else " ".join(text.encode(errors="replace").decode().split())


def _date(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
