"""A small fictional web, served on loopback, for the demo to search and crawl."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from veracity.crawler.inlinks.options import InlinkOptions
from veracity.crawler.search.options import SearchOptions
from veracity.demo.server import INLINKS_URL, SEARCH_URL, serving
from veracity.demo.web import load_web

QUERY = "common cold treatment"


@dataclass(frozen=True, slots=True)
class SampleWeb:
    proxy: str
    """Every request must go through this proxy, the providers' too: the sites' names exist nowhere else."""
    search: SearchOptions
    inlinks: InlinkOptions
    query: str
    seeds: list[str]
    """Every site's root."""


@contextmanager
def sample_web() -> Iterator[SampleWeb]:
    sites = load_web()
    with serving(sites) as proxy:
        yield SampleWeb(
            proxy=proxy,
            search=SearchOptions(engines=("searxng",), searxng_url=SEARCH_URL),
            inlinks=InlinkOptions(providers=("wikipedia",), wikipedia_url=INLINKS_URL, wikipedia_rate=60_000),
            query=QUERY,
            seeds=[f"http://{host}/" for host in sites],
        )
