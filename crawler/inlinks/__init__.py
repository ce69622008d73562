"""Inlink providers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from veracity.corpus.records import InlinkList
from veracity.crawler.inlinks.domain_ranks import DomainRank, read_domain_ranks
from veracity.crawler.inlinks.options import InlinkOptions

if TYPE_CHECKING:
    from aiohttp import ClientSession

__all__ = ["DomainRank", "InlinkOptions", "InlinkOutcome", "look_up_inlinks", "read_domain_ranks"]


@dataclass(frozen=True, slots=True)
class InlinkOutcome:
    lists: list[InlinkList]
    """One for each URL and provider that answered. A failed look-up has none, since unknown is not zero."""
    problems: list[str]
    """One line for each provider that left any URL unanswered."""


async def look_up_inlinks(urls: Sequence[str], options: InlinkOptions, session: "ClientSession") -> InlinkOutcome:
    """Who links to each normalised URL. Put the most important first: the time limit cuts off the last."""
    # Every command imports this package for its options, and few of them need an HTTP client.
    from veracity.crawler.inlinks.lookup import ask_providers

    return InlinkOutcome(*await ask_providers(list(dict.fromkeys(urls)), options, session))
