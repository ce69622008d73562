"""Measure how reconciling, refreshing and reading facts grow with a synthetic corpus.

python -m benchmarks.claims.reconcile [PAGES ...]
"""

import argparse
import random
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from veracity.corpus.database import Database, add_rows, batches
from veracity.corpus.facts import listing as facts
from veracity.corpus.facts.generations import new_generation
from veracity.corpus.page_fields import CLAIM_FIELDS
from veracity.corpus.schema.pages import claims, pages
from veracity.corpus.upgrade import upgrade
from veracity.workers.jobs.reconcile import refresh_facts, write_facts

PAGES_PER_SITE = 20
PAGES_PER_THING = 5


def page_row(number: int, size: int, draw: random.Random) -> dict[str, Any]:
    blank = {c.name: c.type.python_type() for c in pages.c if not c.nullable and c.name != "opt_outs"}
    site = f"site{draw.randrange(size // PAGES_PER_SITE + 1)}.example"
    return blank | {
        "id": number,
        "url": f"https://{site}/{number}",
        "site": site,
        "reliability": draw.random(),
        "opt_outs": [],
        "fingerprint": draw.randbytes(128),
    }


def claim_rows(number: int, size: int, draw: random.Random) -> list[dict[str, Any]]:
    """Three claims a page, and about five pages to each thing at any size."""
    thing = draw.randrange(size // PAGES_PER_THING + 1)
    made = [
        ("quantity", f"remedy {thing}", "maximum daily dose", draw.choice(["4 g", "4 g", "3 g"])),
        ("drug", f"remedy {thing}", "half_life", f"{thing % 20 + draw.choice([1, 1, 1, 2])} hours"),
        ("book", f"Tale {thing}", "pages", str(thing % 900 + draw.choice([50, 50, 50, 70]))),
    ]
    return [
        dict(zip(CLAIM_FIELDS, (*claim, " ".join(claim) * 3, None), strict=True), page_id=number, position=at)
        for at, claim in enumerate(made)
    ]


def cpu(work: Callable[..., object], *arguments: object, **options: object) -> float:
    started = time.process_time()
    work(*arguments, **options)
    return time.process_time() - started


def measure(database: Database, size: int) -> None:
    upgrade(database)
    draw = random.Random(size)
    for numbers in batches(range(size)):
        with database.write() as connection:
            add_rows(connection, pages, [page_row(number, size, draw) for number in numbers])
            add_rows(connection, claims, [row for number in numbers for row in claim_rows(number, size, draw)])
    refresh_facts(database, [0])  # Loads the libraries.
    with new_generation(database) as generation:
        whole = cpu(write_facts, database, generation)
    refresh = cpu(refresh_facts, database, range(20))
    filters = {
        "all": facts.FactFilter(),
        "name": facts.FactFilter(names=["remedy 7"]),
        "site": facts.FactFilter(sites=["site7.example"]),
        "text": facts.FactFilter(text="no such thing"),
    }
    with database.read() as connection:
        reads = {name: cpu(facts.list_facts, connection, where, limit=50) for name, where in filters.items()}
        reads["fact"] = cpu(facts.get_fact, connection, int(facts.list_facts(connection, filters["name"])[0]["id"]))
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{size} pages: whole {whole:.1f} s, peak {memory} MB; refresh of 20 pages {1000 * refresh:.0f} ms;", end=" ")
    print(", ".join(f"{name} {1000 * seconds:.0f} ms" for name, seconds in reads.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10_000, 100_000])
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder:
            database = Database(Path(folder) / "corpus.sqlite")
            measure(database, size)
            database.close()


if __name__ == "__main__":
    main()
