"""Reads the link graph and what outside sources say of a page's inlinks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, func, select

from veracity.corpus.database import Database, batches, put_rows
from veracity.corpus.facts import generations
from veracity.corpus.records import LinkContext
from veracity.corpus.schema.crawls import hits, visits
from veracity.corpus.schema.graph import domain_ranks, inlink_lists, page_links
from veracity.corpus.schema.pages import pages


def store_domain_ranks(database: Database, ranks: Iterable[tuple[str, int, int]]) -> int:
    """Keep each site's places by harmonic centrality and by PageRank, and return how many sites there were."""
    count = 0
    for batch in batches(ranks):
        rows = {rank[0]: dict(zip(domain_ranks.c.keys(), rank, strict=True)) for rank in batch}
        database.apply(put_rows, domain_ranks, list(rows.values()))
        count += len(rows)
    return count


def link_contexts(connection: Connection, page_ids: Sequence[int]) -> list[LinkContext]:
    """Each page's inlinks, from the corpus and from providers, and its best search rank. Ask for hundreds at most."""
    sources: defaultdict[int, list[str]] = defaultdict(list)
    of_pages = (page_links.c.generation == generations.current(connection)) & page_links.c.page_id.in_(page_ids)
    linking = dict(connection.execute(select(page_links.c.page_id, page_links.c.sources).where(of_pages)).all())
    wanted = {source for ids in linking.values() for source in ids}
    urls = dict(connection.execute(select(pages.c.id, pages.c.url).where(pages.c.id.in_(wanted))).all())
    for page_id, ids in linking.items():
        # That no stored page links here says nothing of the web, so it stays unknown.
        if ids:
            sources[page_id] += [urls[source] for source in ids if source in urls]

    # Providers were asked about the address that was requested, which may have redirected.
    asked = select(visits.c.url_id, visits.c.page_id).where(visits.c.page_id.in_(page_ids)).distinct().subquery()
    reported: dict[int, int] = {}
    lists = select(asked.c.page_id, inlink_lists.c.sources, inlink_lists.c.total)
    for row in connection.execute(lists.join_from(asked, inlink_lists, asked.c.url_id == inlink_lists.c.url_id)):
        sources[row.page_id] += row.sources
        reported[row.page_id] = max(reported.get(row.page_id, 0), row.total or len(row.sources))

    best = select(asked.c.page_id, func.min(hits.c.rank)).join_from(asked, hits, asked.c.url_id == hits.c.url_id)
    ranks = dict(connection.execute(best.group_by(asked.c.page_id)).all())
    return [
        LinkContext(tuple(dict.fromkeys(sources[id_])) if id_ in sources else None, reported.get(id_), ranks.get(id_))
        for id_ in page_ids
    ]
