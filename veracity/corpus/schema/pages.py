"""Pages: a narrow row to filter on, and the bulky parts beside it."""

from sqlalchemy import JSON, Column, Double, Index, Integer, LargeBinary, Table, Text

from veracity.corpus.schema import Id, metadata

pages = Table(
    "pages",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("url", Text, nullable=False),
    Column("requested_url", Text, nullable=False),
    Column("site", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("language", Text),
    Column("reliability", Double),
    Column("verdict", Text, nullable=False),
    Column("type", Text, nullable=False),
    Column("author", Text),
    Column("published", Text),
    Column("opt_outs", JSON, nullable=False),
    Column("fingerprint", LargeBinary, nullable=False),
    Column("model", Text, nullable=False),
    Column("content_hash", Text, nullable=False),
    Column("fetched_at", Double, nullable=False),
    # Where the archive has this version.
    Column("segment", Text, nullable=False, index=True),
    Column("position", Integer, nullable=False),
    # What the next fetch needs.
    Column("payload_digest", Text),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("checked_at", Double, nullable=False),
    Column("revisit_after", Double, nullable=False),
    # Set when the address answers 404 or 410, or has moved. The last version stays, but its claims go.
    Column("gone_at", Double),
    Column("finder", Integer, nullable=False, server_default="1", index=True),  # the version that found its claims
    Column("findings", Text),  # the version of the list, if it was judged with one
    Index(None, "findings", "finder"),
    Index(None, "site", "id"),
    Index(None, "verdict", "type"),
    Index(None, "language", "id"),
    Index(None, "fetched_at"),
    Index(None, "reliability"),
)

# The first migration adds a full-text index, which relies on rows here being replaced and never updated.
contents = Table(
    "contents",
    metadata,
    Column("page_id", Id, primary_key=True, autoincrement=False),
    Column("title", Text, nullable=False),
    Column("reasons", JSON, nullable=False),
    Column("signals", JSON, nullable=False),
    Column("features", LargeBinary, nullable=False),  # float32, in the order of FEATURE_NAMES
    Column("links", LargeBinary, nullable=False),  # see corpus.packing
    Column("nofollow", LargeBinary, nullable=False),
    Column("text", Text, nullable=False),
)

claims = Table(
    "claims",
    metadata,
    Column("page_id", Id, primary_key=True, autoincrement=False),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("kind", Text, nullable=False),
    Column("object", Text, nullable=False),
    Column("attribute", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("evidence", Text, nullable=False),
    Column("identifier", Text),
)

history = Table(
    "history",
    metadata,
    Column("page_id", Id, primary_key=True, autoincrement=False),
    Column("fetched_at", Double, primary_key=True),
    Column("model", Text, primary_key=True),
    Column("content_hash", Text, nullable=False),
    Column("reliability", Double),
    Column("verdict", Text, nullable=False),
    Column("type", Text, nullable=False),
    Column("segment", Text, nullable=False),
    Column("findings", Text),
)

blocks = Table(
    "blocks",
    metadata,
    Column("target", Text, primary_key=True),  # a site, or one page's address
    Column("created_at", Double, nullable=False),
)

deletions = Table(
    "deletions",
    metadata,
    Column("target", Text, nullable=False),  # no key: PostgreSQL cannot index a long address
    Column("deleted_at", Double, nullable=False, index=True),
)
