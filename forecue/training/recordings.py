"""A recorded session to train or evaluate on, with hashes that recognise a renamed copy."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from forecue.engine.in_memory import Log, run
from forecue.engine.stored import inputs_of, stored
from forecue.errors import FileError
from forecue.formats.columns import Columns
from forecue.formats.logs import read_traces
from forecue.formats.recordings import events_of
from forecue.formats.sources import read_sessions
from forecue.models.anticipator.model import Anticipator
from forecue.procedure.events import ActionReported, Input, SpeechHeard, StartRequested
from forecue.procedure.summary import summarise
from forecue.procedure.traces import Trace
from forecue.store.log import EventLog
from forecue.tables.headings import keyword

_MARK = re.compile(r" #([0-9a-f]{16})\b")


@dataclass(frozen=True)
class Recording:
    trace: Trace  # where there are inputs, it has steps only once they have been run
    source: str  # its file, or its id in the store
    inputs: tuple[Input, ...] = ()
    log: Log = ()

    @property
    def name(self) -> str:
        return self.trace.session

    @property
    def spoken(self) -> bool:
        return any(isinstance(event, SpeechHeard) for event in self.inputs)

    @cached_property
    def marks(self) -> frozenset[str]:
        """Hashes of what was heard and of what was done.

        The first outlasts a rename, a rerun and a change in recognition; the second, an export.
        """
        heard = [
            (event.time_s, event.text if isinstance(event, SpeechHeard) else event.concept)
            for event in self.inputs
            if isinstance(event, SpeechHeard | ActionReported)
        ]
        done = [(step.start_s, step.action) for step in self.trace.steps]
        return frozenset(_mark(moments) for moments in (heard, done) if moments)

    def marked(self) -> Trace:
        """Return the trace to train on. Its name holds the hashes, so the model records them."""
        return replace(self.trace, session=" #".join([self.name, *sorted(self.marks)]))

    def with_log(self, log: Log) -> "Recording":
        steps = summarise(self.name, log).trace().steps
        return replace(self, trace=replace(self.trace, steps=steps), log=log)

    def heard(self, start: StartRequested, model: Anticipator) -> "Recording":
        return self.with_log(run(start, self.inputs, model))


class Seen:
    """The sessions that some models were trained on."""

    def __init__(self, *models: Anticipator | None) -> None:
        entries = [entry for model in models if model for entry in model.manifest.sessions]
        self._names = {_MARK.sub("", entry) for entry in entries}
        self._marks = {mark for entry in entries for mark in _MARK.findall(entry)}

    def why(self, recording: Recording) -> str | None:
        """Return why a recording counts as seen, if it does."""
        if not self._marks.isdisjoint(recording.marks):
            return "the model was trained on it"
        if recording.name in self._names:
            return "the model was trained on a session of this name. If this is another, rename it"
        return None


def read_recordings(path: Path, columns: Columns, *, timed: bool) -> list[Recording]:
    """Read each session of a transcript or an action log as the engine's inputs."""
    return [
        Recording(
            Trace(
                name,
                (),
                _only(entry.participant for entry in entries),
                _only(entry.scenario for entry in entries),
            ),
            str(path),
            tuple(events_of(path, entries)),
        )
        for name, entries in read_sessions(path, columns, to_replay=timed).items()
    ]


def read_log(path: Path, columns: Columns) -> list[Recording]:
    """Read an action log with its own labels, for use without a pack."""
    sessions = read_sessions(path, columns, to_replay=False)
    if not any(entry.action for entries in sessions.values() for entry in entries):
        cause = (
            "this holds speech, which needs a pack: name one with --scenario. "
            "If each line names an action, give --read-as actions."
        )
        raise FileError(path, cause)
    return [Recording(trace, str(path)) for trace in read_traces(path, columns)]


def read_stored(log: EventLog, session: str) -> Recording:
    start, events = stored(log, session)
    trace = Trace(session, (), scenario=start.scenario.id)
    return Recording(trace, session, tuple(inputs_of(events))).with_log(tuple(events))


def _only(values: Iterable[str]) -> str | None:
    distinct = set(values) - {""}
    return distinct.pop() if len(distinct) == 1 else None


def _mark(moments: list[tuple[float, str]]) -> str:
    first_s = moments[0][0]
    lines = (f"{round(1000 * (time_s - first_s))} {keyword(what)}" for time_s, what in moments)
    return sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:16]
