"""Messages as Kafka would give them, and an intake to give them to without a broker."""

import json
import time
from datetime import UTC, datetime
from itertools import count
from types import SimpleNamespace

import pytest

from forecue.agents.deliveries import Delivery
from forecue.agents.intake import Intake
from forecue.engine.engine import Engine
from forecue.procedure.events import Input
from forecue.streams.inputs import Envelope, encode
from tests.engine.recordings import models

BEGAN_S = int(time.time()) - 10_000
START = {"type": "start", "scenario": "cardiac-arrest"}
ARREST = [{"concept": each} for each in ("no_pulse", "compressions", "vf", "shock")]
OFFSETS = count()


def delivered(session, *bodies, after_s=0, topic="t"):
    values = [body if isinstance(body, bytes) else json.dumps(body).encode() for body in bodies]
    key, sent_s = session.encode(), BEGAN_S + after_s
    return [Delivery(topic, 3, next(OFFSETS), sent_s, key, value) for value in values]


def script(session, recording):
    return delivered(session, *(encode(message, Envelope()) for message in recording.messages))


def at(after_s):
    return datetime.fromtimestamp(BEGAN_S + after_s, UTC)


def inputs(log, session):
    return [event for event in log.read(session).events if isinstance(event, Input)]


def codes(outcome):
    return [rejected.code for _, rejected in outcome.rejected]


def accept(intake, deliveries):
    """Take turns until only what has to wait is left, and return all that they came to."""
    intake.backlog.add(deliveries)
    turns = [intake.take_turn()]
    while set(intake.backlog.ready()) - turns[-1].waiting:
        turns.append(intake.take_turn())
    return SimpleNamespace(
        outputs=[each for turn in turns for each in turn.outputs],
        rejected=[each for turn in turns for each in turn.rejected],
        waiting=set(intake.backlog.paused()),
    )


@pytest.fixture
def engine(log):
    return Engine(log, models())


@pytest.fixture
def intake(engine):
    return Intake(engine)
