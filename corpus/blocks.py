"""Sites and pages that are never to be fetched or stored."""

from dataclasses import dataclass
from typing import Self

from sqlalchemy import Connection, select

from corpus.schema.pages import blocks
from corpus.urls import site_of


@dataclass(frozen=True, slots=True)
class Blocklist:
    targets: frozenset[str] = frozenset()

    @classmethod
    def load(cls, connection: Connection) -> Self:
        return cls(frozenset(connection.scalars(select(blocks.c.target))))

    def covers(self, url: str) -> bool:
        return bool(self.targets) and (url in self.targets or site_of(url) in self.targets)
