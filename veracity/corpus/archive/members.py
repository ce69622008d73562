"""A segment as its gzip members, one a record, so that one can be copied or replaced and the rest left as they are."""

from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO

from veracity.corpus.archive.segment_reader import DamagedArchive, records


@dataclass(frozen=True, slots=True)
class Member:
    data: bytes
    headers: dict[str, str]


def members(segment: bytes) -> Iterator[Member]:
    """The `warcinfo` record, then the entry at each position. Raises `DamagedArchive` after the last whole one."""
    start, headers = 0, None
    for record in records(BytesIO(segment)):
        if headers is not None:
            yield Member(segment[start : record.stream_pos], headers)
        start, headers = record.stream_pos, dict(record.headers.items())
    if headers is None:
        raise DamagedArchive("the WARC data is cut short")
    yield Member(segment[start:], headers)
