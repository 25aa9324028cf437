"""XES event logs (IEEE 1849), as process-mining tools write them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from forecue.errors import FileError
from forecue.formats.columns import Columns
from forecue.formats.entries import TimedEntry
from forecue.formats.times import since
from forecue.tables.dates import Timeline, find_zone, parse_stamp
from forecue.tables.elements import read_elements
from forecue.tables.files import listing, quote, tidy
from forecue.tables.numerals import CellError

NAME = "concept:name"
INSTANCE = "concept:instance"
TIMESTAMP = "time:timestamp"
TRANSITION = "lifecycle:transition"
ORIGIN = "forecue:origin"  # the date at which a trace's clock reads zero

_Attributes = dict[str, str]


def read_xes(path: Path, columns: Columns, *, to_replay: bool) -> Iterator[TimedEntry]:
    log = _Log(path, columns, to_replay, Timeline(find_zone(columns.time_zone)))
    trace: _Attributes = {}
    event: _Attributes = {}
    events: list[tuple[int, _Attributes]] = []
    for tag, depth, line, attributes, _, parent in read_elements(path, "log"):
        if depth == 3 and parent == "event":
            event[attributes.get("key", "")] = attributes.get("value", "")
        elif depth == 2 and parent == "trace" and tag == "event":
            events.append((line, event))
            event = {}
        elif depth == 2 and parent == "trace":
            trace[attributes.get("key", "")] = attributes.get("value", "")
        elif depth == 1:
            if events:
                yield from log.entries(line, trace, events)
            trace, event, events = {}, {}, []


@dataclass(frozen=True, slots=True)
class _Log:
    path: Path
    columns: Columns
    needs_times: bool
    timeline: Timeline
    sessions: set[str] = field(default_factory=set)

    def entries(
        self, line: int, trace: _Attributes, events: list[tuple[int, _Attributes]]
    ) -> Iterator[TimedEntry]:
        columns = self.columns
        for role, key in columns.named().items():
            if role in ("session", "participant", "scenario"):
                self._require(line, events[0][1] | trace, key, f"--{role}-column")
        name = trace.get(columns.session or NAME) or events[0][1].get(columns.session or "")
        session = tidy(name or "") or f"trace {len(self.sessions) + 1}"
        if session in self.sessions:
            cause = f"two traces are named {quote(session)}. Rename one, or use --session-column."
            raise FileError(self.path, cause, line=line)
        self.sessions.add(session)
        participant, scenario = columns.participant or "participant", columns.scenario or "scenario"
        for (at, event), (start, end) in zip(events, self._times(line, trace, events), strict=True):
            yield TimedEntry(
                at,
                session,
                start,
                end,
                action=self._require(at, event, columns.action or NAME, "--action-column"),
                participant=tidy(trace.get(participant) or event.get(participant, "")),
                scenario=tidy(trace.get(scenario) or event.get(scenario, "")),
                transition=event.get(TRANSITION, ""),
                instance=event.get(INSTANCE, ""),
            )

    def _times(
        self, line: int, trace: _Attributes, events: list[tuple[int, _Attributes]]
    ) -> list[tuple[float, float | None]]:
        key, end_key = self.columns.start or TIMESTAMP, self.columns.end
        optional = not self.needs_times and not self.columns.start
        if optional and not any(key in event for _, event in events):
            return [(float(order), None) for order in range(len(events))]
        spans: list[tuple[float, float | None]] = []
        start = None
        for at, event in events:
            start = self._seconds(at, self._require(at, event, key, "--start-column"), start)
            ended = event.get(end_key) if end_key else None
            spans.append((start, self._seconds(at, ended, start) if ended else None))
        origin = min(start for start, _ in spans)
        if ORIGIN in trace:
            origin = self._seconds(line, trace[ORIGIN], None)
        return [
            (since(origin, start), None if end is None else since(origin, end))
            for start, end in spans
        ]

    def _seconds(self, line: int, value: str, after: float | None) -> float:
        try:
            if (moment := parse_stamp(value, "ymd")) is None:
                raise CellError(f"{quote(value)} is not a date. Write it as 2024-01-31T14:05:00Z.")
            return self.timeline.seconds(moment, after)
        except CellError as error:
            raise FileError(self.path, str(error), line=line) from None

    def _require(self, line: int, attributes: _Attributes, key: str, option: str) -> str:
        if value := tidy(attributes.get(key, "")):
            return value
        cause = (
            f"there is no {quote(key)} among the attributes here ({listing(attributes)}). "
            f"Add it, or name another with {option}."
        )
        raise FileError(self.path, cause, line=line)
