"""Add what sessions know of patients, and what erasure leaves."""

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    pass
