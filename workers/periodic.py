"""The periodic job: the link graph, then the facts, as one new generation."""

from corpus.database import Database
from corpus.generations import new_generation
from workers.link_graph import write_link_graph
from workers.reconcile import write_facts


def write_generation(database: Database) -> None:
    with new_generation(database) as generation:
        write_link_graph(database, generation)
        write_facts(database, generation)
