"""Who links to whom: the corpus's own graph, by generation, and what outside sources report."""

from sqlalchemy import JSON, BigInteger, Column, Double, Index, Integer, Table, Text

from veracity.corpus.schema import Id, metadata

generations = Table(
    "generations",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("revision", BigInteger, nullable=False),  # it covers every change up to this one
    Column("started_at", Double, nullable=False),
    Column("finished_at", Double),
)

page_links = Table(
    "page_links",
    metadata,
    Column("generation", BigInteger, primary_key=True),
    Column("page_id", BigInteger, primary_key=True),
    Column("pagerank", Double, nullable=False),  # the average page has 1
    Column("inlinks", Integer, nullable=False),
    Column("inlinking_sites", Integer, nullable=False),
    Column("sources", JSON, nullable=False),  # the ids of some linking pages, other sites' first
)

sites = Table(
    "sites",
    metadata,
    Column("generation", BigInteger, primary_key=True),
    Column("site", Text, primary_key=True),
    Column("pages", Integer, nullable=False),
    Column("reliability", Double),  # the mean over pages that have one
    Column("pagerank", Double, nullable=False),
    Column("inlinking_sites", Integer, nullable=False),
    Index(None, "generation", "pages"),
)

inlink_lists = Table(
    "inlink_lists",
    metadata,
    Column("url_id", BigInteger, primary_key=True, autoincrement=False),
    Column("provider", Text, primary_key=True),
    Column("sources", JSON, nullable=False),
    Column("total", BigInteger),
    Column("fetched_at", Double, nullable=False),
)

domain_ranks = Table(
    "domain_ranks",
    metadata,
    Column("site", Text, primary_key=True),
    Column("harmonic_rank", BigInteger, nullable=False),
    Column("pagerank_rank", BigInteger, nullable=False),
)
