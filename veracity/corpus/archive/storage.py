"""Where segments are kept: a folder, or S3-compatible storage."""

import os
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from veracity.corpus.errors import VeracityError, describe

SUFFIX = ".warc.gz"

_MARK = "archive-id"


class StorageUnavailable(VeracityError):
    """The storage is away or full. The same call may work later."""


class Storage(ABC):
    def put(self, name: str, data: bytes) -> None:
        """Keep a segment, whole or not at all. It is durable when this returns."""
        self._write(_key(name), data)

    def get(self, name: str) -> bytes:
        """Raises FileNotFoundError if there is no such segment."""
        return self._read(_key(name))

    def mark(self) -> int | None:
        """The number that tells this archive from others, if it has been given one."""
        with suppress(FileNotFoundError):
            return int(self._read(_MARK))
        return None

    def set_mark(self, mark: int) -> None:
        self._write(_MARK, b"%d" % mark)

    @abstractmethod
    def delete(self, name: str) -> None: ...

    @abstractmethod
    def names(self) -> Iterator[str]:
        """Every segment, oldest first."""

    @abstractmethod
    def _read(self, key: str) -> bytes: ...

    @abstractmethod
    def _write(self, key: str, data: bytes) -> None: ...


def open_storage(location: str) -> Storage:
    if location.startswith("s3://"):
        return Bucket(location)
    if "://" in location or location.lower().startswith("s3:"):
        raise VeracityError("setting archive.url: give a folder or an s3:// address")
    return Folder(Path(location).expanduser())


def _key(name: str) -> str:
    """A folder a day, since names start with their date."""
    return f"{name[:8]}/{name}{SUFFIX}"


class Folder(Storage):
    def __init__(self, root: Path) -> None:
        self.root = root

    def _write(self, key: str, data: bytes) -> None:
        path = self.root / key
        partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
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

    def _read(self, key: str) -> bytes:
        return (self.root / key).read_bytes()

    def delete(self, name: str) -> None:
        (self.root / _key(name)).unlink(missing_ok=True)

    def names(self) -> Iterator[str]:
        for day in sorted(self.root.glob("*")):
            yield from sorted(path.name.removesuffix(SUFFIX) for path in day.glob(f"*{SUFFIX}"))


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class Bucket(Storage):
    """Credentials and endpoint come from the usual `AWS_*` variables."""

    def __init__(self, url: str) -> None:
        try:
            from obstore.exceptions import BaseError
            from obstore.store import S3Store
        except ImportError:
            raise VeracityError("S3 needs the `cluster` extra: pip install '.[cluster]'") from None
        if "@" in url.split("/")[2]:
            raise VeracityError("setting archive.url: put the keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
        endpoint = next(filter(None, map(os.environ.get, ("AWS_ENDPOINT_URL", "AWS_ENDPOINT"))), "https://")
        if not endpoint.startswith("https://") and not (endpoint.startswith("http://") and os.getenv("AWS_ALLOW_HTTP")):
            raise VeracityError("AWS_ENDPOINT_URL must start with https://, or with http:// if AWS_ALLOW_HTTP=true")
        self._url = url
        self._error = BaseError
        with self._reaching():
            # Callers wait out a long outage themselves, and must stay responsive meanwhile.
            retries = {"max_retries": 3, "retry_timeout": timedelta(seconds=30)}
            self._store = S3Store.from_url(url, retry_config=retries)  # type: ignore[arg-type]

    def delete(self, name: str) -> None:
        with self._reaching():
            self._store.delete(_key(name))

    def names(self) -> Iterator[str]:
        with self._reaching():
            for listing in self._store.list():
                keys = (item["path"].rpartition("/")[2] for item in listing)
                yield from (key.removesuffix(SUFFIX) for key in keys if key.endswith(SUFFIX))

    def _read(self, key: str) -> bytes:
        with self._reaching():
            return bytes(self._store.get(key).bytes())

    def _write(self, key: str, data: bytes) -> None:
        try:
            with self._reaching():
                self._store.put(key, data, use_multipart=False)
        except FileNotFoundError as error:
            raise StorageUnavailable(f"archive {self._url}: there is no such bucket") from error

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except self._error as error:
            cause = describe(error).partition("Debug source")[0]
            raise StorageUnavailable(f"archive {self._url}: {cause}") from error
