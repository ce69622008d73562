"""Stored pages as models need them: their features, and their places in the archive."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import select

from corpus.database import Database
from corpus.graph import link_contexts
from corpus.pages import PageFilter
from corpus.records import LinkContext
from corpus.schema.pages import contents, pages

_BATCH = 200


@dataclass(frozen=True, slots=True)
class StoredFeatures:
    url: str
    site: str
    verdict: str
    type: str
    features: bytes
    context: LinkContext


def stream_features(database: Database, where: PageFilter) -> Iterator[list[StoredFeatures]]:
    """Batches in id order, with no long transaction."""
    query = select(pages.c.id, pages.c.url, pages.c.site, pages.c.verdict, pages.c.type, contents.c.features)
    query = query.join_from(pages, contents, contents.c.page_id == pages.c.id).where(*where.conditions())
    after = -1
    while True:
        with database.read() as connection:
            rows = connection.execute(query.where(pages.c.id > after).order_by(pages.c.id).limit(_BATCH)).all()
            contexts = link_contexts(connection, [row.id for row in rows])
        if not rows:
            return
        yield [
            StoredFeatures(row.url, row.site, row.verdict, row.type, row.features, context)
            for row, context in zip(rows, contexts, strict=True)
        ]
        after = rows[-1].id
