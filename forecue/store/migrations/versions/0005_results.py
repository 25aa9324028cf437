"""Add the results of each session, for cohorts."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "results",
        sa.Column("session", sa.String(200), primary_key=True),
        sa.Column("length", sa.Integer, nullable=False),
        sa.Column("analysis", sa.String(100), nullable=False),
        sa.Column("checklist", sa.String(64)),
        sa.Column("outcomes", sa.Text, nullable=False),
        sa.Column("marks", sa.Text, nullable=False),
        sa.Column("overall", sa.Integer),
        sa.Column("first_shock_s", sa.Float),
        sa.Column("pair", sa.Text),
        sa.Column("detail", sa.Text, nullable=False),
    )
    op.create_table(
        "checklists",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
    )
