"""Reads the domain ranks of Common Crawl's web graph."""

import gzip
import math
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from io import TextIOWrapper
from itertools import islice
from pathlib import Path

from veracity.corpus.errors import VeracityError

COLUMNS = ["#harmonicc_pos", "#harmonicc_val", "#pr_pos", "#pr_val", "#host_rev", "#n_hosts"]
LONGEST_LINE = 1000


@dataclass(frozen=True, slots=True)
class DomainRank:
    domain: str
    """The right way round and IDNA-encoded, like the result of `site_of`."""
    harmonic_position: int
    harmonic_centrality: float
    pagerank_position: int
    pagerank: float
    hosts: int
    """The number of hosts in the domain. It is not a count of inlinks."""


def read_domain_ranks(path: Path | str, limit: int | None = None) -> Iterator[DomainRank]:
    """The `limit` best domains of a `domain-ranks.txt` file, gzipped or plain. The rest is never read."""
    if limit is not None and limit < 0:
        raise VeracityError("the number of domains cannot be negative")
    count = 0
    try:
        with Path(path).open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            with TextIOWrapper(stream, encoding="utf-8-sig") as text:
                for rank in islice(_parse(iter(partial(text.readline, LONGEST_LINE), ""), path), limit):
                    count += 1
                    yield rank
    except EOFError:
        raise VeracityError(f"{path} is cut short after {count:,} domains; ask for no more than that") from None
    except (UnicodeDecodeError, gzip.BadGzipFile, zlib.error):
        raise VeracityError(f"{path} is damaged, or is neither UTF-8 text nor gzip") from None
    except OSError as error:
        raise VeracityError(f"cannot read {path}: {error.strerror}") from None


def _parse(lines: Iterable[str], path: Path | str) -> Iterator[DomainRank]:
    rows = ((number, fields) for number, line in enumerate(lines, 1) if (fields := line.lower().split()))
    if next(rows, (0, []))[1] != COLUMNS:
        raise VeracityError(f"{path} is not a Common Crawl domain-ranks file, which starts with {' '.join(COLUMNS)}")
    for number, fields in rows:
        try:
            yield _rank(fields)
        except ValueError:
            raise VeracityError(
                f"{path}, line {number}: expected four numbers, a reversed domain and a count"
            ) from None


def _rank(fields: list[str]) -> DomainRank:
    harmonic_position, harmonic, pagerank_position, pagerank, reversed_name, hosts = fields
    domain = ".".join(reversed(reversed_name.split(".")))
    rank = DomainRank(
        domain, int(harmonic_position), float(harmonic), int(pagerank_position), float(pagerank), int(hosts)
    )
    if not math.isfinite(rank.harmonic_centrality + rank.pagerank):
        raise ValueError
    return rank
