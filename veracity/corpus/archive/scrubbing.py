"""Takes pages out of a segment. A note takes each one's place, so every other record keeps its position."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from veracity.corpus.archive.entries import Drop, Dropped, Entry, Searched, Visit
from veracity.corpus.archive.members import Member, members
from veracity.corpus.archive.segment_reader import DamagedArchive, read_segment
from veracity.corpus.archive.segment_writer import SegmentWriter

DELETED = "it was deleted on request"

_WITH_CONTENT = ("response", "resource", "revisit")


@dataclass(frozen=True, slots=True)
class Scrubbed:
    data: bytes
    records: int
    is_damaged: bool
    """What follows the damage could not be looked at, and is kept."""


def scrub(segment: bytes, covers: Callable[[str], bool]) -> Scrubbed:
    parts, read, records = [], 0, 0
    try:
        for member in members(segment):
            entry = _replacement(member, covers)
            parts.append(member.data if entry is None else _encoded(entry, member.headers["Veracity-Crawl"]))
            records += isinstance(entry, Dropped)
            read += len(member.data)
    except DamagedArchive:
        return Scrubbed(b"".join([*parts, segment[read:]]), records, True)
    return Scrubbed(b"".join(parts), records, False)


def _replacement(member: Member, covers: Callable[[str], bool]) -> Entry | None:
    note = member.headers.get("Veracity-Note")
    is_page = member.headers.get("WARC-Type") in _WITH_CONTENT or note == "not-due"
    if note != "search" and not (is_page and covers(member.headers.get("WARC-Target-URI", ""))):
        return None
    (entry,) = read_segment(member.data)
    if isinstance(entry, Searched):
        hits = [replace(hit, title="", snippet="") if covers(hit.url) else hit for hit in entry.hits]
        return None if hits == entry.hits else Searched(hits, entry.time)
    visit: Visit = entry.visit  # type: ignore[union-attr]
    return Dropped(visit, Drop.DELETED, DELETED)


def _encoded(entry: Entry, crawl: str) -> bytes:
    writer = SegmentWriter(crawl)
    heading = writer.size
    writer.add(entry)
    return writer.finish()[heading:]
