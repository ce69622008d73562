"""Treatment facts come from the reader."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "readings",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), autoincrement=False, nullable=False),
        *(sa.Column(name, sa.Double(), nullable=False) for name in ("supports", "refutes", "open", "unrelated")),
        sa.PrimaryKeyConstraint("id"),
    )
    op.add_column("pages", sa.Column("finder", sa.Integer(), nullable=False, server_default="1"))
    op.create_index("ix_pages_finder", "pages", ["finder"])
    op.add_column("facts", sa.Column("basis", sa.Text()))
    # The pages' claims stay. What was concluded from their old stances goes, until the next reconciling.
    op.execute("DELETE FROM facts WHERE kind = 'treatment'")
    op.execute("DELETE FROM statements WHERE kind = 'treatment'")
    op.execute("UPDATE facts SET confidence = 0.5 WHERE sources < 2 AND confidence > 0.5")
    op.execute("UPDATE counters SET value = value + 1 WHERE name = 'revision'")
    # The key has no name in SQLite, so it is given the one that PostgreSQL gave it.
    with op.batch_alter_table("statements", naming_convention={"pk": "%(table_name)s_pkey"}) as statements:
        statements.drop_constraint("statements_pkey", "primary")
        statements.create_primary_key("statements_pkey", ["generation", "page_id", "position", "fact_id"])
