"""Opens a user's file or standard input, plain or compressed."""

import codecs
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader, BytesIO, FileIO, TextIOWrapper
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, TextIO, cast

from veracity.corpus.errors import VeracityError
from veracity.io.compression import CODECS, Codec, Unpacked

STANDARD_INPUT = Path("-")
UNDECODED = re.compile("[\udc80-\udcff]")
"""What `as_text` makes of a byte that is not UTF-8."""
WARC_SUFFIXES = (".warc", ".wet")

_BUFFER = 1 << 18
_MOST_GROWTH = 200
_ANY_FILE_MAY_UNPACK_TO = 128 << 20


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path).encode(errors="replace").decode()


def suffix_of(path: Path) -> str:
    return Path(path.stem if path.suffix.lower() in CODECS else path.name).suffix.lower()


def start_of(stream: BinaryIO) -> bytes:
    return cast(BufferedReader, stream).peek(256)[:256]


@contextmanager
def open_input(path: Path, most_unpacked: int | None = None) -> Iterator[BinaryIO]:
    if path == STANDARD_INPUT and sys.stdin is None:
        raise VeracityError("standard input is closed")
    with ExitStack() as stack:
        stream = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.expanduser().open("rb"))
        if not isinstance(stream, BufferedReader):  # a program has put something else in standard input's place
            stream = BufferedReader(BytesIO(stream.read()))
        if codec := _codec_of(path, start_of(stream)):
            if most_unpacked:
                stream = BytesIO(packed := stream.read())
                _refuse_bomb(packed, codec, name_of(path), most_unpacked)
            stream = BufferedReader(Unpacked(stream, codec, name_of(path)), _BUFFER)
        yield stream


@contextmanager
def as_text(stream: BinaryIO) -> Iterator[TextIO]:
    """UTF-8, or UTF-16 after its mark. A bad byte becomes a surrogate, so that only its own row need fail."""
    if start_of(stream).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = TextIOWrapper(stream, "utf-16", "replace", newline="")
    else:
        text = TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline="")
    try:
        yield text
    finally:
        if not stream.closed:
            text.detach()  # or it would close standard input


@contextmanager
def as_file(stream: BinaryIO) -> Iterator[BinaryIO]:
    """For the formats that are read from their end."""
    if isinstance(stream, BufferedReader) and isinstance(stream.raw, FileIO) and stream.seekable():
        yield stream
        return
    with TemporaryFile() as spool:
        shutil.copyfileobj(stream, spool)
        spool.flush()
        yield spool


def _codec_of(path: Path, start: bytes) -> Codec | None:
    """The content tells, but for a WARC whose first member is damaged: the others can still be read."""
    named = CODECS.get(path.suffix.lower()) if suffix_of(path) in WARC_SUFFIXES and b"WARC/" not in start else None
    return next((codec for codec in CODECS.values() if codec.mark.match(start)), named)


def _refuse_bomb(packed: bytes, codec: Codec, name: str, most: int) -> None:
    """Measures it and keeps nothing, so a bomb costs no memory."""
    limit = min(most, max(_ANY_FILE_MAY_UNPACK_TO, _MOST_GROWTH * len(packed)))
    content, buffer, size = Unpacked(BytesIO(packed), codec, name), bytearray(_BUFFER), 0
    while more := content.readinto(buffer):
        if (size := size + more) > limit:
            bound = (
                f"{most >> 30} GB"
                if limit == most
                else f"{_MOST_GROWTH} times its size; unpack it first if it is sound"
            )
            raise VeracityError(f"{name} unpacks to more than {bound}")
