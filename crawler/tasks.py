"""A URL on its way through the frontier."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import orjson

from veracity.corpus.urls import site_of

Cookies = Sequence[Sequence[Any]]
"""Rows that begin with their site; see `fetching.cookies`."""


@dataclass(frozen=True, slots=True)
class Task:
    url: str
    depth: int = 0
    is_sitemap: bool = False
    attempt: int = 0
    requested_url: str | None = None
    """Where a chain of redirects began."""
    hops: int = 0
    cookies: Cookies = ()
    """They last for one chain of redirects."""

    def encode(self) -> str:
        """Most tasks are fresh, and are kept short since the frontier may hold millions."""
        fresh = f"{self.url}\t{self.depth}\t{'s' if self.is_sitemap else 'p'}"
        if not self.attempt and not self.hops:
            return fresh
        return f"{fresh}\t{orjson.dumps([self.attempt, self.requested_url, self.hops, self.cookies]).decode()}"

    @classmethod
    def decode(cls, text: str) -> Self:
        url, depth, role, *progress = text.split("\t")
        return cls(url, int(depth), role == "s", *(orjson.loads(progress[0]) if progress else ()))


def offer(url: str, depth: int, is_sitemap: bool = False) -> str:
    """A fresh task as `Frontier.add` takes it: its site, then the task as `Task.encode` writes it."""
    return f"{site_of(url)}\t{url}\t{depth}\t{'s' if is_sitemap else 'p'}"
