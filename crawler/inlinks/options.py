"""Which inlink services to ask."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from veracity.corpus.options import Options
from veracity.crawler.provider_options import NAME_LIST, Address, Key

ProviderName = Literal["wikipedia", "dataforseo"]


class InlinkOptions(Options):
    providers: Annotated[tuple[ProviderName, ...], NAME_LIST] | None = Field(
        default=None,
        description="Who is asked for the inlinks of search results: `wikipedia`, `dataforseo`, or `[]` for nobody. "
        "The default is Wikipedia, and DataForSEO once it is configured.",
    )
    time_limit: float = Field(
        default=30.0, gt=0, description="Seconds allowed for a whole look-up. URLs not reached by then stay unknown."
    )
    timeout: float = Field(default=15.0, gt=0, description="Seconds allowed for one request to a provider.")
    wikipedia_url: Address = Field(
        default="https://en.wikipedia.org/w/api.php", description="The API of Wikipedia, or of any MediaWiki site."
    )
    wikipedia_rate: float | None = Field(
        default=None,
        gt=0,
        description="Requests a minute, evenly spaced. The default is Wikipedia's own quota: "
        "200 if `fetch.contact` is set, and otherwise 10.",
    )
    dataforseo_url: Address = Field(
        default="https://api.dataforseo.com/v3/backlinks/backlinks/live",
        description="The DataForSEO backlinks endpoint.",
    )
    dataforseo_login: Key | None = Field(default=None, description="The DataForSEO API login.")
    dataforseo_password: Key | None = Field(default=None, description="The DataForSEO API password.")
    dataforseo_links: int = Field(default=100, ge=1, description="The most inlinks to buy from DataForSEO for one URL.")

    @property
    def chosen(self) -> tuple[ProviderName, ...]:
        if self.providers is not None:
            return self.providers
        return ("wikipedia", "dataforseo") if self.dataforseo_login or self.dataforseo_password else ("wikipedia",)

    @model_validator(mode="after")
    def _check_providers(self) -> Self:
        if "dataforseo" in self.chosen and not (self.dataforseo_login and self.dataforseo_password):
            raise ValueError("dataforseo needs both dataforseo_login and dataforseo_password")
        return self
