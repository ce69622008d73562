"""Which search services to ask."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from veracity.corpus.errors import VeracityError
from veracity.corpus.options import Options
from veracity.crawler.provider_options import NAME_LIST, Address, Key

EngineName = Literal["medlineplus", "marginalia", "searxng", "brave"]


class SearchOptions(Options):
    engines: Annotated[tuple[EngineName, ...], NAME_LIST] | None = Field(
        default=None,
        description="The engines to merge, from `medlineplus`, `marginalia`, `searxng` and `brave`. "
        "The default is the first two, and each of the others once it is configured.",
    )
    timeout: float = Field(default=15.0, gt=0, description="Seconds allowed for one request to an engine.")
    medlineplus_url: Address = Field(
        default="https://wsearch.nlm.nih.gov/ws/query", description="The MedlinePlus web service."
    )
    marginalia_url: Address = Field(
        default="https://api2.marginalia-search.com/search", description="The Marginalia search endpoint."
    )
    marginalia_key: Key | None = Field(
        default=None, description="A personal Marginalia key. The default is the key that everybody shares."
    )
    marginalia_rate: int = Field(default=15, ge=1, description="Requests a minute. A commercial key may allow more.")
    searxng_url: Address | None = Field(
        default=None, description="A SearXNG instance that has `json` among its `search.formats`."
    )
    brave_url: Address = Field(
        default="https://api.search.brave.com/res/v1/web/search", description="The Brave web search endpoint."
    )
    brave_key: Key | None = Field(default=None, description="A Brave Search API key.")

    @property
    def chosen(self) -> tuple[EngineName, ...]:
        if self.engines is not None:
            return self.engines
        searxng: tuple[EngineName, ...] = ("searxng",) if self.searxng_url else ()
        brave: tuple[EngineName, ...] = ("brave",) if self.brave_key else ()
        return ("medlineplus", "marginalia", *searxng, *brave)

    @model_validator(mode="after")
    def _check_engines(self) -> Self:
        if not self.chosen:
            raise ValueError("engines must name at least one engine")
        if "searxng" in self.chosen and not self.searxng_url:
            raise ValueError("the searxng engine needs searxng_url")
        if "brave" in self.chosen and not self.brave_key:
            raise ValueError("the brave engine needs brave_key")
        return self


def tidy_queries(queries: Sequence[str]) -> list[str]:
    tidied = list(dict.fromkeys(" ".join(query.split()) for query in queries))
    if not tidied or not all(tidied):
        raise VeracityError("the query is empty")
    return tidied
