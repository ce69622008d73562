"""Reads the domain ranks of Common Crawl's web graph."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from veracity.corpus.errors import VeracityError
from veracity.io.compression import Damage
from veracity.io.streams import UNDECODED, as_text, open_input

COLUMNS = ["#harmonicc_pos", "#harmonicc_val", "#pr_pos", "#pr_val", "#host_rev", "#n_hosts"]
LONGEST_LINE = 1000


def read_domain_ranks(path: Path, limit: int | None = None) -> Iterator[tuple[str, int, int]]:
    """The `limit` best domains, each with its places by harmonic centrality and by PageRank. The rest is never read."""
    with open_input(path) as stream, as_text(stream) as text:
        lines = enumerate(iter(partial(text.readline, LONGEST_LINE), ""), 1)
        rows = ((number, fields) for number, line in lines if (fields := line.lower().split()))
        number, header = next(rows, (0, []))
        if header != COLUMNS:
            raise VeracityError(
                f"{path} is not a Common Crawl domain-ranks file, which starts with {' '.join(COLUMNS)}"
            )
        count = 0
        try:
            for count, (number, fields) in enumerate(islice(rows, limit), 1):  # noqa: B007
                yield _rank(fields)
        except Damage as damage:
            raise VeracityError(f"{damage} after {count:,} domains; ask for no more than that") from None
        except (ValueError, OverflowError):
            raise VeracityError(
                f"{path}, line {number}: expected four numbers, a reversed domain and a count"
            ) from None


def _rank(fields: list[str]) -> tuple[str, int, int]:
    harmonic_position, harmonic, pagerank_position, pagerank, name, hosts = fields
    if not math.isfinite(float(harmonic) + float(pagerank) + int(hosts)) or UNDECODED.search(name):
        raise ValueError
    return ".".join(reversed(name.split("."))), int(harmonic_position), int(pagerank_position)
