"""Create the event log."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "events",
        sa.Column("session", sa.String(200), primary_key=True),
        sa.Column("sequence", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("input_id", sa.String(200)),
        sa.Column("type", sa.String(50), nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("hash", sa.String(64), nullable=False),
        sa.UniqueConstraint("session", "input_id", name="events_input_once"),
    )
    op.create_table(
        "heads",
        sa.Column("session", sa.String(200), primary_key=True),
        sa.Column("length", sa.Integer, nullable=False),
        sa.Column("hash", sa.String(64), nullable=False),
    )
    op.create_table(
        "scenarios",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table(
        "listings",
        sa.Column("session", sa.String(200), primary_key=True),
        sa.Column("started_at", sa.String(32), nullable=False, index=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("scenario", sa.String(60), nullable=False),
        sa.Column("guideline", sa.String(10), nullable=False),
        sa.Column("ended", sa.Boolean, nullable=False),
        sa.Column("duration_s", sa.Float),
    )
