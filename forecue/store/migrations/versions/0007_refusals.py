"""Remember refused messages, and how far a live room's clock is ahead."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("live_rooms", sa.Column("ahead_s", sa.Float, nullable=False, server_default="0"))
    op.create_table(
        "refusals",
        sa.Column("delivery", sa.String(200), primary_key=True),
        sa.Column("session", sa.String(200), nullable=False),
        sa.Column("sent_s", sa.Float, nullable=False),
        sa.Column("code", sa.String(50), nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("closes_key", sa.Boolean, nullable=False),
    )
    op.create_index("refusals_by_session", "refusals", ["session", "closes_key"])
