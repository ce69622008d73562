"""What the API accepts. A field that is not listed is an error, so no request can change the address rules."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt

from veracity.corpus.submitted.webhooks import Webhook
from veracity.crawler.options import CrawlOptions, Scope
from veracity.operations.gathering.items import Item
from veracity.operations.gathering.search import DEFAULT_TOP
from veracity.web.api.paging import NO_NUL
from veracity.workers.schedule.webhooks import webhook_of

MAX_ITEMS = 1_000

Url = Annotated[str, Field(max_length=8_000)]
Words = Annotated[str, Field(min_length=1, max_length=1_000, pattern=NO_NUL)]
# The integers that every JSON reader keeps exact.
CallerId = Annotated[str, Field(min_length=1, max_length=1_000)] | Annotated[StrictInt, Field(gt=-(2**53), lt=2**53)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class PageBody(Body):
    """Give `html` or `text`, perhaps with a `url`, or else a `url` alone. Supplied content is never fetched."""

    id: CallerId | None = None
    """Comes back with the result."""
    url: Url | None = None
    title: str | None = Field(default=None, max_length=1_000)
    html: str | None = None
    text: str | None = None

    def item(self) -> Item:
        return Item(self.id, self.url, self.title, self.html, self.text)


class ItemBody(PageBody):
    """Give `html` or `text`, perhaps with a `url`, or else a `url` alone."""

    id: CallerId
    """Your name for the item, under which its result comes."""


class WebhookBody(Body):
    url: Url
    """Gets a signed POST when the job has ended."""
    secret: str = Field(min_length=16, max_length=200)
    """The signing key: `whsec_` and base64, or any text. For text, give a library `whsec_` and the text's base64."""


class JobBody(Body):
    webhook: WebhookBody | None = None

    def checked_webhook(self, rules: CrawlOptions) -> Webhook | None:
        return webhook_of(self.webhook.url, self.webhook.secret, rules) if self.webhook else None


class ItemsBody(JobBody):
    items: list[ItemBody] = Field(min_length=1, max_length=MAX_ITEMS)


class SearchBody(JobBody):
    query: Words
    top: StrictInt = Field(default=DEFAULT_TOP, ge=1, le=200)
    inlinks: StrictBool = True
    """Send the hits' URLs to the inlink providers."""


class CrawlBody(JobBody):
    """A limit that is left out is the server's."""

    urls: list[Url] = Field(min_length=1, max_length=100_000)
    depth: StrictInt | None = Field(default=None, ge=0, le=1000)
    """How many links to follow. With 0, only these URLs are fetched."""
    max_pages: StrictInt | None = Field(default=None, ge=1, le=10**9)
    scope: Scope | None = None
    sitemaps: StrictBool | None = None


class StatementBody(Body):
    statement: Words
    """A statement or a question."""


class StanceBody(StatementBody):
    text: str
    """A passage, or a longer text."""
