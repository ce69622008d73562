"""Whether a file is the segment that it is named for, and is whole."""

import zlib
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol, Self

from veracity.corpus.archive.members import members
from veracity.corpus.archive.segment_reader import DamagedArchive
from veracity.corpus.archive.storage import SUFFIX

ANOTHER_SEGMENT = "its file holds another segment"
LOST = "entries are lost"


class Listed(Protocol):
    """What the ledger says of a segment."""

    @property
    def name(self) -> str: ...
    @property
    def crawl_id(self) -> str: ...
    @property
    def entries(self) -> int: ...


def is_another(data: bytes, listed: Listed) -> bool:
    """An old segment does not have its own name in it, so only its job and its length can give it away."""
    own = {"WARC-Filename": listed.name + SUFFIX, "Veracity-Crawl": listed.crawl_id}
    with suppress(DamagedArchive):
        records = members(data)
        first = next(records).headers
        if any(first.get(header, value) != value for header, value in own.items()):
            return True
        return "WARC-Filename" not in first and sum(1 for _ in records) > listed.entries
    return False


@dataclass(frozen=True, slots=True)
class Copy:
    """One copy of a segment."""

    data: bytes
    headers: list[dict[str, str]]
    """Of its own records, before any damage."""
    is_whole: bool

    @classmethod
    def of(cls, data: bytes, listed: Listed | None) -> Self:
        if listed and is_another(data, listed):
            return cls(data, [], False)
        headers = []
        with suppress(DamagedArchive, zlib.error):
            for member in members(data):
                zlib.decompress(member.data, wbits=31)  # for its checksum
                headers.append(member.headers)
            return cls(data, headers, listed is None or listed.entries == len(headers) - 1)
        return cls(data, headers, False)

    def is_as_good_as(self, other: Self) -> bool:
        """A deletion changes neither the first record of a segment nor the number of its records."""
        if self.is_whole and other.is_whole:
            return self.headers[0] == other.headers[0] and len(self.headers) >= len(other.headers)
        return (self.is_whole, len(self.headers)) > (other.is_whole, len(other.headers))
