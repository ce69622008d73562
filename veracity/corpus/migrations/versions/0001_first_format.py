"""The first format."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

# Rows of `contents` are replaced, never updated, so two triggers keep SQLite's index whole.
_FULL_TEXT = {
    "sqlite": (
        "CREATE VIRTUAL TABLE contents_index USING fts5("
        "title, text, content=contents, content_rowid=page_id, tokenize='porter unicode61')",
        "CREATE TRIGGER contents_added AFTER INSERT ON contents BEGIN "
        "INSERT INTO contents_index(rowid, title, text) VALUES (new.page_id, new.title, new.text); END",
        "CREATE TRIGGER contents_removed AFTER DELETE ON contents BEGIN "
        "INSERT INTO contents_index(contents_index, rowid, title, text) "
        "VALUES ('delete', old.page_id, old.title, old.text); END",
    ),
    # A tsvector holds 1 MB at most.
    "postgresql": (
        "CREATE INDEX contents_index ON contents "
        "USING gin (to_tsvector('english', left(title || ' ' || text, 200000)))",
    ),
}


def upgrade() -> None:
    op.create_table(
        "blocks",
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("target"),
    )
    op.create_table(
        "claims",
        sa.Column("page_id", _ID, autoincrement=False, nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("object", sa.Text(), nullable=False),
        sa.Column("attribute", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("evidence", sa.Text(), nullable=False),
        sa.Column("identifier", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("page_id", "position"),
    )
    op.create_table(
        "contents",
        sa.Column("page_id", _ID, autoincrement=False, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("reasons", sa.JSON(), nullable=False),
        sa.Column("signals", sa.JSON(), nullable=False),
        sa.Column("features", sa.LargeBinary(), nullable=False),
        sa.Column("links", sa.LargeBinary(), nullable=False),
        sa.Column("nofollow", sa.LargeBinary(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("page_id"),
    )
    op.create_table(
        "counters",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "crawls",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("run", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("finished_at", sa.Double(), nullable=True),
        sa.Column("rules", sa.JSON(), nullable=False),
        sa.Column("seeds", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_crawls_created_at", "crawls", ["created_at"])
    op.create_index("ix_crawls_fingerprint", "crawls", ["fingerprint"])
    op.create_index("ix_crawls_state", "crawls", ["state"])
    op.create_table(
        "domain_ranks",
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("harmonic_rank", sa.BigInteger(), nullable=False),
        sa.Column("pagerank_rank", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("site"),
    )
    op.create_table(
        "facts",
        sa.Column("generation", sa.BigInteger(), nullable=False),
        sa.Column("id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("object", sa.Text(), nullable=False),
        sa.Column("attribute", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=False),
        sa.Column("sources", sa.Integer(), nullable=False),
        sa.Column("votes", sa.Integer(), nullable=False),
        sa.Column("disputed", sa.Boolean(), nullable=False),
        sa.Column("identifier", sa.Text(), nullable=True),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("attribute_key", sa.Text(), nullable=False),
        sa.Column("rivals", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("generation", "id"),
    )
    op.create_index(
        "ix_facts_generation_attribute_key_votes_id", "facts", ["generation", "attribute_key", "votes", "id"]
    )
    op.create_index("ix_facts_generation_kind_votes_id", "facts", ["generation", "kind", "votes", "id"])
    op.create_index("ix_facts_generation_name_key_votes_id", "facts", ["generation", "name_key", "votes", "id"])
    op.create_index("ix_facts_generation_votes_id", "facts", ["generation", "votes", "id"])
    op.create_table(
        "generations",
        sa.Column("id", _ID, autoincrement=False, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.Column("finished_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "history",
        sa.Column("page_id", _ID, autoincrement=False, nullable=False),
        sa.Column("fetched_at", sa.Double(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("content_hash", sa.Text(), nullable=False),
        sa.Column("reliability", sa.Double(), nullable=True),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("segment", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("page_id", "fetched_at", "model"),
    )
    op.create_table(
        "hits",
        sa.Column("id", _ID, nullable=False),
        sa.Column("crawl_id", sa.Text(), nullable=False),
        sa.Column("query", sa.Text(), nullable=False),
        sa.Column("engine", sa.Text(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("url_id", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("snippet", sa.Text(), nullable=False),
        sa.Column("curated", sa.Boolean(), nullable=False),
        sa.Column("searched_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_hits_crawl_id", "hits", ["crawl_id"])
    op.create_index("ix_hits_query", "hits", ["query"], postgresql_using="hash")
    op.create_index("ix_hits_url_id", "hits", ["url_id"])
    op.create_table(
        "inlink_lists",
        sa.Column("url_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("provider", sa.Text(), nullable=False),
        sa.Column("sources", sa.JSON(), nullable=False),
        sa.Column("total", sa.BigInteger(), nullable=True),
        sa.Column("fetched_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("url_id", "provider"),
    )
    op.create_table(
        "items",
        sa.Column("crawl_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("caller_id", sa.Text(), nullable=False),
        sa.Column("url_id", sa.BigInteger(), nullable=True),
        sa.Column("parcel", sa.Text(), nullable=True),
        sa.Column("echoed", sa.JSON(), nullable=False),
        sa.Column("sequence", sa.BigInteger(), nullable=True),
        sa.Column("is_repeat", sa.Boolean(), nullable=True),
        sa.Column("code", sa.Text(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("page", sa.JSON(none_as_null=True), nullable=True),
        sa.PrimaryKeyConstraint("crawl_id", "position"),
    )
    op.create_index("ix_items_crawl_id_sequence_code", "items", ["crawl_id", "sequence", "code"])
    op.create_index("ix_items_digest", "items", ["digest"])
    op.create_index("ix_items_parcel", "items", ["parcel"])
    op.create_index("ix_items_sequence", "items", ["sequence"])
    op.create_table(
        "labels",
        sa.Column("url_id", _ID, autoincrement=False, nullable=False),
        sa.Column("rater", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("verdict", sa.Text(), nullable=True),
        sa.Column("type", sa.Text(), nullable=True),
        sa.Column("collection", sa.Text(), nullable=True),
        sa.Column("query", sa.Text(), nullable=True),
        sa.Column("labelled_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("url_id", "rater"),
    )
    op.create_table(
        "meanings",
        sa.Column("generation", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("meaning", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("generation", "name", "kind"),
    )
    op.create_index("ix_meanings_generation_meaning", "meanings", ["generation", "meaning"])
    op.create_table(
        "model_choices",
        sa.Column("step", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("model_id", sa.Text(), nullable=True),
        sa.Column("pinned", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("step"),
    )
    op.create_table(
        "models",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("about", sa.JSON(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "page_links",
        sa.Column("generation", sa.BigInteger(), nullable=False),
        sa.Column("page_id", sa.BigInteger(), nullable=False),
        sa.Column("pagerank", sa.Double(), nullable=False),
        sa.Column("inlinks", sa.Integer(), nullable=False),
        sa.Column("inlinking_sites", sa.Integer(), nullable=False),
        sa.Column("sources", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("generation", "page_id"),
    )
    op.create_table(
        "pages",
        sa.Column("id", _ID, autoincrement=False, nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("requested_url", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=True),
        sa.Column("reliability", sa.Double(), nullable=True),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=True),
        sa.Column("published", sa.Text(), nullable=True),
        sa.Column("opt_outs", sa.JSON(), nullable=False),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("content_hash", sa.Text(), nullable=False),
        sa.Column("fetched_at", sa.Double(), nullable=False),
        sa.Column("segment", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("payload_digest", sa.Text(), nullable=True),
        sa.Column("etag", sa.Text(), nullable=True),
        sa.Column("last_modified", sa.Text(), nullable=True),
        sa.Column("checked_at", sa.Double(), nullable=False),
        sa.Column("revisit_after", sa.Double(), nullable=False),
        sa.Column("gone_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_pages_fetched_at", "pages", ["fetched_at"])
    op.create_index("ix_pages_language_id", "pages", ["language", "id"])
    op.create_index("ix_pages_reliability", "pages", ["reliability"])
    op.create_index("ix_pages_segment", "pages", ["segment"])
    op.create_index("ix_pages_site_id", "pages", ["site", "id"])
    op.create_index("ix_pages_verdict_type", "pages", ["verdict", "type"])
    op.create_table(
        "parcels",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("crawl_id", sa.Text(), nullable=False),
        sa.Column("urgent", sa.Boolean(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_index("ix_parcels_crawl_id", "parcels", ["crawl_id"])
    op.create_table(
        "segments",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("crawl_id", sa.Text(), nullable=False),
        sa.Column("urgent", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("entries", sa.Integer(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("stored_at", sa.Double(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("links", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_index("ix_segments_crawl_id", "segments", ["crawl_id"])
    op.create_index("ix_segments_state_crawl_id", "segments", ["state", "crawl_id"])
    op.create_index("ix_segments_stored_at", "segments", ["stored_at"])
    op.create_table(
        "site_trust",
        sa.Column("generation", sa.BigInteger(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("trust", sa.Double(), nullable=False),
        sa.Column("facts", sa.Integer(), nullable=False),
        sa.Column("supported", sa.Integer(), nullable=False),
        sa.Column("contradicted", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("generation", "site"),
    )
    op.create_table(
        "sites",
        sa.Column("generation", sa.BigInteger(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("pages", sa.Integer(), nullable=False),
        sa.Column("reliability", sa.Double(), nullable=True),
        sa.Column("pagerank", sa.Double(), nullable=False),
        sa.Column("inlinking_sites", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("generation", "site"),
    )
    op.create_index("ix_sites_generation_pages", "sites", ["generation", "pages"])
    op.create_table(
        "statements",
        sa.Column("generation", sa.BigInteger(), nullable=False),
        sa.Column("page_id", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("fact_id", sa.BigInteger(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("reliability", sa.Double(), nullable=True),
        sa.Column("copy_group", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("object", sa.Text(), nullable=False),
        sa.Column("attribute", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("evidence", sa.Text(), nullable=False),
        sa.Column("identifier", sa.Text(), nullable=True),
        sa.Column("rival", sa.Text(), nullable=False),
        sa.Column("counted", sa.Boolean(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("generation", "page_id", "position"),
    )
    op.create_index("ix_statements_generation_fact_id", "statements", ["generation", "fact_id"])
    op.create_index("ix_statements_generation_site_fact_id", "statements", ["generation", "site", "fact_id"])
    op.create_table(
        "submissions",
        sa.Column("crawl_id", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=True),
        sa.Column("problems", sa.JSON(), nullable=False),
        sa.Column("awaited_revision", sa.BigInteger(), nullable=True),
        sa.Column("concluded_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("crawl_id"),
    )
    op.create_index("ix_submissions_concluded_at", "submissions", ["concluded_at"])
    op.create_index("ix_submissions_fingerprint", "submissions", ["fingerprint"])
    op.create_table(
        "tallies",
        sa.Column("crawl_id", sa.Text(), nullable=False),
        sa.Column("what", sa.Text(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("crawl_id", "what", "outcome"),
    )
    op.create_table(
        "visits",
        sa.Column("id", _ID, nullable=False),
        sa.Column("crawl_id", sa.Text(), nullable=False),
        sa.Column("url_id", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("depth", sa.Integer(), nullable=False),
        sa.Column("page_id", sa.BigInteger(), nullable=True),
        sa.Column("missing_id", sa.BigInteger(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("detail", sa.Text(), nullable=True),
        sa.Column("visited_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("url_id", "crawl_id", name="uq_visits_url_id_crawl_id"),
    )
    op.create_index("ix_visits_crawl_id_id", "visits", ["crawl_id", "id"])
    op.create_index("ix_visits_crawl_id_page_id", "visits", ["crawl_id", "page_id"])
    op.create_index("ix_visits_missing_id", "visits", ["missing_id"])
    op.create_index("ix_visits_page_id", "visits", ["page_id"])
    op.create_table(
        "watches",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("targets", sa.JSON(), nullable=False),
        sa.Column("top", sa.Integer(), nullable=False),
        sa.Column("rules", sa.JSON(), nullable=False),
        sa.Column("every", sa.Double(), nullable=False),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("turn", sa.BigInteger(), nullable=False),
        sa.Column("runs", sa.BigInteger(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=True),
        sa.Column("crawl_id", sa.Text(), nullable=True),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "webhooks",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("crawl_id", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("key", sa.LargeBinary(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_webhooks_crawl_id", "webhooks", ["crawl_id"])
    op.create_index("ix_webhooks_due_at", "webhooks", ["due_at"])
    for statement in _FULL_TEXT[op.get_bind().dialect.name]:
        op.execute(statement)
