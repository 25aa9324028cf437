"""Add identifiers and birth dates, and an event's own id, local time, codes and weight."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("patients", sa.Column("birth_date", sa.String(10)))
    op.create_table(
        "patient_identifiers",
        sa.Column("patient", sa.String(200), primary_key=True),
        sa.Column("identifier", sa.String(200), primary_key=True),
        sa.Column("bare", sa.String(200), nullable=False, index=True),
    )
    # Both of these gain a column in their primary key, which SQLite cannot alter.
    op.create_table(
        "new_health_events",
        sa.Column("patient", sa.String(200), primary_key=True),
        sa.Column("time", sa.String(25), primary_key=True),
        sa.Column("visit", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("code", sa.String(200), primary_key=True),
        sa.Column("kind", sa.String(9), primary_key=True),
        sa.Column("entry_id", sa.String(200), primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("utc_offset_s", sa.Integer, nullable=False),
        sa.Column("allergen_codes", sa.Text, nullable=False),
        sa.Column("weight_kg", sa.Float),
        sqlite_with_rowid=False,
    )
    _replace("health_events", "patient, time, visit, code, kind, '', name, 0, '', NULL")
    op.create_table(
        "new_erased_patient_hashes",
        sa.Column("hash", sa.String(64), primary_key=True),
        sa.Column("erasure", sa.String(64), primary_key=True),
    )
    _replace("erased_patient_hashes", "hash, hash")  # which ids were one patient's is not known


def _replace(table: str, values: str) -> None:
    op.execute(f"INSERT INTO new_{table} SELECT {values} FROM {table}")
    op.drop_table(table)
    op.rename_table(f"new_{table}", table)
