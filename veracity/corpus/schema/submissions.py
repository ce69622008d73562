"""Work that the daemon sees through with no command waiting: submitted crawls, items, webhooks and watches."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, Table, Text

from veracity.corpus.schema import metadata

submissions = Table(
    "submissions",
    metadata,
    Column("crawl_id", Text, primary_key=True),
    Column("fingerprint", Text, index=True),  # of its items
    Column("problems", JSON, nullable=False),
    Column("awaited_revision", BigInteger),  # the facts must cover this before it is concluded
    Column("concluded_at", Double, index=True),
)

items = Table(
    "items",
    metadata,
    Column("crawl_id", Text, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("digest", Text, nullable=False, index=True),  # of the caller's id and the content
    Column("caller_id", Text, nullable=False),  # as JSON, since it may be a number
    Column("url_id", BigInteger),  # set if the item is to be fetched
    Column("parcel", Text, index=True),  # set if its content was supplied
    Column("echoed", JSON, nullable=False),  # fields that its page shows as the caller wrote them
    Column("sequence", BigInteger, index=True),  # set with the result. It rises in commit order, so it is a cursor
    Column("is_repeat", Boolean),  # an earlier crawl gave this item's result
    Column("code", Text),
    Column("error", Text),
    Column("page", JSON(none_as_null=True)),
    Index(None, "crawl_id", "sequence", "code"),
)

# Supplied content waits here, not in the archive: it is the caller's word for a page, and no part of the corpus.
parcels = Table(
    "parcels",
    metadata,
    Column("name", Text, primary_key=True),
    Column("crawl_id", Text, nullable=False, index=True),
    Column("urgent", Boolean, nullable=False),
    Column("attempts", Integer, nullable=False, default=0),
    Column("content", LargeBinary, nullable=False),  # a segment, with an entry for each item in order
)

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("crawl_id", Text, nullable=False, index=True),
    Column("url", Text, nullable=False),
    Column("key", LargeBinary),  # erased once nothing is left to sign
    Column("attempts", Integer, nullable=False, default=0),
    Column("due_at", Double, index=True),  # null once it is delivered or given up
    Column("error", Text),
    Column("second_key", LargeBinary),  # a secret that is text, read as base64
)

watches = Table(
    "watches",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("targets", JSON, nullable=False),  # queries or seeds
    Column("top", Integer, nullable=False),
    Column("rules", JSON, nullable=False),
    Column("every", Double, nullable=False),
    Column("paused", Boolean, nullable=False, default=False),
    Column("due_at", Double, nullable=False),
    Column("turn", BigInteger, nullable=False, default=0),  # rises with each claim, so a lapsed one is known
    Column("runs", BigInteger, nullable=False, default=0),
    Column("started_at", Double),
    Column("crawl_id", Text),
    Column("problem", Text),
)
