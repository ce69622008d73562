"""Reconciles the corpus's claims: all of them for a new generation, or those of a few pages within the current one."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from sys import intern
from typing import Any

from sqlalchemy import Connection, delete, exists, select

from veracity.corpus.database import Database, add_rows, advance, batches
from veracity.corpus.facts.generations import current, write_rows
from veracity.corpus.facts.listing import meanings_of, trust_of_sites
from veracity.corpus.page_fields import CLAIM_FIELDS
from veracity.corpus.records import TREATMENT, Claim, Status
from veracity.corpus.schema.facts import WITNESS, facts, meanings, site_trust, statements
from veracity.corpus.schema.pages import claims, pages
from veracity.corpus.urls import source_of
from veracity.scoring.claims.treatment import Treatment
from veracity.scoring.duplicates import duplicate_groups
from veracity.scoring.truth.facts.ballots import Ballot, ballot_of, gather
from veracity.scoring.truth.facts.matching import Item, Matcher, Meanings, Origin, Statement, key_of, learn_meanings
from veracity.scoring.truth.facts.settling import Reconciliation, Settled
from veracity.scoring.verify.weighing import FEWEST_SITES
from veracity.workers.evidence.treatments import Question, answered, questions_of

KEPT_RIVALS = 20
REFRESHED_TREATMENTS = 20
"""Someone waits for a refresh, so the rest are left to the periodic job."""

Share = Callable[[Sequence[str]], None]
"""Tells other processes which statements are about to be answered, so that they may read ahead."""


def write_facts(database: Database, generation: int, share: Share | None = None) -> None:
    ballots, learnt = corpus_ballots(database, share)
    reconciled = Reconciliation(ballots)
    names = ({"kind": kind, "name": name, "meaning": meaning} for (kind, name), meaning in learnt.items())
    standings = ({"site": site, **asdict(standing)} for site, standing in reconciled.standings().items())
    write_rows(database, meanings, generation, names)
    write_rows(database, facts, generation, map(_fact_row, reconciled.facts))
    write_rows(database, statements, generation, (row for fact in reconciled.facts for row in _statement_rows(fact)))
    write_rows(database, site_trust, generation, standings)


def corpus_ballots(database: Database, share: Share | None = None) -> tuple[list[Ballot], Meanings]:
    with database.read() as connection:
        query = select(pages.c.id, pages.c.site, pages.c.reliability, pages.c.fingerprint)
        claiming = connection.execute(query.where(exists().where(claims.c.page_id == pages.c.id)).order_by(pages.c.id))
        rows = claiming.all()
        groups = duplicate_groups([row.fingerprint for row in rows]).tolist()
        origins = {
            row.id: Origin(row.id, source_of(row.site), row.reliability, rows[group].id)
            for row, group in zip(rows, groups, strict=True)
        }
        found = connection.execute(select(claims).execution_options(yield_per=2_000))
        stated = [_statement(row, origins[row.page_id]) for row in found if row.page_id in origins]
    learnt = learn_meanings(stated)
    items, questions = _sorted_out(gather(stated, Matcher(stated, learnt)))
    questions = [question for question in questions if question.sites >= FEWEST_SITES]
    if share:
        share([question.treatment.statement for question in questions])
    return [*(ballot_of(item, about) for item, about in items.items()), *answered(database, questions)], learnt


def refresh_facts(database: Database, page_ids: Collection[int]) -> None:
    """Reconcile the items that these pages speak of, or spoke of, with the trust and names last computed."""
    _refresh_values(database, set(page_ids))
    _refresh_treatments(database, set(page_ids))


def _refresh_values(database: Database, ids: set[int]) -> None:
    with database.write() as connection:
        # The lock under which generations are switched. It also puts refreshes in one order.
        advance(connection, "generations_finished")
        generation = current(connection)
        items, _ = _items_of(connection, ids)
        stated = _stored(connection, generation, statements.c.page_id, ids)
        touched = {item.id for item in items} | {row.fact_id for row in stated if row.kind != TREATMENT}
        known = {
            row.id: Item(row.id, None if row.identifier else row.name_key, row.attribute_key)
            for row in _stored(connection, generation, facts.c.id, touched)
        }
        for row in _stored(connection, generation, statements.c.fact_id, touched):
            if row.page_id not in ids:
                origin = Origin(row.page_id, row.site, row.reliability, row.copy_group)
                items.setdefault(known[row.fact_id], []).append(_statement(row, origin))
        ballots = [ballot_of(item, about) for item, about in _with_copies_found(connection, items, ids).items()]
        standings = trust_of_sites(connection, {vote.origin.site for ballot in ballots for vote in ballot.votes})
        settled = Reconciliation(ballots, {site: standing["trust"] for site, standing in standings.items()}).facts
        for column in (facts.c.id, statements.c.fact_id):
            for some in batches(touched):
                connection.execute(
                    delete(column.table).where(column.table.c.generation == generation, column.in_(some))
                )
        _add(connection, generation, settled)


def _refresh_treatments(database: Database, ids: set[int]) -> None:
    with database.read() as connection:
        _, questions = _items_of(connection, ids)
        generation = current(connection)
        spoken = {row.fact_id for row in _stored(connection, generation, statements.c.page_id, ids)}
        stored = _stored(connection, generation, facts.c.id, spoken | {question.item.id for question in questions})
        known = {
            row.id: Question(Item(row.id, row.name_key, row.attribute_key), Treatment.of(row.object, row.attribute), ())
            for row in stored
            if row.kind == TREATMENT
        }
    raised = [
        replace(question, treatment=known.pop(question.item.id, question).treatment)
        for question in questions
        if question.item.id in known or question.sites >= FEWEST_SITES
    ]
    # What is left are facts that the pages spoke of, and may no longer.
    asked = [*raised, *known.values()][:REFRESHED_TREATMENTS]
    if not asked:
        return
    # Reading takes too long for a transaction that writes.
    settled = Reconciliation(answered(database, asked)).facts
    with database.write() as connection:
        advance(connection, "generations_finished")
        generation, touched = current(connection), [question.item.id for question in asked]
        connection.execute(delete(facts).where(facts.c.generation == generation, facts.c.id.in_(touched)))
        stale = delete(statements).where(statements.c.generation == generation, statements.c.fact_id.in_(touched))
        connection.execute(stale.where(statements.c.position == WITNESS))
        for some in batches(ids):
            connection.execute(stale.where(statements.c.page_id.in_(some)))
        _add(connection, generation, settled)


def _add(connection: Connection, generation: int, settled: Sequence[Settled]) -> None:
    add_rows(connection, facts, [_fact_row(fact) | {"generation": generation} for fact in settled])
    rows = [row | {"generation": generation} for fact in settled for row in _statement_rows(fact)]
    add_rows(connection, statements, rows)


def _items_of(connection: Connection, page_ids: Collection[int]) -> tuple[dict[Item, list[Statement]], list[Question]]:
    stated = _current_statements(connection, page_ids)
    return _sorted_out(gather(stated, Matcher(stated, learn_meanings(stated, _known_meanings(connection, stated)))))


def _sorted_out(items: Mapping[Item, list[Statement]]) -> tuple[dict[Item, list[Statement]], list[Question]]:
    """The items whose values are voted on, and the treatments, which are put to the reader."""
    treatments = {item: about for item, about in items.items() if about[0].claim.kind == TREATMENT}
    return {item: about for item, about in items.items() if item not in treatments}, questions_of(treatments)


def _current_statements(connection: Connection, page_ids: Collection[int]) -> list[Statement]:
    query = select(claims, pages.c.site, pages.c.reliability).join_from(claims, pages, pages.c.id == claims.c.page_id)
    rows = (row for ids in batches(page_ids) for row in connection.execute(query.where(claims.c.page_id.in_(ids))))
    return [_statement(row, Origin(row.page_id, source_of(row.site), row.reliability, row.page_id)) for row in rows]


def _known_meanings(connection: Connection, stated: Sequence[Statement]) -> Meanings:
    texts = {text for s in stated for text in (s.claim.object, s.claim.attribute, s.claim.value)}
    texts |= {Treatment.of(s.claim.object, s.claim.attribute).condition for s in stated}
    return meanings_of(connection, set(map(key_of, texts)))


def _stored(connection: Connection, generation: int, column: Any, values: Collection[int]) -> Iterator[Any]:
    query = select(column.table).where(column.table.c.generation == generation)
    for some in batches(values):
        yield from connection.execute(query.where(column.in_(some))).all()


def _with_copies_found(
    connection: Connection, items: Mapping[Item, list[Statement]], fresh: Collection[int]
) -> dict[Item, list[Statement]]:
    """A fresh page joins the group of any page that it duplicates, among those that speak of the same items."""
    origins = {statement.origin.page_id: statement.origin for about in items.values() for statement in about}
    prints: dict[int, bytes] = {}
    for ids in batches(origins):
        rows = connection.execute(select(pages.c.id, pages.c.fingerprint).where(pages.c.id.in_(ids)))
        prints |= {row.id: row.fingerprint for row in rows}
    ordered = sorted(origins, key=lambda page_id: (page_id in fresh, page_id))
    firsts = duplicate_groups([prints.get(page_id, b"") for page_id in ordered]).tolist()
    for page_id, first in zip(ordered, firsts, strict=True):
        if page_id in fresh:
            origins[page_id] = replace(origins[page_id], copy_group=origins[ordered[first]].copy_group)
    return {item: [replace(s, origin=origins[s.origin.page_id]) for s in about] for item, about in items.items()}


def _statement(row: Any, origin: Origin) -> Statement:
    claim = Claim(intern(row.kind), row.object, intern(row.attribute), row.value, row.evidence, row.identifier)
    return Statement(origin, row.position, claim)


def _fact_row(fact: Settled) -> dict[str, Any]:
    ballot, chosen = fact.ballot, fact.rivals[0]
    name, attribute = ballot.names
    rivals = fact.rivals[:KEPT_RIVALS]
    return {
        "id": ballot.item.id,
        "kind": ballot.kind,
        "object": name,
        "attribute": attribute,
        "value": chosen.value,
        "confidence": chosen.confidence,
        "sources": len(chosen.votes),
        "votes": len(ballot.votes),
        "disputed": sum(bool(rival.votes) for rival in fact.rivals) > 1,
        "identifier": ballot.identifier,
        "name_key": ballot.item.name_key or key_of(name),
        "attribute_key": ballot.item.attribute_key,
        "rivals": [{"value": r.value, "confidence": r.confidence, "sources": len(r.votes)} for r in rivals],
        "basis": ballot.finding and ballot.finding.basis,
    }


def _statement_rows(fact: Settled) -> Iterator[dict[str, Any]]:
    votes = set(map(id, fact.ballot.votes))
    unread = [(one, "", Status.UNCONFIRMED) for one in fact.ballot.finding.raised] if fact.ballot.finding else []
    for statement, rival, status in (*zip(fact.ballot.statements, fact.stated, fact.statuses, strict=True), *unread):
        origin = statement.origin
        yield {name: getattr(statement.claim, name) for name in CLAIM_FIELDS} | {
            "page_id": origin.page_id,
            "position": statement.position,
            "fact_id": fact.ballot.item.id,
            "site": origin.site,
            "reliability": origin.reliability,
            "copy_group": origin.copy_group,
            "rival": rival,
            "counted": id(statement) in votes,
            "status": status.value,
        }
