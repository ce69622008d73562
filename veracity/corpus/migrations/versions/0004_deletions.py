"""Deletions are remembered, so that they reach running jobs and backups."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.create_table(
        "deletions",
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("deleted_at", sa.Double(), nullable=False),
    )
    op.create_index("ix_deletions_deleted_at", "deletions", ["deleted_at"])
    # When an earlier deletion was made is not known, only which jobs it reached.
    op.execute(
        "INSERT INTO deletions SELECT visits.url, max(crawls.created_at)"
        " FROM visits JOIN crawls ON crawls.id = visits.crawl_id"
        " WHERE reason = 'deleted' AND detail = 'it was deleted on request' GROUP BY visits.url"
    )
