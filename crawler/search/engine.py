"""What a search provider has to do."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Listing:
    """One result as the engine sent it. It keeps its place in the ranking even if its address is useless."""

    url: str | None = None
    title: str | None = None
    snippet: str | None = None


Pages = AsyncGenerator[list[Listing], None]


class Engine(Protocol):
    curated: bool

    def pages(self, query: str, wanted: int) -> Pages:
        """The results, best first, one request a page. The caller stops early; a failure is a `ServiceError`."""
