"""A page's JSON-LD."""

from collections.abc import Iterable
from typing import Any

import orjson

from veracity.scoring.parsing.limits import MAX_JSON_LD_NESTING, MAX_JSON_LD_OBJECTS

_CONTROLS_TO_SPACES = bytes(max(code, ord(" ")) for code in range(256))


def read_json_ld(scripts: Iterable[str]) -> list[dict[str, Any]]:
    """Top-level objects, with lists and `@graph` unpacked. A script that is broken or nested too deeply is left out."""
    objects: list[dict[str, Any]] = []
    for script in scripts:
        # Publishers leave raw line breaks in strings, and comment or CDATA marks around the data.
        source = script.encode().translate(_CONTROLS_TO_SPACES).strip(b" /*;<>!-")
        source = source.removeprefix(b"[CDATA[").removesuffix(b"]]") if source.startswith(b"[CDATA[") else source
        try:
            data = orjson.loads(source.strip(b" /*"))
        except orjson.JSONDecodeError:
            continue
        if source.count(b"{") + source.count(b"[") <= MAX_JSON_LD_NESTING or _is_shallow(data):
            objects += _unpack(data)
    return objects[:MAX_JSON_LD_OBJECTS]


def _unpack(data: object) -> list[dict[str, Any]]:
    if isinstance(data, list):
        return [found for item in data for found in _unpack(item)]
    if not isinstance(data, dict):
        return []
    if "@graph" not in data:
        return [data]
    graph = _unpack(data.pop("@graph"))
    return [data, *graph] if "@type" in data else graph


def _is_shallow(data: object) -> bool:
    level = [data]
    for _ in range(MAX_JSON_LD_NESTING):
        level = [
            child
            for item in level
            if isinstance(item, dict | list)
            for child in (item.values() if isinstance(item, dict) else item)
            if type(child) in (dict, list)
        ]
        if not level:
            return True
    return False
