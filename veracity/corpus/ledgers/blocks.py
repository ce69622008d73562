"""Sites and pages that are never to be fetched or stored."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import Connection, select

from veracity.corpus.database import add_rows
from veracity.corpus.ledgers.removals import remove_rows
from veracity.corpus.page_fields import moment
from veracity.corpus.schema.pages import blocks
from veracity.corpus.urls import site_of


@dataclass(frozen=True, slots=True)
class Blocklist:
    targets: frozenset[str] = frozenset()

    @classmethod
    def load(cls, connection: Connection) -> Self:
        return cls(frozenset(connection.scalars(select(blocks.c.target))))

    def covers(self, url: str) -> bool:
        """An address covers its parts, which differ in their fragments."""
        return bool(self.targets) and not self.targets.isdisjoint((url, url.partition("#")[0], site_of(url)))


def add_blocks(connection: Connection, targets: Iterable[str]) -> None:
    add_rows(connection, blocks, [{"target": target, "created_at": time.time()} for target in targets])


def remove_blocks(connection: Connection, targets: Iterable[str]) -> int:
    return remove_rows(connection, blocks, blocks.c.target.in_(list(targets)))


def list_blocks(connection: Connection) -> list[dict[str, Any]]:
    rows = connection.execute(select(blocks).order_by(blocks.c.target))
    return [{"target": row.target, "blocked_at": moment(row.created_at)} for row in rows]
