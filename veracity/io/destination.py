"""Where results go, and in what format: standard output, or a file that appears whole or not at all."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO, Self, TextIO

from veracity.corpus.errors import VeracityError
from veracity.io.compression import CODECS, Codec
from veracity.io.streams import suffix_of


class FileFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSONL = "jsonl"
    PARQUET = "parquet"
    WARC = "warc"
    ARFF = "arff"


TABULAR = (FileFormat.TABLE, FileFormat.CSV, FileFormat.JSONL, FileFormat.PARQUET)
_BY_SUFFIX = {f".{form}": form for form in FileFormat} | {".ndjson": FileFormat.JSONL, ".txt": FileFormat.TABLE}
_BINARY = (FileFormat.PARQUET, FileFormat.WARC)
_OTHER_PACKING = (".7z", ".br", ".bz2", ".lz", ".lz4", ".lzma", ".rar", ".sz", ".tar", ".tgz", ".xz", ".z", ".zip")


@dataclass(frozen=True, slots=True)
class Destination:
    form: FileFormat
    path: Path | None = None
    """None is standard output."""

    @classmethod
    def of(cls, form: str | None, path: Path | None, allowed: Sequence[FileFormat] = TABULAR) -> Self:
        """The format that is named, else the one that the file's suffix implies, else a table."""
        path = None if path == Path("-") else path
        choices = ", ".join(allowed)
        if path and path.suffix.lower() in _OTHER_PACKING:
            raise VeracityError(f"{path}: {path.suffix} cannot be written; end the name in .gz or .zst to compress it")
        if path and not form:
            form = _BY_SUFFIX.get(suffix_of(path))
            if form is None:
                raise VeracityError(f"{path}: the name does not tell the format; give --format ({choices})")
        form = (form or FileFormat.TABLE).lower()
        if form not in allowed:
            raise VeracityError(f"the format cannot be {form} here; choose from {choices}")
        if form in _BINARY and path is None and sys.stdout.isatty():
            raise VeracityError(f"{form} is not for a terminal; give --output FILE")
        chosen = cls(FileFormat(form), path)
        if path and chosen.codec and form == FileFormat.PARQUET:
            raise VeracityError(f"{path}: Parquet is compressed already; leave out {path.suffix}")
        return chosen

    @property
    def codec(self) -> Codec | None:
        return CODECS.get(self.path.suffix.lower()) if self.path else None

    @contextmanager
    def binary(self) -> Iterator[BinaryIO]:
        if self.path is None:
            yield sys.stdout.buffer
        else:
            with whole_file(self.path) as file:
                yield file

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        if self.path is None:
            if isinstance(sys.stdout, TextIOWrapper):  # data is UTF-8 in any locale
                sys.stdout.reconfigure(encoding=None if self.form is FileFormat.TABLE else "utf-8", errors="replace")
            yield sys.stdout
            return
        with whole_file(self.path) as file:
            stream = self.codec.writer(file) if self.codec else file
            text = TextIOWrapper(stream, encoding="utf-8", errors="replace", newline="")
            try:
                yield text
            finally:
                text.detach()
                if stream is not file:
                    stream.close()


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """Fails at once if the file cannot be written. It replaces what was there only if the block ends without error."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced, and a folder is refused
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    partial = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.partial")
    if target.exists() and not os.access(target, os.W_OK):
        raise VeracityError(f"{path} cannot be written: Permission denied")
    try:
        file = partial.open("xb")
    except OSError as error:
        cause = error.strerror if target.parent.is_dir() else f"there is no folder {path.parent}"
        raise VeracityError(f"{path} cannot be written: {cause}") from None
    try:
        with file:
            if target.exists():
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
