"""Opens a user's file or standard input, plain or gzipped."""

import codecs
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader, BytesIO, TextIOWrapper
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, TextIO, cast

from isal import igzip, isal_zlib

from veracity.corpus.errors import VeracityError

STANDARD_INPUT = Path("-")
UNDECODED = re.compile("[\udc80-\udcff]")
"""What `as_text` makes of a byte that is not UTF-8."""


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path).encode(errors="replace").decode()


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def start_of(stream: BinaryIO) -> bytes:
    return cast(BufferedReader, stream).peek(256)[:256]


@contextmanager
def open_input(path: Path, most_unpacked: int | None = None) -> Iterator[BinaryIO]:
    with ExitStack() as stack:
        stream = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.expanduser().open("rb"))
        if not isinstance(stream, BufferedReader):  # a program has put something else in standard input's place
            stream = BufferedReader(BytesIO(stream.read()))
        if not start_of(stream).startswith(b"\x1f\x8b"):
            yield stream
            return
        try:
            if most_unpacked:
                stream = BytesIO(stream.read())
                # Seeking measures it and keeps nothing, so a bomb costs no memory.
                if _unpacked(stream).seek(most_unpacked + 1) > most_unpacked:
                    raise VeracityError(f"{name_of(path)} unpacks to more than {most_unpacked >> 30} GB")
                stream.seek(0)
            yield _unpacked(stream)
        except (igzip.BadGzipFile, EOFError, isal_zlib.error) as error:  # type: ignore[misc]
            raise VeracityError(f"{name_of(path)} is a damaged gzip file: {error}") from error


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
    if isinstance(stream, BufferedReader) and stream.seekable():
        yield stream
        return
    with TemporaryFile() as spool:
        shutil.copyfileobj(stream, spool)
        spool.seek(0)
        yield spool


def _unpacked(stream: BinaryIO) -> BinaryIO:
    return cast(BinaryIO, igzip.IGzipFile(fileobj=stream, mode="rb"))  # type: ignore[no-untyped-call]
