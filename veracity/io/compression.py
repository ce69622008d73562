"""Gzip and Zstandard. A file is a run of members, so damage to one need not cost those after it."""

import gzip
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import RawIOBase
from typing import Any, BinaryIO, cast

from isal import igzip, igzip_lib

from veracity.corpus.errors import VeracityError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_FED_AT_ONCE = 1 << 14
_GIVEN_AT_ONCE = 1 << 20
# A member that was cut short takes the next ones for its own content, for a while.
_LOOK_BACK = 1 << 20
_ERRORS = (cast(type[Exception], igzip_lib.IsalError), zstd.ZstdError)
_WARC_DICTIONARY = b"\x5d\x2a\x4d\x18"
_LONGEST_DICTIONARY = 1 << 24


class Damage(VeracityError):
    """A part of a compressed file cannot be unpacked. Reading again gives what follows it."""

    def __init__(self, name: str, cause: str, spoilt: int) -> None:
        super().__init__(f"{name}: {cause}")
        self.cause = cause
        self.spoilt = spoilt
        """How many of the last bytes that were given may be wrong."""


@dataclass(frozen=True, slots=True)
class Codec:
    name: str
    mark: re.Pattern[bytes]
    """How a member starts."""
    decompressor: Callable[[Any], Any]
    """For one member, given the file's dictionary."""
    compress: Callable[[bytes], bytes]
    writer: Callable[[BinaryIO], BinaryIO]


CODECS = {
    ".gz": Codec(
        "gzip",
        re.compile(rb"\x1f\x8b"),
        lambda _: igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_GZIP),
        igzip.compress,
        lambda file: cast(BinaryIO, gzip.GzipFile("", "wb", 3, file)),
    ),
    ".zst": Codec(
        "Zstandard",
        re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),
        zstd.ZstdDecompressor,
        lambda data: zstd.compress(data, options={zstd.CompressionParameter.checksum_flag: 1}),
        lambda file: cast(BinaryIO, zstd.ZstdFile(file, "wb", options={zstd.CompressionParameter.checksum_flag: 1})),
    ),
}
CODECS[".zstd"] = CODECS[".zst"]


class Unpacked(RawIOBase):
    """A compressed stream's content. A read raises `Damage` where some of it is lost."""

    def __init__(self, stream: BinaryIO, codec: Codec, name: str) -> None:
        self._pieces = _Members(stream, codec, name).pieces()
        self._piece = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._piece:
            if isinstance(piece := next(self._pieces, b""), Damage):
                raise piece
            self._piece = memoryview(piece)
        size = min(len(buffer), len(self._piece))
        buffer[:size], self._piece = self._piece[:size], self._piece[size:]
        return size


class _Members:
    def __init__(self, stream: BinaryIO, codec: Codec, name: str) -> None:
        self._stream, self._codec, self._name = stream, codec, name
        self._dictionary: Any = None
        self._held = bytearray()
        self._held_from = 0

    def pieces(self) -> Iterator[bytes | Damage]:
        start = self._read_dictionary()
        while data := self._at(start):
            if padding := len(data) - len(data.lstrip(b"\0")):
                start += padding
                continue
            member, end, given, fault = self._codec.decompressor(self._dictionary), start, 0, None
            try:
                while not member.eof:
                    data = self._at(end) if member.needs_input else b""
                    if member.needs_input and not data:
                        break
                    end += len(data)
                    if piece := member.decompress(data, _GIVEN_AT_ONCE):
                        given += len(piece)
                        yield piece
            except _ERRORS as error:
                fault = error
            if member.eof and not fault:
                start = end - len(member.unused_data)
                continue
            following = self._next_member(max(start + 1, self._held_from))
            if fault or self._at(following):
                cause = f"the {self._codec.name} data is damaged in bytes {start + 1:,} to {following:,}"
                yield Damage(self._name, f"{cause} ({fault})" if fault else cause, given)
            else:
                yield Damage(self._name, f"the {self._codec.name} data is cut short", 0)
            start = following

    def _at(self, place: int, size: int = _FED_AT_ONCE) -> bytes:
        if (passed := place - self._held_from - _LOOK_BACK) > _LOOK_BACK:
            del self._held[:passed]
            self._held_from += passed
        first = place - self._held_from
        if (lacking := first + size - len(self._held)) > 0:
            self._held += self._stream.read(lacking)
        return bytes(self._held[first : first + size])

    def _next_member(self, place: int) -> int:
        """Where the next one starts, or else where the file ends."""
        while len(data := self._at(place)) > 4:
            if found := self._codec.mark.search(data):
                place += found.start()
                try:
                    if self._codec.decompressor(self._dictionary).decompress(self._at(place, 1 << 18), 1):
                        return place
                except _ERRORS:
                    pass
            place += 1 if found else len(data) - 4
        return place + len(data)

    def _read_dictionary(self) -> int:
        """A `.warc.zst` may start with the dictionary of all its members. Returns where those start."""
        head = self._at(0, 8)
        if not head.startswith(_WARC_DICTIONARY):
            return 0
        size = int.from_bytes(head[4:], "little")
        content = self._at(8, min(size, _LONGEST_DICTIONARY))
        try:
            if self._codec.mark.match(content):
                content = zstd.ZstdDecompressor().decompress(content, _LONGEST_DICTIONARY)
            self._dictionary = zstd.ZstdDict(content)
            self._codec.decompressor(self._dictionary)
        except (zstd.ZstdError, ValueError):
            raise VeracityError(f"{self._name}: its Zstandard dictionary is damaged") from None
        return 8 + size
