"""Crawls, their segments, and what became of each URL."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from veracity.corpus.schema import Id, metadata

crawls = Table(
    "crawls",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("label", Text, nullable=False),
    Column("fingerprint", Text, nullable=False, index=True),
    Column("state", Text, nullable=False, index=True),
    Column("run", Text),  # names this crawl's keys in the frontier, and changes when they are rebuilt
    Column("created_at", Double, nullable=False, index=True),
    Column("finished_at", Double),
    Column("rules", JSON, nullable=False),
    Column("seeds", LargeBinary, nullable=False),
)

segments = Table(
    "segments",
    metadata,
    Column("name", Text, primary_key=True),
    Column("crawl_id", Text, nullable=False),
    Column("urgent", Boolean, nullable=False),
    Column("state", Text, nullable=False),
    Column("attempts", Integer, nullable=False, default=0),
    Column("entries", Integer, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("created_at", Double, nullable=False),  # retention counts from this, so an ingest of its pages renews it
    Column("stored_at", Double, index=True),
    Column("error", Text),
    Column("links", LargeBinary),  # kept until the crawl ends, to rebuild the frontier from
    Index(None, "state", "crawl_id"),
    Index(None, "crawl_id"),
)

visits = Table(
    "visits",
    metadata,
    Column("id", Id, primary_key=True),  # rises in commit order, so it serves as a cursor
    Column("crawl_id", Text, nullable=False),
    Column("url_id", BigInteger, nullable=False),
    Column("url", Text, nullable=False),
    Column("depth", Integer, nullable=False),
    Column("page_id", BigInteger, index=True),
    Column("missing_id", BigInteger, index=True),  # the address, after redirects, that gave 404 or 410
    Column("reason", Text),  # why there is no page
    Column("detail", Text),
    Column("visited_at", Double, nullable=False),
    UniqueConstraint("url_id", "crawl_id"),
    Index(None, "crawl_id", "id"),
    Index(None, "crawl_id", "page_id"),
)

tallies = Table(
    "tallies",
    metadata,
    Column("crawl_id", Text, primary_key=True),
    # `urls` that were asked for, `urls withdrawn` from an outcome since, or `links` that were not followed
    Column("what", Text, primary_key=True),
    Column("outcome", Text, primary_key=True),  # `stored`, or a reason
    Column("count", BigInteger, nullable=False),
)

pauses = Table(
    "pauses",
    metadata,
    Column("host_id", BigInteger, primary_key=True, autoincrement=False),  # a digest, so `delete` has no name to erase
    Column("until", Double, nullable=False),
)

hits = Table(
    "hits",
    metadata,
    Column("id", Id, primary_key=True),
    Column("crawl_id", Text, nullable=False, index=True),
    Column("query", Text, nullable=False),
    Column("engine", Text, nullable=False),
    Column("rank", Integer, nullable=False),
    Column("url_id", BigInteger, nullable=False, index=True),
    Column("url", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("snippet", Text, nullable=False),
    Column("curated", Boolean, nullable=False),
    Column("searched_at", Double, nullable=False),
    Index(None, "query", postgresql_using="hash"),  # a B-tree there takes no value over 2,700 bytes
)

VISIT_OF_HIT = (visits.c.crawl_id == hits.c.crawl_id) & (visits.c.url_id == hits.c.url_id)
