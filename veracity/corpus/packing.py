"""Long lists of addresses as one value: a row for each link would cost ten times as much to store."""

from collections.abc import Iterable

from isal import isal_zlib


def pack(lines: Iterable[str]) -> bytes:
    text = "\n".join(lines)
    return isal_zlib.compress(text.encode(), 1) if text else b""


def unpack(packed: bytes) -> list[str]:
    return isal_zlib.decompress(packed).decode().split("\n") if packed else []
