"""The tables as they are today. Every change to them is also a migration."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
)

REVISION = "0005"

metadata = MetaData()

events = Table(
    "events",
    metadata,
    Column("session", String(200), primary_key=True),
    Column("sequence", Integer, primary_key=True, autoincrement=False),
    Column("input_id", String(200)),  # the sender's id, on inputs only
    Column("type", String(50), nullable=False),
    Column("body", Text, nullable=False),
    Column("hash", String(64), nullable=False),
    UniqueConstraint("session", "input_id", name="events_input_once"),
)

# The end of each hash chain. Without it, a log that lost its last events would look whole.
heads = Table(
    "heads",
    metadata,
    Column("session", String(200), primary_key=True),
    Column("length", Integer, nullable=False),
    Column("hash", String(64), nullable=False),
)

# Start events refer to their scenario by digest, so a thousand sessions store it once.
scenarios = Table(
    "scenarios",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("body", Text, nullable=False),
)

# A read model: it can be emptied and rebuilt from the events.
listings = Table(
    "listings",
    metadata,
    Column("session", String(200), primary_key=True),
    Column("started_at", String(32), nullable=False, index=True),  # ISO 8601 in UTC
    Column("title", Text, nullable=False),
    Column("scenario", String(60), nullable=False),
    Column("guideline", String(10), nullable=False),
    Column("ended", Boolean, nullable=False),
    Column("duration_s", Float),
)

# What is committed and not yet published. A lane is the number of a Kafka partition, and whichever
# worker has that partition publishes its rows.
outbox = Table(
    "outbox",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("lane", Integer, nullable=False),
    Column("session", String(200), nullable=False),
    Column("body", Text, nullable=False),
    Index("outbox_by_lane", "lane", "session"),
    sqlite_autoincrement=True,  # a reused id would let one worker delete what another just added
)

# The open sessions whose clock a worker moves through silence.
live_rooms = Table(
    "live_rooms",
    metadata,
    Column("session", String(200), primary_key=True),
    Column("lane", Integer, nullable=False),
)
