"""Users' own models. They live in the database so that every machine judges with the same one."""

from sqlalchemy import JSON, Boolean, Column, Double, Integer, LargeBinary, Table, Text

from veracity.corpus.schema import metadata

models = Table(
    "models",
    metadata,
    Column("id", Text, primary_key=True),
    Column("created_at", Double, nullable=False),
    Column("about", JSON, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

# A stack. The last row names the active model, and rolling back removes it.
model_choices = Table(
    "model_choices",
    metadata,
    Column("step", Integer, primary_key=True, autoincrement=False),
    Column("model_id", Text),  # null for the shipped model, whose id changes with the release
    Column("pinned", Boolean, nullable=False),
)
