"""What raters say of pages. A label may come before its page does."""

from sqlalchemy import Column, Double, Table, Text

from veracity.corpus.schema import Id, metadata

labels = Table(
    "labels",
    metadata,
    Column("url_id", Id, primary_key=True, autoincrement=False),
    Column("rater", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("verdict", Text),
    Column("type", Text),
    Column("collection", Text),
    Column("query", Text),
    Column("labelled_at", Double, nullable=False),
)
