"""Checks the digests of anyone's WARC record. Crawlers differ in what a digest covers, and in how they write it."""

import hashlib
import re
from base64 import b32encode, b64encode, urlsafe_b64encode
from collections.abc import Iterable, Iterator
from contextlib import suppress

from veracity.corpus.archive.entries import Captured, Response
from veracity.corpus.content_coding import decoded
from veracity.corpus.errors import Unreadable
from veracity.io.warc_records import WarcRecord

_ALGORITHMS = ("md5", "sha1", "sha224", "sha256", "sha384", "sha512")
_END_OF_HEAD = re.compile(rb"\n\r?\n")


def wrong_digest(record: WarcRecord, entry: Response | Captured) -> str | None:
    """The name of a header whose digest fits nothing that it could cover."""
    block = record.block or b""
    for header, covered in (("WARC-Block-Digest", [block]), ("WARC-Payload-Digest", _payloads(block, entry))):
        if not _fits(record.headers.get(header.lower(), ""), covered):
            return header
    return None


def _payloads(block: bytes, entry: Response | Captured) -> Iterator[bytes]:
    """The body without its chunks, as it was sent, and without its compression."""
    if isinstance(entry, Captured):
        yield block
        return
    yield entry.body
    yield _END_OF_HEAD.split(block, 1)[-1]
    codings = [value.decode("latin-1") for name, value in entry.headers if name.lower() == b"content-encoding"]
    with suppress(Unreadable):
        yield decoded(entry.body, codings, entry.limit)


def _fits(labelled: str, covered: Iterable[bytes]) -> bool:
    """A digest by an unknown algorithm is given the benefit of the doubt."""
    label, _, value = labelled.partition(":")
    if (algorithm := label.lower().replace("-", "")) not in _ALGORITHMS:
        return True
    value = value.strip().rstrip("=").lower()
    return any(value in _spellings(hashlib.new(algorithm, data, usedforsecurity=False).digest()) for data in covered)


def _spellings(digest: bytes) -> list[str]:
    encoded = (encode(digest).decode().rstrip("=").lower() for encode in (b32encode, b64encode, urlsafe_b64encode))
    return [digest.hex(), *encoded]
