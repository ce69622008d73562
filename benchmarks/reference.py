"""Reading the reference data."""

import gzip
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import orjson


def read_jsonl(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path) as lines:
        return [orjson.loads(line) for line in lines]


def share(hits: Iterable[object]) -> str:
    found = list(map(bool, hits))
    return f"{sum(found)} of {len(found)} ({sum(found) / max(1, len(found)):.1%})"
