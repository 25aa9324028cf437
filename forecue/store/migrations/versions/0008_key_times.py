"""Add each session's key times and its count of critical errors to the results."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("results", sa.Column("key_times", sa.Text, nullable=False, server_default="[]"))
    op.add_column("results", sa.Column("critical", sa.Integer, nullable=False, server_default="0"))
