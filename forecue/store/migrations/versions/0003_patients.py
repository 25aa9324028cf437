"""Add patients and their health records."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "patients",
        sa.Column("patient", sa.String(200), primary_key=True),
        sa.Column("sex", sa.String(6)),
        sa.Column("birth_year", sa.Integer),
        sa.Column("revision", sa.Integer, nullable=False),
    )
    op.create_table(
        "health_events",
        sa.Column("patient", sa.String(200), primary_key=True),
        sa.Column("time", sa.String(25), primary_key=True),
        sa.Column("visit", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("code", sa.String(200), primary_key=True),
        sa.Column("kind", sa.String(9), primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "former_ids",
        sa.Column("former", sa.String(200), primary_key=True),
        sa.Column("patient", sa.String(200), nullable=False, index=True),
    )
