"""Undoes a body's Content-Encoding. Servers mislabel it, so the bytes have the last word."""

import re
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from io import BytesIO

from fastwarc.stream_io import BrotliReader, GzipReader, ZstdReader

from veracity.corpus.errors import Unreadable

_MOST_CODINGS = 3
_GZIP, _ZLIB, _RAW_DEFLATE = 31, 15, -15
_TRAILER_BYTES = 8
_ALREADY_PLAIN = re.compile(
    rb"%PDF-|\xff\xfe|\xfe\xff|\s*<[!?a-zA-Z]{2}|[^\x00-\x08\x0e-\x1a]{0,512}+(?:(?<=.{512})|\Z)", re.DOTALL
)
"""A PDF, UTF-16, markup, or text that starts without control characters."""


def decoded(body: bytes, declared: Iterable[str], limit: int) -> bytes:
    """Longer than `limit` if the content is, but then not all of it. `declared` has the header's values.

    A label that names no compression, such as `none` or `UTF-8`, is passed over, unless the body is gzip.
    Raises `Unreadable`.
    """
    labels = re.findall(r"[\w-]+", ",".join(declared).lower())
    codings = [name for name in labels if name in _DECODERS]
    if labels and not codings and body.startswith(b"\x1f\x8b\x08"):
        codings = ["gzip"]
    for coding in reversed(codings[-_MOST_CODINGS:]):
        try:
            body = _DECODERS[coding](body, limit + 1)
        except (OSError, zlib.error):
            if not _ALREADY_PLAIN.match(body):
                raise Unreadable(f"it is not valid {coding}") from None
        if len(body) > limit:
            break
    return body


def _inflate(body: bytes, most: int) -> bytes:
    """Deflate data comes in three wrappings, and either label is used for any of them."""
    if body.startswith(b"\x1f\x8b"):
        try:
            return GzipReader(BytesIO(body)).read(most)
        except OSError:
            # Stray bytes may follow the end.
            return zlib.decompressobj(_GZIP).decompress(body, most)
    with suppress(zlib.error):
        return zlib.decompressobj(_ZLIB).decompress(body, most)
    # With no header and no checksum, only a tidy end shows that it was deflate at all.
    raw = zlib.decompressobj(_RAW_DEFLATE)
    content = raw.decompress(body, most)
    if len(content) < most and not (raw.eof and len(raw.unused_data) <= _TRAILER_BYTES):
        raise zlib.error
    return content


_DECODERS: dict[str, Callable[[bytes, int], bytes]] = {
    **dict.fromkeys(("gzip", "x-gzip", "deflate", "x-deflate"), _inflate),
    "br": lambda body, most: BrotliReader(BytesIO(body)).read(most),
    "zstd": lambda body, most: ZstdReader(BytesIO(body)).read(most),
}
