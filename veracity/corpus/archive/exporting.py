"""Copies pages out of the archive as a WARC file, with their verdicts beside them."""

import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import BinaryIO

import orjson

from veracity.corpus.archive.members import Member, members
from veracity.corpus.archive.segment_reader import DamagedArchive
from veracity.corpus.archive.segment_writer import Headers, warc_record
from veracity.corpus.archive.storage import Storage
from veracity.corpus.errors import VeracityError
from veracity.corpus.page_fields import Page

_ABOUT = b"software: veracity\r\nformat: WARC File Format 1.1\r\n"


def write_warc(
    archive: Storage,
    placed: Iterable[tuple[Page, str, int]],
    out: BinaryIO,
    *,
    pack: Callable[[bytes], bytes],
    opted_out_text: bool,
) -> None:
    """Each page's record as it was archived, then a `metadata` record that holds its result as JSON.

    `placed` is in the archive's order. Each record goes through `pack` by itself.
    """
    out.write(pack(warc_record("warcinfo", time.time(), {"Content-Type": "application/warc-fields"}, _ABOUT)))
    loaded, held = None, list[Member]()
    for page, segment, position in placed:
        headers: Headers = {"WARC-Target-URI": page["url"], "Content-Type": "application/json"}
        if opted_out_text or not page["opt_outs"]:
            if segment != loaded:
                loaded, held = segment, _entries(archive, segment)
            try:
                member = held[position]
                record = zlib.decompress(member.data, wbits=31)
            except (IndexError, zlib.error):
                raise VeracityError(
                    f"the archive has lost {page['url']}: segment {segment} is damaged or gone"
                ) from None
            out.write(pack(record))
            headers["WARC-Refers-To"] = member.headers["WARC-Record-ID"]
        result = orjson.dumps(page, option=orjson.OPT_UTC_Z)
        out.write(pack(warc_record("metadata", page["fetched_at"].timestamp(), headers, result)))


def _entries(archive: Storage, segment: str) -> list[Member]:
    whole: list[Member] = []
    with suppress(FileNotFoundError, DamagedArchive):
        whole.extend(members(archive.get(segment)))
    return whole[1:]
