"""The periodic job: the link graph, then the facts, as one new generation."""

from veracity.corpus.database import Database
from veracity.corpus.facts.generations import new_generation
from veracity.workers.jobs.link_graph import write_link_graph
from veracity.workers.jobs.reconcile import Share, write_facts


def write_generation(database: Database, share: Share | None = None) -> None:
    with new_generation(database) as generation:
        write_link_graph(database, generation)
        write_facts(database, generation, share)
