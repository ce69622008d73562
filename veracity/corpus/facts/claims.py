"""A stored page's claims, and how each fares against the facts."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, select

from veracity.corpus.database import batches
from veracity.corpus.facts.generations import current
from veracity.corpus.page_fields import CLAIM_FIELDS, Page
from veracity.corpus.records import FINDER, TREATMENT, UNREAD, Claim, Status, treatment_status
from veracity.corpus.schema.facts import facts, statements
from veracity.corpus.schema.pages import claims, pages

ReadClaims = Callable[[Sequence[Claim]], list[Claim]]
"""Gives one page's treatment claims their stances, and drops those that have none."""

_OF_FACT = ("value", "confidence", "sources", "votes")


def claims_of(connection: Connection, page_ids: Collection[int], read: ReadClaims | None) -> dict[int, list[Claim]]:
    """Without `read`, treatment claims are left out. The stances of an earlier finder are read anew."""
    made: dict[int, list[Claim]] = {page_id: [] for page_id in page_ids}
    query = select(claims.c.page_id, pages.c.finder, *(claims.c[name] for name in CLAIM_FIELDS))
    query = query.join_from(claims, pages, pages.c.id == claims.c.page_id).order_by(*claims.primary_key)
    query = query if read else query.where(claims.c.kind != TREATMENT)
    for ids in batches(made):
        for page_id, finder, *fields in connection.execute(query.where(claims.c.page_id.in_(ids))):
            claim = Claim(*fields)
            is_stale = claim.kind == TREATMENT and finder < FINDER
            made[page_id].append(replace(claim, value=UNREAD) if is_stale else claim)
    return {page_id: read(own) for page_id, own in made.items()} if read else made


def with_claims_read(page: Page, read: ReadClaims | None) -> Page:
    """A result that was kept with some of its claims unread."""
    made = [Claim(**claim) for claim in page["claims"]]
    shown = read(made) if read else [claim for claim in made if claim.kind != TREATMENT]
    return page | {"claims": list(map(shown_claim, shown))}


def shown_claim(claim: Claim) -> dict[str, Any]:
    return {name: getattr(claim, name) for name in CLAIM_FIELDS}


def checked_claims(
    connection: Connection, page_ids: Collection[int], read: ReadClaims | None
) -> dict[int, list[dict[str, Any]]]:
    """Each page's claims with their `status` and `fact`. One made since the last reconciling is `unconfirmed`."""
    settled = (facts.c.generation == statements.c.generation) & (facts.c.id == statements.c.fact_id)
    of_fact = [facts.c[name].label(f"fact_{name}") for name in _OF_FACT]
    query = select(statements, *of_fact).join_from(statements, facts, settled)
    query = query.where(statements.c.generation == current(connection))
    rows = (row for ids in batches(page_ids) for row in connection.execute(query.where(statements.c.page_id.in_(ids))))
    reconciled = {(row.page_id, _key(row)): row for row in rows}

    def checked(page_id: int, claim: Claim) -> dict[str, Any]:
        if (row := reconciled.get((page_id, _key(claim)))) is None:
            return shown_claim(claim) | {"status": Status.UNCONFIRMED.value, "fact": None}
        status = treatment_status(claim.value, row.fact_value).value if claim.kind == TREATMENT else row.status
        fact = {name: getattr(row, f"fact_{name}") for name in _OF_FACT}
        return shown_claim(claim) | {"status": status, "fact": {"id": str(row.fact_id), **fact}}

    made = claims_of(connection, page_ids, read)
    return {page_id: [checked(page_id, claim) for claim in own] for page_id, own in made.items()}


def _key(claim: Any) -> tuple[str | None, ...]:
    return claim.kind, claim.object, claim.attribute, claim.identifier, "" if claim.kind == TREATMENT else claim.value
