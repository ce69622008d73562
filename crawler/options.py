"""How to crawl. [crawl] travels with each crawl; [fetch] belongs to the crawler process."""

from enum import StrEnum
from typing import Self

from pydantic import Field, SecretStr, field_validator

from veracity.corpus.media import MAX_DOCUMENT_BYTES
from veracity.corpus.options import Options
from veracity.corpus.urls import normalise

ROBOTS_TOKEN = "veracity"
_HURRIED = {"timeout": 15.0, "retries": 1, "patience": 5.0}


class Scope(StrEnum):
    SITE = "site"
    HOST = "host"
    ANY = "any"


class CrawlOptions(Options):
    depth: int = Field(default=3, ge=0, le=1000, description="How many links to follow from a seed.")
    max_pages: int | None = Field(default=None, ge=1, description="Stop after this many pages.")
    pages_per_site: int = Field(default=10_000, ge=1, description="Follow links to this many URLs of a site at most.")
    scope: Scope = Field(default=Scope.SITE, description="Stay on the seeds' `site`s or `host`s, or go to `any`.")
    sitemaps: bool = Field(default=True, description="Read the sitemaps of a seed that is a site's front page.")
    delay: float = Field(default=1.0, ge=0, le=3600, description="Seconds between requests to one host.")
    allow_private: bool = Field(default=False, description="Fetch private, loopback and link-local addresses too.")
    timeout: float = Field(default=30.0, gt=0, le=600, description="Seconds that one request may take in all.")
    retries: int = Field(default=3, ge=0, le=10, description="Further tries for a URL whose failure may pass.")
    patience: float = Field(default=300.0, ge=0, description="Seconds to wait for a host that is down or throttling.")
    max_bytes: int = Field(default=20 * 2**20, ge=1, le=MAX_DOCUMENT_BYTES, description="A page's size, decoded.")
    max_queued: int = Field(default=10_000_000, ge=1, description="URLs that one crawl may have in the frontier.")

    def hurried(self) -> Self:
        """For a person who is waiting, so that one slow site holds up no other. Limits that the user set stay."""
        return self.model_copy(update={name: _HURRIED[name] for name in _HURRIED.keys() - self.model_fields_set})


class CrawlRules(CrawlOptions):
    """The options of one crawl, as stored with it."""

    urgent: bool = False
    """Someone is waiting, so it goes before bulk crawls."""
    due_only: bool = False
    """Fetch a stored page again only if it is due."""

    @classmethod
    def of(cls, options: CrawlOptions, **changes: object) -> Self:
        return cls.model_validate(options.model_dump() | changes)


class FetchOptions(Options):
    contact: str | None = Field(
        default=None, pattern=r"^[ -'*-~]+$", description="A URL or e-mail address, added to the User-Agent."
    )
    proxy: SecretStr | None = Field(default=None, description="An HTTP proxy. By default, `http_proxy` and its kin.")
    connections: int = Field(default=64, ge=1, le=4096, description="Hosts that one crawler fetches from at once.")

    @field_validator("proxy")
    @classmethod
    def _is_address(cls, proxy: SecretStr | None) -> SecretStr | None:
        if proxy and not normalise(proxy.get_secret_value()):
            raise ValueError("give an address such as http://proxy.example:3128")
        return proxy
