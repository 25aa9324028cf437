"""Writing traces as CSV, XES or WebVTT. Users' text is only ever text."""

import html
import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, TextIO

from forecue.errors import ForecueError
from forecue.formats.subtitles import ACTIONS_HEADER
from forecue.formats.xes import INSTANCE, NAME, ORIGIN, TIMESTAMP, TRANSITION
from forecue.private_files import Target, writing
from forecue.procedure.traces import Trace
from forecue.tables.files import suffix_of, tidy
from forecue.tables.writing import write_table

ExportFormat = Literal["csv", "xes", "vtt"]

_CUE_S = 2.0  # how long a player shows a step that has no end
_XES_ORIGIN = datetime(2000, 1, 1, tzinfo=UTC)  # XES needs dates, and a trace has only seconds
_NOT_IN_MARKUP = re.compile("[\ud800-\udfff\ufffe\uffff]")
_XES_OPENING = """\
<?xml version="1.0" encoding="UTF-8"?>
<log xes.version="1.0" xmlns="http://www.xes-standard.org/">
  <extension name="Concept" prefix="concept" uri="http://www.xes-standard.org/concept.xesext"/>
  <extension name="Time" prefix="time" uri="http://www.xes-standard.org/time.xesext"/>
  <extension name="Lifecycle" prefix="lifecycle" uri="http://www.xes-standard.org/lifecycle.xesext"/>
  <classifier name="Activity" keys="concept:name"/>
"""


def write_traces(
    traces: Sequence[Trace], target: Target, format: ExportFormat | None = None
) -> None:
    """Write to a stream or a path. With no ``format``, a path's ending names it, else CSV."""
    chosen = format or (suffix_of(Path(target))[1:] if isinstance(target, Path | str) else "csv")
    if chosen not in _WRITERS:
        raise ForecueError(f"{target}: name a file that ends in .csv, .xes or .vtt.")
    if chosen == "vtt" and len(traces) != 1:
        raise ForecueError(
            f"WebVTT holds one session, not {len(traces)}. Pick one, or export CSV or XES."
        )
    with writing(target) as stream:
        _WRITERS[chosen](traces, stream)


def _write_csv(traces: Sequence[Trace], stream: TextIO) -> None:
    header = "session", "action", "start_s", "end_s", "scenario", "participant"
    rows = (
        (trace.session, step.action, step.start_s, step.end_s, trace.scenario, trace.participant)
        for trace in traces
        for step in trace.steps
    )
    write_table(stream, header, rows)


def _write_xes(traces: Sequence[Trace], stream: TextIO) -> None:
    stream.write(_XES_OPENING)
    for trace in traces:
        stream.write("  <trace>\n")
        about = {NAME: trace.session, "scenario": trace.scenario, "participant": trace.participant}
        stream.writelines(f"    {_string(key, value)}\n" for key, value in about.items() if value)
        stream.write(f"    {_date(ORIGIN, 0)}\n")
        for seconds, number, transition in _transitions(trace):
            attributes = (
                _string(NAME, trace.steps[number].action),
                _string(INSTANCE, str(number + 1)),
                _string(TRANSITION, transition),
                _date(TIMESTAMP, seconds),
            )
            stream.write(f"    <event>{''.join(attributes)}</event>\n")
        stream.write("  </trace>\n")
    stream.write("</log>\n")


def _transitions(trace: Trace) -> list[tuple[float, int, str]]:
    moments = []
    for number, step in enumerate(trace.steps):
        if step.end_s is not None:
            moments.append((step.start_s, number, "start"))
        moments.append((step.start_s if step.end_s is None else step.end_s, number, "complete"))
    return sorted(moments, key=lambda moment: moment[0])


def _string(key: str, value: str) -> str:
    return f'<string key="{key}" value="{html.escape(_printable(value))}"/>'


def _date(key: str, seconds: float) -> str:
    return f'<date key="{key}" value="{(_XES_ORIGIN + timedelta(seconds=seconds)).isoformat()}"/>'


def _write_vtt(traces: Sequence[Trace], stream: TextIO) -> None:
    stream.write(f"{ACTIONS_HEADER}\n")
    for step in traces[0].steps:
        start = max(step.start_s, 0)
        end = step.end_s if step.end_s and step.end_s > start else start + _CUE_S
        text = html.escape(_printable(step.action), quote=False)
        stream.write(f"\n{_cue_time(start)} --> {_cue_time(end)}\n{text}\n")


def _cue_time(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def _printable(text: str) -> str:
    return _NOT_IN_MARKUP.sub("\ufffd", tidy(text))


_WRITERS: dict[str, Callable[[Sequence[Trace], TextIO], None]] = {
    "csv": _write_csv,
    "xes": _write_xes,
    "vtt": _write_vtt,
}
