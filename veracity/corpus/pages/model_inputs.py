"""Stored pages as models need them: their features, and their places in the archive."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection, delete, select, update

from veracity.corpus.archive.entries import Captured, Encoded, Scored, Stored
from veracity.corpus.archive.segment_reader import DamagedArchive, read_segment
from veracity.corpus.database import Database, batches
from veracity.corpus.facts import generations
from veracity.corpus.home import Corpus
from veracity.corpus.pages.graph import link_contexts
from veracity.corpus.pages.listing import PageFilter, is_outdated
from veracity.corpus.pages.storing import store_pages
from veracity.corpus.records import LinkContext
from veracity.corpus.schema.pages import claims, contents, history, pages
from veracity.corpus.urls import url_id

_BATCH = 200
_OF_FETCHING = ("requested_url", "payload_digest", "etag", "last_modified", "checked_at", "revisit_after", "gone_at")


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


def texts_of(database: Database, where: PageFilter, limit: int) -> dict[str, str]:
    """The main text of the first pages, by address. Ids are digests, so the first are a fair sample."""
    query = select(pages.c.url, contents.c.text).join_from(pages, contents, contents.c.page_id == pages.c.id)
    with database.read() as connection:
        return dict(connection.execute(query.where(*where.conditions()).order_by(pages.c.id).limit(limit)).all())


@dataclass(frozen=True, slots=True)
class Archived:
    """A page's stored version, as the archive has it, and how it is judged now."""

    entry: Stored
    segment: str
    position: int
    site: str
    reliability: float | None
    verdict: str
    type: str


def segments_of(
    connection: Connection, where: PageFilter, other_than: tuple[str, str] | None = None
) -> dict[str, list[int]]:
    """The ids of the matching pages, by segment. `other_than` leaves out those judged by a model and findings."""
    query = select(pages.c.segment, pages.c.id).where(*where.conditions()).order_by(pages.c.segment, pages.c.id)
    found: dict[str, list[int]] = {}
    if other_than:
        model, findings = other_than
        query = query.where((pages.c.model != model) | is_outdated(findings))
    for segment, page_id in connection.execute(query):
        found.setdefault(segment, []).append(page_id)
    return found


def segments_of_urls(connection: Connection, urls: Iterable[str]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for ids in batches(map(url_id, urls)):
        for segment, own in segments_of(connection, PageFilter(ids=ids)).items():
            found.setdefault(segment, []).extend(own)
    return found


def read_archived(corpus: Corpus, segment: str, ids: Sequence[int], warn: Callable[[str], None]) -> Iterator[Archived]:
    """Those of the pages whose stored version is still in this segment. Any that the archive has lost are warned of."""
    with corpus.database.read() as connection:
        rows = connection.execute(select(pages).where(pages.c.id.in_(ids), pages.c.segment == segment)).all()
        contexts = link_contexts(connection, [row.id for row in rows])
    wanted = {(row.position, row.url): (row, context) for row, context in zip(rows, contexts, strict=True)}
    with suppress(FileNotFoundError, DamagedArchive):
        for position, held in enumerate(read_segment(corpus.archive.get(segment))):
            if isinstance(held, Captured | Encoded) and (position, held.visit.url) in wanted:
                row, context = wanted.pop((position, held.visit.url))
                page = Stored(held.visit, held, row.content_hash, context)
                yield Archived(page, segment, position, row.site, row.reliability, row.verdict, row.type)
    if wanted:
        warn(f"segment {segment} is missing or damaged, so {len(wanted)} of its pages were left out")


def store_rescored(connection: Connection, scored: Sequence[Scored]) -> None:
    """Replace what was learnt from the pages, and keep all that fetching knows. One that has since changed is left."""
    generations.record_change(connection)
    stored = {
        row.id: row for row in connection.execute(select(pages).where(pages.c.id.in_([p.page_id for p in scored])))
    }
    same = [page for page in scored if page.page_id in stored and stored[page.page_id].fetched_at == page.visit.time]
    for page in same:
        # The same model may judge otherwise once inlinks are known.
        judged = (history.c.fetched_at == page.visit.time) & (history.c.model == page.assessment.model)
        connection.execute(delete(history).where(history.c.page_id == page.page_id, judged))
    store_pages(connection, same)
    for row in (stored[page.page_id] for page in same):
        connection.execute(
            update(pages).where(pages.c.id == row.id), {name: getattr(row, name) for name in _OF_FETCHING}
        )
        if row.gone_at is not None:
            connection.execute(delete(claims).where(claims.c.page_id == row.id))
