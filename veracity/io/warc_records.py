"""Cuts anyone's WARC file into records. After damage, it goes on at the next record."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedReader
from typing import BinaryIO, cast

from veracity.corpus.archive.segment_reader import MAX_HEADER_BYTES
from veracity.corpus.media import MAX_DOCUMENT_BYTES
from veracity.io.compression import Damage

_LONGEST_BLOCK = MAX_DOCUMENT_BYTES + MAX_HEADER_BYTES
_READ_AT_ONCE = 1 << 18
_AROUND_START = 32
_START = re.compile(rb"WARC/\d\.\d\d?[ \t]*\r?\n")
_END_OF_HEAD = re.compile(rb"\n\r?\n|" + _START.pattern + rb"(?i:WARC-Type:)")
_AFTER_BLOCK = re.compile(rb"\r\n\r\n|\n\n|\s*(WARC/|\Z)")
_CUT_SHORT = "it is cut short"


@dataclass(frozen=True, slots=True)
class WarcRecord:
    headers: dict[str, str]
    """The names are in lower case."""
    block: bytes | None = None
    """None if it is too long to be a document, or has a `problem`."""
    problem: str = ""


def warc_records(stream: BinaryIO) -> Iterator[WarcRecord | str]:
    """Each record, and between them the account of any bytes that belong to none."""
    while True:
        stretch = _Stretch(cast(BufferedReader, stream))
        stray, is_told = stretch.skip_to_record(), False
        while stray or stretch.held:
            if stray:
                yield f"{stray:,} bytes belong to no WARC record"
            if not stretch.held:
                break
            record = _read_record(stretch)
            end = stretch.position
            # A checksum comes after its record, so the record waits until the next one is in sight.
            stray = stretch.skip_to_record()
            if (damage := stretch.damage) and (
                end > stretch.received - damage.spoilt or (record.problem == _CUT_SHORT and not stretch.held)
            ):
                record, is_told = WarcRecord(record.headers, problem=damage.cause), True
            if record.problem:
                stray = 0  # they are the rest of it
            yield record
        if stretch.damage is None:
            return
        if not is_told:
            yield stretch.damage.cause


class _Stretch:
    """The bytes up to the end of the file, or up to damage in its compression."""

    def __init__(self, stream: BufferedReader) -> None:
        self._stream = stream
        self._has_ended = False
        self.held = bytearray()
        self.received = 0
        self.damage: Damage | None = None

    @property
    def position(self) -> int:
        return self.received - len(self.held)

    def hold(self, size: int) -> bool:
        """Whether there are so many bytes to come."""
        while len(self.held) < size and not self._has_ended:
            try:
                more = self._stream.read1(_READ_AT_ONCE)
            except Damage as damage:
                self.damage, more = damage, b""
            self.held += more
            self.received += len(more)
            self._has_ended = not more
        return len(self.held) >= size

    def skip(self, size: int) -> bool:
        while size > len(self.held):
            size -= len(self.held)
            self.held.clear()
            if not self.hold(1):
                return False
        del self.held[:size]
        return True

    def skip_to_record(self) -> int:
        """Returns how many bytes were in the way, unless they were all blank."""
        start, is_blank = self.position, True
        while True:
            found = _START.search(self.held)
            has_more = not found and not self._has_ended
            passed = found.start() if found else max(len(self.held) - _AROUND_START * has_more, 0)
            is_blank = is_blank and not self.held[:passed].removeprefix(b"\xef\xbb\xbf").strip(b"\0 \t\r\n")
            del self.held[:passed]
            if not has_more:
                return 0 if is_blank else self.position - start
            self.hold(len(self.held) + 1)


def _read_record(stretch: _Stretch) -> WarcRecord:
    """A damaged record is passed only as far as its header, since its length may reach into sound ones."""
    while not (end := _END_OF_HEAD.search(stretch.held, 1, MAX_HEADER_BYTES)):
        if len(stretch.held) >= MAX_HEADER_BYTES or not stretch.hold(len(stretch.held) + 1):
            break
    headers = _headers(stretch.held[: end.start() if end else MAX_HEADER_BYTES])
    if not end or end[0].startswith(b"WARC/"):
        stretch.skip(end.start() if end else min(len(stretch.held), MAX_HEADER_BYTES))
        return WarcRecord(headers, problem=_CUT_SHORT)
    stretch.skip(end.end())
    if not re.fullmatch("[0-9]{1,18}", headers.get("content-length", "")):
        return WarcRecord(headers, problem="it has no valid Content-Length")
    length = int(headers["content-length"])
    if not stretch.hold(min(length, _LONGEST_BLOCK)):
        return WarcRecord(headers, problem=_CUT_SHORT)
    if length > _LONGEST_BLOCK:
        if stretch.skip(length) and _ends_at(stretch, 0):
            return WarcRecord(headers)
        return WarcRecord(headers, problem=f"it does not end after its {length:,} bytes, and none of those were read")
    if not _ends_at(stretch, length):
        return WarcRecord(headers, problem="it does not end where its Content-Length says")
    block = bytes(memoryview(stretch.held)[:length])
    stretch.skip(length + 4 * stretch.held.startswith(b"\r\n\r\n", length))
    return WarcRecord(headers, block)


def _ends_at(stretch: _Stretch, place: int) -> bool:
    stretch.hold(place + _AROUND_START)
    return bool(_AFTER_BLOCK.match(stretch.held, place))


def _headers(head: bytearray) -> dict[str, str]:
    lines = re.sub(r"\r?\n[ \t]+", " ", head.decode(errors="replace")).split("\n")
    fields = (line.partition(":") for line in reversed(lines))
    return {name.strip().lower(): value.strip() for name, colon, value in fields if colon}
