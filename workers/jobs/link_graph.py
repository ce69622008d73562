"""Works out inlinks and PageRank among the stored pages and their sites."""

from array import array
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from veracity.corpus.database import Database
from veracity.corpus.facts.generations import write_rows
from veracity.corpus.packing import unpack
from veracity.corpus.schema.graph import page_links, sites
from veracity.corpus.schema.pages import contents, pages
from veracity.scoring.pagerank import pagerank

KEPT_INLINKS = 50

Nodes = NDArray[np.int32]


def write_link_graph(database: Database, generation: int) -> None:
    with database.read() as connection:
        columns = (pages.c[name] for name in ("id", "url", "requested_url", "site", "reliability"))
        stored = connection.execute(select(*columns).where(pages.c.gone_at.is_(None)).order_by(pages.c.id)).all()
        node_of_id = {page.id: node for node, page in enumerate(stored)}
        node_of = {page.requested_url: node for node, page in enumerate(stored)}
        node_of |= {page.url: node for node, page in enumerate(stored)}
        from_nodes, to_nodes = array("i"), array("i")
        linking = select(contents.c.page_id, contents.c.links, contents.c.nofollow)
        for row in connection.execute(linking.execution_options(yield_per=500)):
            if (node := node_of_id.get(row.page_id)) is not None:
                endorsed = set(unpack(row.links)).difference(unpack(row.nofollow))
                linked = {node_of[url] for url in endorsed if url in node_of} - {node}
                to_nodes.extend(linked)
                from_nodes.extend([node] * len(linked))
    sources, targets = np.array(from_nodes, np.int32), np.array(to_nodes, np.int32)
    number_of = {site: number for number, site in enumerate(sorted({page.site for page in stored}))}
    site_of = np.array([number_of[page.site] for page in stored], np.int32)
    ids = np.array([page.id for page in stored], np.int64)
    reliability = np.array([page.reliability for page in stored], np.float64)
    write_rows(database, page_links, generation, _page_rows(ids, site_of, sources, targets))
    write_rows(database, sites, generation, _site_rows(list(number_of), site_of, reliability, sources, targets))


def _page_rows(ids: NDArray[np.int64], site_of: Nodes, sources: Nodes, targets: Nodes) -> Iterator[dict[str, Any]]:
    rank = pagerank(len(ids), sources, targets)
    same_site = site_of[sources] == site_of[targets]
    _, linked_from_outside = _distinct(site_of[sources[~same_site]], targets[~same_site])
    inlinking_sites = np.bincount(linked_from_outside, minlength=len(ids))
    counts = np.bincount(targets, minlength=len(ids))
    by_target = sources[np.lexsort((sources, same_site, targets))]
    for node, start in enumerate(np.cumsum(counts) - counts):
        yield {
            "page_id": int(ids[node]),
            "pagerank": float(rank[node]),
            "inlinks": int(counts[node]),
            "inlinking_sites": int(inlinking_sites[node]),
            "sources": ids[by_target[start : start + min(counts[node], KEPT_INLINKS)]].tolist(),
        }


def _site_rows(
    names: list[str], site_of: Nodes, reliability: NDArray[np.float64], sources: Nodes, targets: Nodes
) -> Iterator[dict[str, Any]]:
    across = site_of[sources] != site_of[targets]
    from_sites, to_sites = _distinct(site_of[sources[across]], site_of[targets[across]])
    rank = pagerank(len(names), from_sites, to_sites)
    known = ~np.isnan(reliability)
    page_counts = np.bincount(site_of, minlength=len(names))
    judged = np.bincount(site_of[known], minlength=len(names))
    total = np.bincount(site_of[known], reliability[known], len(names))
    inlinking = np.bincount(to_sites, minlength=len(names))
    for number, name in enumerate(names):
        yield {
            "site": name,
            "pages": int(page_counts[number]),
            "reliability": float(total[number] / judged[number]) if judged[number] else None,
            "pagerank": float(rank[number]),
            "inlinking_sites": int(inlinking[number]),
        }


def _distinct(sources: Nodes, targets: Nodes) -> tuple[Nodes, Nodes]:
    edges = np.unique(sources.astype(np.int64) << 32 | targets)
    return (edges >> 32).astype(np.int32), (edges & 0xFFFFFFFF).astype(np.int32)
