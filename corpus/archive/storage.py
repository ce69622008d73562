"""Where segments are kept: a folder, or S3-compatible storage."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from corpus.errors import VeracityError, describe

SUFFIX = ".warc.gz"


class StorageUnavailable(VeracityError):
    """The storage is away or full. The same call may work later."""


class Storage(Protocol):
    def put(self, name: str, data: bytes) -> None:
        """Keep a segment, whole or not at all. It is durable when this returns."""

    def get(self, name: str) -> bytes:
        """Raises FileNotFoundError if there is no such segment."""

    def delete(self, name: str) -> None: ...

    def names(self) -> Iterator[str]:
        """Every segment, oldest first."""


def open_storage(location: str) -> Storage:
    if location.startswith("s3://"):
        return Bucket(location)
    if "://" in location:
        raise VeracityError("setting archive.url: give a folder or an s3:// address")
    return Folder(Path(location).expanduser())


def _key(name: str) -> str:
    """A folder a day, since names start with their date."""
    return f"{name[:8]}/{name}{SUFFIX}"


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root

    def put(self, name: str, data: bytes) -> None:
        path = self.root / _key(name)
        partial = path.with_name(f".{name}.{secrets.token_hex(4)}.partial")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
            _sync_folder(path.parent)
            _sync_folder(self.root)
        except OSError as error:
            with suppress(OSError):
                partial.unlink()
            raise StorageUnavailable(f"archive {self.root}: {error.strerror}") from error

    def get(self, name: str) -> bytes:
        return (self.root / _key(name)).read_bytes()

    def delete(self, name: str) -> None:
        (self.root / _key(name)).unlink(missing_ok=True)

    def names(self) -> Iterator[str]:
        return (path.name.removesuffix(SUFFIX) for path in sorted(self.root.glob(f"*/*{SUFFIX}")))


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class Bucket:
    """Credentials and endpoint come from the usual `AWS_*` variables."""

    def __init__(self, url: str) -> None:
        try:
            from obstore.exceptions import BaseError
            from obstore.store import S3Store
        except ImportError:
            raise VeracityError("S3 needs the `cluster` extra: pip install '.[cluster]'") from None
        self._url = url
        self._error = BaseError
        self._store = S3Store.from_url(url)

    def put(self, name: str, data: bytes) -> None:
        with self._reaching():
            self._store.put(_key(name), data, use_multipart=False)

    def get(self, name: str) -> bytes:
        with self._reaching():
            return bytes(self._store.get(_key(name)).bytes())

    def delete(self, name: str) -> None:
        with self._reaching():
            self._store.delete(_key(name))

    def names(self) -> Iterator[str]:
        with self._reaching():
            for listing in self._store.list():
                keys = (item["path"].rpartition("/")[2] for item in listing)
                yield from (key.removesuffix(SUFFIX) for key in keys if key.endswith(SUFFIX))

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except self._error as error:
            cause = describe(error).partition("Debug source")[0]
            raise StorageUnavailable(f"archive {self._url}: {cause}") from error
