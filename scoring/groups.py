"""Cuts a stream of documents into groups to be assessed together."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

# Enough to keep each stage's code warm, and few enough for their trees to fit in memory.
_GROUP_DOCUMENTS = 16
_GROUP_BYTES = 3 * 2**20


def in_groups(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    group: list[T] = []
    size = 0
    for item in items:
        group.append(item)
        size += size_of(item)
        if len(group) >= _GROUP_DOCUMENTS or size >= _GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group
