"""Reconciles stored pages, and reads back what was settled."""

import pytest

from tests.workers.claiming import store
from veracity.corpus.facts.claims import checked_claims
from veracity.corpus.facts.generations import new_generation
from veracity.corpus.facts.listing import FactFilter, list_facts, trust_of_sites
from veracity.scoring.options import ScoringOptions
from veracity.workers.evidence.kept_reader import claim_reader
from veracity.workers.jobs.reconcile import refresh_facts, write_facts


def reconcile(database, pages=()):
    store(database, pages)
    with new_generation(database) as generation:
        write_facts(database, generation)
    return facts(database)


def refresh(database, pages):
    refresh_facts(database, store(database, pages))
    return facts(database)


def facts(database, **where):
    with database.read() as connection:
        return list_facts(connection, FactFilter(**where))


def statuses(database, *pages):
    with claim_reader(database, ScoringOptions()) as read, database.read() as connection:
        checked = checked_claims(connection, [p.page_id for p in pages], read)
    return [claim["status"] for claims in checked.values() for claim in claims]


def trust(database, *names):
    with database.read() as connection:
        found = trust_of_sites(connection, [f"{name}.example" for name in names])
    return [found[f"{name}.example"] for name in names]


both_ways = pytest.mark.parametrize("settle", [reconcile, refresh])
