"""A verdict names the list of findings that it was reached with. Earlier verdicts used none."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.add_column("pages", sa.Column("findings", sa.Text()))
    op.add_column("history", sa.Column("findings", sa.Text()))
    op.create_index("ix_pages_findings_finder", "pages", ["findings", "finder"])
