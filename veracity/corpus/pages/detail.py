"""All that is known of one page."""

from typing import Any

from sqlalchemy import Connection, select

from veracity.corpus.facts import generations
from veracity.corpus.facts.claims import ReadClaims, checked_claims
from veracity.corpus.page_fields import Page, moment
from veracity.corpus.pages.graph import link_contexts
from veracity.corpus.pages.listing import PageFilter, list_pages
from veracity.corpus.schema.graph import page_links
from veracity.corpus.schema.pages import history, pages

HISTORY_SHOWN = 100
INLINKS_SHOWN = 100
_ID_LIMIT = 2**63


def page_detail(connection: Connection, page_id: int, read: ReadClaims | None, *, text: bool = False) -> Page | None:
    """A page as it is listed, with its claims checked, and `inlinks`, `history`, `checked_at` and `due_at`."""
    found = list_pages(connection, PageFilter(ids=[page_id]), text=text) if 0 <= page_id < _ID_LIMIT else []
    if not found:
        return None
    timing = connection.execute(select(pages.c.checked_at, pages.c.revisit_after).where(pages.c.id == page_id)).one()
    return found[0] | {
        "claims": checked_claims(connection, [page_id], read)[page_id],
        "inlinks": _inlinks(connection, page_id),
        "history": _history(connection, page_id),
        "checked_at": moment(timing.checked_at),
        "due_at": moment(timing.checked_at + timing.revisit_after),
    }


def _inlinks(connection: Connection, page_id: int) -> dict[str, Any]:
    """`pages`, `sites` and `pagerank` are within the corpus, and `reported` is a provider's count. None is unknown."""
    (context,) = link_contexts(connection, [page_id])
    current = page_links.c.generation == generations.current(connection)
    graph = connection.execute(select(page_links).where(current, page_links.c.page_id == page_id)).first()
    return {
        "urls": list(context.inlinks or ())[:INLINKS_SHOWN],
        "pages": graph.inlinks if graph else None,
        "sites": graph.inlinking_sites if graph else None,
        "pagerank": graph.pagerank if graph else None,
        "reported": context.reported_inlinks,
    }


def _history(connection: Connection, page_id: int) -> list[dict[str, Any]]:
    """The latest version first."""
    shown = history.c["fetched_at", "reliability", "verdict", "type", "model", "findings", "content_hash"]
    query = select(*shown).where(history.c.page_id == page_id).order_by(history.c.fetched_at.desc(), history.c.model)
    rows = connection.execute(query.limit(HISTORY_SHOWN)).mappings()
    return [{**row, "fetched_at": moment(row["fetched_at"])} for row in rows]
