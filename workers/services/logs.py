"""The services' log: a JSON object a line, in one file that waiting commands follow."""

import json
import logging
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from logging.handlers import WatchedFileHandler
from pathlib import Path
from typing import Any

import orjson

_ROTATE_AT_BYTES = 20 * 2**20
_CONTEXT = ("url", "job", "crawl")


def log_path(home: Path) -> Path:
    return home / "logs" / "services.log"


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "process": record.processName,
            "message": record.getMessage().encode(errors="replace").decode(),
        }
        line |= {name: getattr(record, name) for name in _CONTEXT if hasattr(record, name)}
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()


def log_to_file(home: Path) -> None:
    handler = WatchedFileHandler(log_path(home), encoding="utf-8")
    handler.setFormatter(_JsonLines())
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    logging.raiseExceptions = False  # a full disk must not stop the work that could free it
    logging.getLogger("rq").setLevel(logging.WARNING)


def warn_in_log(home: Path, message: str) -> None:
    """For a command, whose own logging does not go to the file."""
    record = logging.makeLogRecord({"levelname": "WARNING", "msg": message})
    with suppress(OSError), log_path(home).open("a", encoding="utf-8") as file:
        print(_JsonLines().format(record), file=file)


def rotate(home: Path) -> None:
    """Keeps one earlier file."""
    path = log_path(home)
    with suppress(OSError):
        if path.stat().st_size > _ROTATE_AT_BYTES:
            path.replace(path.with_suffix(".log.1"))


class LogFollower:
    def __init__(self, home: Path) -> None:
        self._path = log_path(home)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.touch()
        self._offset = self._path.stat().st_size

    def news(self) -> Iterator[dict[str, Any]]:
        """The lines written since the last call."""
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            if file.seek(0, 2) < self._offset:
                self._offset = 0
            file.seek(self._offset)
            whole, newline, _ = file.read().rpartition(b"\n")
            self._offset += len(whole) + len(newline)
            for line in whole.splitlines():
                # A crash in native code writes plain text to standard error, which is this file too.
                with suppress(orjson.JSONDecodeError):
                    if line.startswith(b"{"):
                        yield orjson.loads(line)
