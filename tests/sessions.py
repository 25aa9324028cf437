"""Running and reading whole sessions, for tests and benchmarks."""

from forecue.engine.in_memory import with_end
from forecue.engine.stored import stored
from forecue.procedure.summary import summarise
from forecue.replay.sessions import store_whole


def replay(engine, start, inputs):
    return summarise(*store_whole(engine, start, with_end(inputs)))


def stored_summary(log, session):
    return summarise(session, stored(log, session)[1])
