"""The scripted sessions, and what the embedded engine makes of them."""

import csv
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from forecue.engine.in_memory import with_end
from forecue.engine.session import Session
from forecue.formats.recordings import read_recording
from forecue.models.anticipator.packs import PackModels
from forecue.packs.loading import load_bundled
from forecue.procedure.events import SessionStarted, StartRequested

FOLDER = Path(__file__).parent.parent / "data" / "sessions"
_HOME = tempfile.TemporaryDirectory()


@cache
def models():
    return PackModels(Path(_HOME.name))


@dataclass(frozen=True, eq=False)
class Recording:
    path: Path
    start: StartRequested
    inputs: list

    @property
    def messages(self):
        return [self.start, *self.inputs]

    @cache  # noqa: B019 (the six recordings live as long as the process)
    def embedded(self):
        session = Session("embedded", models())
        return comparable(r.event for message in self.messages for r in session.handle(message))


@cache
def recordings():
    with (FOLDER / "sessions.csv").open() as table:
        rows = list(csv.DictReader(table))
    found = {}
    for row in rows:
        path = FOLDER / f"{row['session']}.vtt"
        start = StartRequested(scenario=load_bundled(row["scenario"], row["guideline"]))
        found[row["session"]] = Recording(path, start, with_end(read_recording(path)))
    return found


def comparable(events):
    """Leave out the one thing in which two runs differ: when they began."""
    return [
        e.model_dump(exclude={"started_at", "scenario"}) | {"scenario": e.scenario.digest}
        if isinstance(e, SessionStarted)
        else e
        for e in events
    ]
