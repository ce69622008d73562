"""What is known of a page's stored version, and when the page is due to be fetched again."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select

from veracity.corpus.database import batches
from veracity.corpus.records import latest_real_time
from veracity.corpus.schema.pages import pages
from veracity.corpus.urls import url_id

_HOUR = 3600.0
FIRST_INTERVAL = 24 * _HOUR
_SHORTEST_INTERVAL = _HOUR
_LONGEST_INTERVAL = 60 * 24 * _HOUR


def believed(at: float) -> float:
    """A version that is dated in the future counts as the oldest, or it would keep out all that follow."""
    return at if at <= latest_real_time() else 0.0


@dataclass(frozen=True, slots=True)
class Version:
    url: str
    title: str
    content_hash: str
    fetched_at: float
    payload_digest: str | None
    etag: str | None
    last_modified: str | None
    checked_at: float
    revisit_after: float
    segment: str = ""

    def is_due(self, now: float) -> bool:
        return now >= believed(self.checked_at) + self.revisit_after

    def next_interval(self, changed: bool) -> float:
        """Halved after a change and doubled without one, so that it settles near the page's own pace."""
        return min(max(self.revisit_after * (0.5 if changed else 2), _SHORTEST_INTERVAL), _LONGEST_INTERVAL)


_BY_ID = select(*(pages.c[name] for name in Version.__slots__)).where(pages.c.id.in_(bindparam("ids", expanding=True)))


def versions_of(connection: Connection, urls: Iterable[str]) -> dict[str, Version]:
    return {
        row.url: Version(*row) for ids in batches(map(url_id, urls)) for row in connection.execute(_BY_ID, {"ids": ids})
    }
