"""The outputs that a worker publishes next: few enough that no room waits long for them."""

from collections.abc import Collection, Container
from contextlib import suppress
from typing import NamedTuple

from forecue.engine.engine import Engine
from forecue.procedure.events import AdvisoryIssued
from forecue.store import outbox
from forecue.store.rows import DamagedError
from forecue.store.tombstones import ErasedError
from forecue.streams.outputs import Output

MAX_OUTPUTS = 250


class Batch(NamedTuple):
    outputs: dict[int, Output]  # by their ids in the outbox, oldest first
    more: bool


def next_batch(engine: Engine, partitions: Collection[int], held: Container[str] = ()) -> Batch:
    """Take whole sessions, those with the fewest outputs first. Only a long one is cut."""
    database, space = engine.log.database, MAX_OUTPUTS
    counts = {id_: n for id_, n in outbox.counts(database, partitions).items() if id_ not in held}
    whole: list[str] = []
    first_part: dict[int, Output] = {}
    for id_ in sorted(counts, key=counts.__getitem__):
        if counts[id_] > space:
            if counts[id_] > MAX_OUTPUTS:
                first_part = _first_part(engine, partitions, id_, space)
            break
        whole.append(id_)
        space -= counts[id_]
    outputs = _read(engine, partitions, whole) if whole else {}
    return Batch(outputs | first_part, more=len(whole) < len(counts))


def _first_part(
    engine: Engine, partitions: Collection[int], session: str, most: int
) -> dict[int, Output]:
    """What closes an advisory may lie in a later part, so the session says which still stand."""
    draft, standing = engine.draft([session]), list[AdvisoryIssued]()
    with suppress(DamagedError, ErasedError):
        if not draft.load(session):
            return {}
        state = draft.session(session).state
        standing = [*state.standing.values()] if state and not state.ended else []
        engine.commit(draft)
    return {
        id_: output.model_copy(update={"stale": output.event not in standing})
        if isinstance(output.event, AdvisoryIssued)
        else output
        for id_, output in _read(engine, partitions, [session], most).items()
    }


def _read(
    engine: Engine, partitions: Collection[int], sessions: list[str], most: int | None = None
) -> dict[int, Output]:
    messages = outbox.pending(engine.log.database, partitions, sessions, most)
    return {id_: Output.model_validate_json(message.body) for id_, message in messages.items()}
