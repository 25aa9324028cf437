"""The tables as they are today. Every change to them is also a migration.

Erasure removes rows from every table by the columns named ``session`` and ``patient``.
"""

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
    false,
    true,
)

REVISION = "0009"

metadata = MetaData()

events = Table(
    "events",
    metadata,
    Column("session", String(200), primary_key=True),
    Column("sequence", Integer, primary_key=True, autoincrement=False),
    Column("input_id", String(200)),  # what a repeat is known by, on inputs only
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
    Column("first_stored_at", String(32)),  # gives an age to a session whose start never came
)

# Start events refer to their scenario by digest, so a thousand sessions store it once.
scenarios = Table(
    "scenarios",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("body", Text, nullable=False),
)

# What a session read of a patient's record. Its log holds only the reference.
chart_entries = Table(
    "chart_entries",
    metadata,
    Column("reference", String(64), primary_key=True),
    Column("session", String(200), nullable=False, index=True),
    Column("patient", String(200), nullable=False, index=True),
    Column("body", Text, nullable=False),
)

# Which events of a session are kept among its chart entries: see `sealing`.
seals = Table(
    "seals",
    metadata,
    Column("session", String(200), primary_key=True),
    Column("open_concepts", Text, nullable=False),  # JSON
    Column("child", Boolean, nullable=False),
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
    Column("learners", Text, nullable=False, server_default="[]"),  # JSON
    Column("room", Text),
    Column("mode", String(10), nullable=False, server_default="coach"),
    Column("consent", Boolean, nullable=False, server_default=false()),
    Column("words", Text, nullable=False, server_default=""),  # what a search looks through
)

# A read model: the sessions of each learner.
learners = Table(
    "learners",
    metadata,
    Column("folded", Text, primary_key=True),
    Column("session", String(200), primary_key=True, index=True),
    Column("name", Text, nullable=False),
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

# The open sessions whose clock a worker moves through silence, or whose patient it follows.
live_rooms = Table(
    "live_rooms",
    metadata,
    Column("session", String(200), primary_key=True),
    Column("lane", Integer, nullable=False),
    Column("ticked", Boolean, nullable=False, server_default=true()),
    Column("charted", Boolean, nullable=False, server_default=false()),
    Column("ahead_s", Float, nullable=False, server_default="0"),
)

# The Kafka messages that a session refused, without their content.
refusals = Table(
    "refusals",
    metadata,
    Column("delivery", String(200), primary_key=True),
    Column("session", String(200), nullable=False),
    Column("sent_s", Float, nullable=False),
    Column("code", String(50), nullable=False),
    Column("reason", Text, nullable=False),
    Column("closes_key", Boolean, nullable=False),
    Index("refusals_by_session", "session", "closes_key"),
)

erased_session_ids = Table(
    "erased_session_ids", metadata, Column("id", String(200), primary_key=True)
)

erased_patient_hashes = Table(
    "erased_patient_hashes",
    metadata,
    Column("hash", String(64), primary_key=True),
    Column("erasure", String(64), primary_key=True),  # shared by the ids of one patient
)

installation = Table(
    "installation",
    metadata,
    Column("name", String(50), primary_key=True),
    Column("value", Text, nullable=False),
)
