"""Reconciled facts. A table whose key starts with `generation` is cleared of old generations by `generations`."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Index, Integer, Table, Text

from veracity.corpus.schema import Id, metadata

WITNESS = -1
"""The position of a statement that the reader found for a treatment fact, and that is none of its page's claims."""

facts = Table(
    "facts",
    metadata,
    Column("generation", BigInteger, primary_key=True),
    Column("id", BigInteger, primary_key=True),  # a digest of what is matched, so it outlasts generations
    Column("kind", Text, nullable=False),
    Column("object", Text, nullable=False),
    Column("attribute", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("confidence", Double, nullable=False),
    Column("sources", Integer, nullable=False),  # the independent sites that state this value
    Column("votes", Integer, nullable=False),  # those that state any value
    Column("disputed", Boolean, nullable=False),
    Column("identifier", Text),
    Column("name_key", Text, nullable=False),
    Column("attribute_key", Text, nullable=False),
    Column("rivals", JSON, nullable=False),  # value, confidence and sources, the chosen value first
    Column("basis", Text),  # a digest of the pages that a treatment fact rests on
    Index(None, "generation", "votes", "id"),
    Index(None, "generation", "kind", "votes", "id"),
    Index(None, "generation", "name_key", "votes", "id"),
    Index(None, "generation", "attribute_key", "votes", "id"),
)

# Claims as they were when reconciled. A page's own may have changed since, and a generation must stay whole.
statements = Table(
    "statements",
    metadata,
    Column("generation", BigInteger, primary_key=True),
    Column("page_id", BigInteger, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("fact_id", BigInteger, primary_key=True),
    Column("site", Text, nullable=False),
    Column("reliability", Double),
    Column("copy_group", BigInteger, nullable=False),  # near-duplicate pages share one
    Column("kind", Text, nullable=False),
    Column("object", Text, nullable=False),
    Column("attribute", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("evidence", Text, nullable=False),
    Column("identifier", Text),
    Column("rival", Text, nullable=False),  # the value as the fact's rivals spell it, or empty if it is unread
    Column("counted", Boolean, nullable=False),  # this is the site's vote
    Column("status", Text, nullable=False),
    Index(None, "generation", "fact_id"),
    Index(None, "generation", "site", "fact_id"),
)

site_trust = Table(
    "site_trust",
    metadata,
    Column("generation", BigInteger, primary_key=True),
    Column("site", Text, primary_key=True),
    Column("trust", Double, nullable=False),
    Column("facts", Integer, nullable=False),
    Column("supported", Integer, nullable=False),
    Column("contradicted", Integer, nullable=False),
)

# What a normalised name stands for: another name if `kind` is `alias`, or else the identifier of a thing of that kind.
meanings = Table(
    "meanings",
    metadata,
    Column("generation", BigInteger, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("meaning", Text, nullable=False),
    Index(None, "generation", "meaning"),
)

readings = Table(
    "readings",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),  # a digest of the reader, the statement and the passage
    *(Column(name, Double, nullable=False) for name in ("supports", "refutes", "open", "unrelated")),
)
