"""Add what sessions know of patients, what erasure leaves, and who took part in a session."""

import json
import secrets
import unicodedata
from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "chart_entries",
        sa.Column("reference", sa.String(64), primary_key=True),
        sa.Column("session", sa.String(200), nullable=False, index=True),
        sa.Column("patient", sa.String(200), nullable=False, index=True),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table("erased_session_ids", sa.Column("id", sa.String(200), primary_key=True))
    op.create_table("erased_patient_hashes", sa.Column("hash", sa.String(64), primary_key=True))
    installation = op.create_table(
        "installation",
        sa.Column("name", sa.String(50), primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    op.bulk_insert(installation, [{"name": "secret", "value": secrets.token_hex(32)}])
    op.create_table(
        "learners",
        sa.Column("folded", sa.Text, primary_key=True),
        sa.Column("session", sa.String(200), primary_key=True, index=True),
        sa.Column("name", sa.Text, nullable=False),
    )
    for column in (
        sa.Column("learners", sa.Text, nullable=False, server_default="[]"),
        sa.Column("room", sa.Text),
        sa.Column("mode", sa.String(10), nullable=False, server_default="coach"),
        sa.Column("consent", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("words", sa.Text, nullable=False, server_default=""),
    ):
        op.add_column("listings", column)
    for name, usually in ("ticked", sa.true()), ("charted", sa.false()):
        flag = sa.Column(name, sa.Boolean, nullable=False, server_default=usually)
        op.add_column("live_rooms", flag)
    op.add_column("heads", sa.Column("first_stored_at", sa.String(32)))
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    op.execute(sa.text("UPDATE heads SET first_stored_at = :now").bindparams(now=now))
    _fill_listings(op.get_bind())


def _fill_listings(connection: sa.Connection) -> None:
    """Earlier formats knew of no learners and no room."""
    starts = sa.text(
        "SELECT listings.session, title, scenario, body FROM listings "
        "JOIN events ON events.session = listings.session WHERE type = 'session_started'"
    )
    rows = [
        {"id": id_, "mode": _mode(body), "words": _folded(f"{id_} {title} {scenario}")}
        for id_, title, scenario, body in connection.execute(starts)
    ]
    if rows:
        filling = "UPDATE listings SET mode = :mode, words = :words WHERE session = :id"
        connection.execute(sa.text(filling), rows)


def _mode(start: str) -> str:
    try:
        return str(json.loads(start)["options"]["mode"])
    except (ValueError, KeyError, TypeError):
        return "coach"  # one damaged session must not keep the others from opening


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
