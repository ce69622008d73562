"""Hosts' pauses are kept, webhooks can have two keys, and inlinks that Wikipedia was wrongly asked for are unknown."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"

_RIGHTLY_ASKED = """
    SELECT 1 FROM {table} WHERE {table}.url_id = inlink_lists.url_id
    AND url NOT LIKE 'http://www.%/_%' AND url NOT LIKE 'https://www.%/_%'
"""


def upgrade() -> None:
    op.create_table(
        "pauses",
        sa.Column("host_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("until", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("host_id"),
    )
    op.add_column("webhooks", sa.Column("second_key", sa.LargeBinary()))
    # A `www.` page with a path was looked up under the host without it. A list has no address of its own.
    visited, listed = (_RIGHTLY_ASKED.format(table=table) for table in ("visits", "hits"))
    op.execute(
        f"DELETE FROM inlink_lists WHERE provider = 'wikipedia' AND NOT EXISTS ({visited}) AND NOT EXISTS ({listed})"
    )
