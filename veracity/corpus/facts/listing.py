"""Reads reconciled facts. Call these inside one `Database.read`, and they all see one generation."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, func, select, tuple_

from veracity.corpus.database import batches
from veracity.corpus.errors import VeracityError
from veracity.corpus.facts.generations import current
from veracity.corpus.schema.facts import WITNESS, facts, meanings, site_trust, statements
from veracity.corpus.schema.pages import pages

Fact = dict[str, Any]

FACT_FIELDS = ("object", "attribute", "value", "confidence", "sources", "votes", "disputed", "kind", "identifier")
EVIDENCE_PER_VALUE = 20

_ID_LIMIT = 2**63


@dataclass(frozen=True, slots=True)
class FactFilter:
    """Facts must meet every condition given, and any one of a condition's values."""

    kinds: Sequence[str] = ()
    names: Sequence[str] = ()
    """Normalised names of objects. `veracity.operations.facts.fact_filter` makes them from what a user typed."""
    attributes: Sequence[str] = ()
    """Normalised in the same way. A treatment's attribute is its condition."""
    text: str | None = None
    """Part of the object or the attribute. No index serves this one."""
    sites: Sequence[str] = ()
    page_ids: Sequence[int] | None = None
    min_confidence: float | None = None
    min_sources: int | None = None
    min_votes: int | None = None
    """Unlike `min_sources`, this keeps a treatment that many praise and one reliable site denies."""
    disputed: bool = False

    def conditions(self, generation: int) -> Iterator[ColumnElement[bool]]:
        among = {"kind": self.kinds, "name_key": self.names, "attribute_key": self.attributes}
        yield from (facts.c[name].in_(values) for name, values in among.items() if values)
        stated = select(statements.c.fact_id).where(statements.c.generation == generation)
        if self.sites:
            yield facts.c.id.in_(stated.where(statements.c.site.in_(self.sites)))
        if self.page_ids is not None:
            yield facts.c.id.in_(stated.where(statements.c.page_id.in_(self.page_ids)))
        if self.text:
            yield (facts.c.object + " " + facts.c.attribute).icontains(self.text.replace("\0", " "), autoescape=True)
        if self.min_confidence is not None:
            yield facts.c.confidence >= self.min_confidence
        if self.min_sources is not None:
            yield (facts.c.votes >= self.min_sources) & (facts.c.sources >= self.min_sources)
        if self.min_votes is not None:
            yield facts.c.votes >= self.min_votes
        if self.disputed:
            yield facts.c.disputed.is_(True)


def list_facts(
    connection: Connection, where: FactFilter, *, after: str | None = None, limit: int | None = None
) -> list[Fact]:
    """The facts that most sites speak of come first. For the next page, give `cursor_of` the last as `after`."""
    generation = current(connection)
    query = select(facts.c.id, *(facts.c[name] for name in FACT_FIELDS))
    query = query.where(facts.c.generation == generation, *where.conditions(generation))
    if after is not None:
        query = query.where(tuple_(facts.c.votes, facts.c.id) < _read_cursor(after))
    # The sum keeps the planner from walking every fact in index order to find the few that were named.
    is_narrow = where.sites or where.page_ids is not None or where.names or len(where.attributes) > 1
    votes = facts.c.votes + 0 if is_narrow else facts.c.votes
    return list(map(_fact, connection.execute(query.order_by(votes.desc(), facts.c.id.desc()).limit(limit))))


def cursor_of(fact: Fact) -> str:
    return f"{fact['votes']}-{fact['id']}"


def count_facts(connection: Connection) -> int:
    return connection.scalar(select(func.count()).where(facts.c.generation == current(connection))) or 0


def get_fact(connection: Connection, fact_id: int) -> Fact | None:
    """A fact with its `rivals`: each value, the chosen one first, with the votes and copies that state it."""
    if not 0 <= fact_id < _ID_LIMIT:
        return None
    generation = current(connection)
    row = connection.execute(select(facts).where(facts.c.generation == generation, facts.c.id == fact_id)).first()
    if row is None:
        return None
    order = (statements.c.counted.desc(), statements.c.reliability.desc().nulls_last(), statements.c.page_id)
    rank = func.row_number().over(partition_by=statements.c.rival, order_by=order).label("rank")
    ranked = select(statements, rank).where(statements.c.generation == generation, statements.c.fact_id == fact_id)
    stated = ranked.where((statements.c.position != WITNESS) | (statements.c.evidence != "")).subquery()
    trusted = (site_trust.c.generation == generation) & (site_trust.c.site == stated.c.site)
    query = select(stated, pages.c.url, pages.c.title, pages.c.opt_outs, site_trust.c.trust)
    query = query.join_from(stated, pages, pages.c.id == stated.c.page_id).outerjoin(site_trust, trusted)
    evidence: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    shown = ("site", "trust", "url", "title", "reliability", "value", "evidence", "counted", "opt_outs")
    for quote in connection.execute(query.where(stated.c.rank <= EVIDENCE_PER_VALUE).order_by("rank")).mappings():
        evidence[quote["rival"]].append({"page_id": str(quote["page_id"])} | {name: quote[name] for name in shown})
    forms = _forms(connection, generation, fact_id)
    rivals = [rival | {"forms": forms[rival["value"]], "evidence": evidence[rival["value"]]} for rival in row.rivals]
    return _fact(row) | {"rivals": rivals}


def _forms(connection: Connection, generation: int, fact_id: int) -> defaultdict[str, dict[str, int]]:
    """For each rival, how many sites write it in each way."""
    wording = (statements.c.rival, statements.c.value)
    query = select(*wording, func.count()).where(statements.c.generation == generation, statements.c.fact_id == fact_id)
    forms: defaultdict[str, dict[str, int]] = defaultdict(dict)
    counted = query.where(statements.c.counted).group_by(*wording).order_by(func.count().desc(), statements.c.value)
    for rival, value, sites in connection.execute(counted):
        forms[rival][value] = sites
    return forms


def trust_of_sites(connection: Connection, sites: Collection[str]) -> dict[str, dict[str, Any]]:
    """`trust`, and the numbers of `facts`, `supported` and `contradicted`. A site that claims nothing is left out."""
    query = select(site_trust).where(site_trust.c.generation == current(connection))
    return {
        row["site"]: {name: row[name] for name in ("trust", "facts", "supported", "contradicted")}
        for some in batches(sites)
        for row in connection.execute(query.where(site_trust.c.site.in_(some))).mappings()
    }


def meanings_of(connection: Connection, names: Collection[str]) -> dict[tuple[str, str], str]:
    """What normalised names stand for, by kind and name."""
    query = select(meanings).where(meanings.c.generation == current(connection))
    rows = (row for some in batches(names) for row in connection.execute(query.where(meanings.c.name.in_(some))))
    return {(row.kind, row.name): row.meaning for row in rows}


def aliases_of(connection: Connection, names: Collection[str]) -> dict[str, list[str]]:
    """For each normalised name that the corpus defines, every name of the same thing. Facts use the first."""
    meant = {name: meaning for (kind, name), meaning in meanings_of(connection, names).items() if kind == "alias"}
    query = select(meanings).where(meanings.c.generation == current(connection), meanings.c.kind == "alias")
    families: dict[str, list[str]] = {}
    for row in connection.execute(query.where(meanings.c.meaning.in_({*names, *meant.values()})).order_by("name")):
        families.setdefault(row.meaning, [row.meaning]).append(row.name)
    return {name: family for name in names if (family := families.get(meant.get(name, name)))}


def _fact(row: Row[Any]) -> Fact:
    """An id is shown as text: JavaScript would round it."""
    return {name: getattr(row, name) for name in FACT_FIELDS} | {"id": str(row.id)}


def _read_cursor(cursor: str) -> tuple[int, int]:
    parts = re.fullmatch(r"([0-9]{1,9})-([0-9]{1,19})", cursor)
    if parts is None or int(parts[2]) >= _ID_LIMIT:
        raise VeracityError(f"{cursor[:40]!r} is not a cursor from a list of facts")
    return int(parts[1]), int(parts[2])
