"""Keeps the archive within the age and size that the user has set, by removing whole segments and their pages."""

import time

from sqlalchemy import Connection, case, func, select, update

from veracity.corpus.facts import generations
from veracity.corpus.home import Corpus
from veracity.corpus.ledgers.segments import SegmentState
from veracity.corpus.options import ArchiveOptions
from veracity.corpus.records import latest_real_time
from veracity.corpus.schema.crawls import segments
from veracity.corpus.schema.labels import labels
from veracity.corpus.schema.pages import pages
from veracity.corpus.upkeep.deleting import remove_pages

_SEGMENTS_PER_CALL = 50
_DAY = 86_400


def expire(corpus: Corpus, options: ArchiveOptions) -> list[str]:
    """Remove some of the segments that are past the limits, and return their names. Call it again for more.

    The database lets go of a segment first, so a crash leaves a file too many, which the next call removes.
    """
    if options.keep_days is None and options.max_gb is None:
        return []
    chosen = corpus.database.ask(_past_limits, options)
    for name in chosen:
        with corpus.database.write() as connection:
            generations.record_change(connection)
            # A worker may have found one of its pages unchanged in the meantime.
            if name in _past_limits(connection, options, name):
                held = connection.scalars(select(pages.c.id).where(pages.c.segment == name)).all()
                remove_pages(connection, held, "removed by the retention settings")
                connection.execute(update(segments).where(segments.c.name == name).values(state=SegmentState.EXPIRED))
    with corpus.database.read() as connection:
        still_there = (segments.c.state == SegmentState.EXPIRED) & (segments.c.size > 0)
        expired = list(connection.scalars(select(segments.c.name).where(still_there).order_by(segments.c.name)))
    for name in expired:
        corpus.archive.delete(name)
        with corpus.database.write() as connection:
            connection.execute(update(segments).where(segments.c.name == name).values(size=0))
    return expired


def renew(connection: Connection, name: str) -> bool:
    """Count a segment as new, since a page of it has been given again. Returns False if it has just been removed."""
    generations.record_change(connection)
    kept = (segments.c.name == name) & (segments.c.state != SegmentState.EXPIRED)
    return connection.execute(update(segments).where(kept).values(created_at=time.time())).rowcount > 0


def _past_limits(connection: Connection, options: ArchiveOptions, only: str | None = None) -> list[str]:
    """A segment is as old as the last check of any page whose current version it holds. Labelled pages are kept."""
    cutoff = time.time() - options.keep_days * _DAY if options.keep_days else 0.0
    total = connection.scalar(select(func.sum(segments.c.size)).where(segments.c.state != SegmentState.EXPIRED)) or 0
    excess = int(total) - options.max_gb * 1e9 if options.max_gb else 0.0
    checked = select(func.max(pages.c.checked_at)).where(pages.c.checked_at <= latest_real_time())
    checked_at = checked.where(pages.c.segment == segments.c.name).scalar_subquery()
    # An ingested WARC's pages may have been fetched long before their segment was made.
    used_at = case((checked_at > segments.c.created_at, checked_at), else_=segments.c.created_at).label("used_at")
    labelled = select(pages.c.segment).join_from(labels, pages, pages.c.id == labels.c.url_id)
    query = select(segments.c.name, segments.c.size, used_at)
    query = query.where(segments.c.state == SegmentState.DONE, segments.c.name.not_in(labelled))
    if excess <= 0:
        query = query.where(segments.c.created_at < cutoff)
    if only:
        query = query.where(segments.c.name == only)
    chosen = []
    for segment in connection.execute(query.order_by(used_at).limit(_SEGMENTS_PER_CALL)).all():
        if excess > 0 or segment.used_at < cutoff:
            chosen.append(segment.name)
            excess -= segment.size
    return chosen
