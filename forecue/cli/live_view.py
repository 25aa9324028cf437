"""What the terminal shows during a live session."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.console import Group, RenderableType
from rich.layout import Layout
from rich.live import Live
from rich.panel import Panel
from rich.text import Text

from forecue.cli.debrief import ADVICE_STYLE, patient_lines
from forecue.cli.output import clock, console, plain, tell
from forecue.engine.board import alarms, standing
from forecue.engine.listening import LiveSession
from forecue.modes import shows_advice
from forecue.procedure.events import (
    ActionRecorded,
    ActionRetracted,
    AdvisoryIssued,
    AnyEvent,
    ChartRead,
    MicrophoneChanged,
    RiskScored,
)
from forecue.procedure.summary import Allergy, Summary, start_of, summarise
from forecue.speech.listener import Listener
from forecue.speech.notices import Notice

REDRAW_S = 0.2
_METER_CELLS = 20
_QUIETEST_DB = -60


class Lines:
    """For a pipe or a log file: what is done or advised, with no speech and none of the record."""

    def __init__(self, session: LiveSession) -> None:
        self._scenario, self._session = session.feed.scenario, session
        self._trouble: str | None = None

    def show(self, events: Sequence[AnyEvent]) -> None:
        lines = [f"{clock(e.time_s)} {line}" for e in events if (line := self._line(e))]
        if (trouble := self._session.feed.trouble) and trouble != self._trouble:
            lines.append(trouble)
        self._trouble = trouble
        for line in lines:
            tell(line)

    def _line(self, event: AnyEvent) -> str | None:
        started = start_of(self._session.events)
        advises = started is not None and shows_advice(started.options.mode, instructor=True)
        match event:
            case MicrophoneChanged():
                return Notice(event.state, event.time_s).message
            case ActionRecorded(status="done"):
                how = " (corrected)" if event.note == "corrected" else ""
                return f"done: {self._scenario.label(event.concept, event.drug)}{how}"
            case ActionRecorded(status="mentioned", note="unsure"):
                return f"unsure: {self._scenario.label(event.concept, event.drug)}"
            case ActionRetracted():
                label = self._scenario.concept(event.concept).label
                return f"taken back: {label} at {clock(event.from_s)}"
            case AdvisoryIssued() if advises:
                return f"advice: {event.text}"
            case ChartRead() if advises and event.allergies:
                labels = Allergy.of(self._scenario.drugs, "", event.allergies).rules_out
                return f"never advised: {', '.join(labels)}"
            case RiskScored() if advises and event.risk:
                return f"risk: {event.risk.text}"
        return None


class Screen:
    def __init__(self, session: LiveSession, listener: Listener, live: Live) -> None:
        self._listener = listener
        self._scenario, self._session, self._live = session.feed.scenario, session, live
        self._summary: Summary | None = None
        self._drawn_at = 0.0

    def show(self, events: Sequence[AnyEvent]) -> None:
        if (events or not self._summary) and start_of(self._session.events):
            self._summary = summarise(self._session.feed.session, self._session.events)
        if events or time.monotonic() - self._drawn_at >= REDRAW_S:
            self._drawn_at = time.monotonic()
            self._live.update(self._layout(), refresh=True)

    def _layout(self) -> RenderableType:
        top: list[RenderableType] = [
            self._header(),
            *(Text(plain(alarm), "bold white on red") for alarm in self._alarms()),
        ]
        if self._summary is None:
            return Group(*top)
        advice = list(_advice(self._summary)) or [Text("Nothing to prepare.", "dim")]
        if shows_advice(self._summary.options.mode, instructor=True):
            advice += patient_lines(self._summary)
        top.append(Panel(Group(*advice), title="Advice", title_align="left"))
        height = len(self._live.console.render_lines(Group(*top)))
        rows = max(1, self._live.console.height - height - 2)
        lower = Layout()
        lower.split_row(_transcript(self._summary, rows), _checklist(self._summary, rows))
        layout = Layout()
        layout.split_column(Layout(Group(*top), size=height), lower)
        return layout

    def _header(self) -> Text:
        listener = self._listener
        lit = round(_METER_CELLS * min(1, max(0, 1 - listener.level / _QUIETEST_DB)))
        return Text.assemble(
            (f"{clock(listener.now_s)}  ", "bold"),
            ("█" * lit, "green"),
            ("░" * (_METER_CELLS - lit), "dim"),
            f"  {self._scenario.id} ({self._scenario.guideline.upper()})  ",
            (f"Enter {'resumes' if listener.paused else 'pauses'}, Ctrl-C ends", "dim"),
        )

    def _alarms(self) -> Iterator[str]:
        if self._session.feed.trouble:
            yield self._session.feed.trouble
        changes = self._summary.microphone if self._summary else ()
        yield from (notice.message for notice in alarms(changes, self._session.now_s))


@contextmanager
def open_view(session: LiveSession, listener: Listener) -> Iterator[Lines | Screen]:
    terminal, name = console(stderr=True), session.feed.session
    terminal.print(plain(f"Listening. If this stops, go on with `forecue live --resume {name}`."))
    if terminal.is_terminal:
        with Live(console=terminal, screen=True, auto_refresh=False) as live:
            yield Screen(session, listener, live)
    else:
        yield Lines(session)


def _advice(summary: Summary) -> Iterator[Text]:
    """Yield the standing advice, what is due first, and then the orders that nobody confirmed."""
    if not shows_advice(summary.options.mode, instructor=True):
        yield Text("Exam: advice is kept for the debrief.", "dim")
        return
    for each in standing(summary):
        why = f"  {each.source}: {each.why}"
        yield Text.assemble((plain(each.text), ADVICE_STYLE[each.kind]), (plain(why), "dim"))
    waiting = [f"{a.label} ({clock(a.time_s)})" for a in summary.actions if a.status == "ordered"]
    if waiting:
        yield Text(plain(f"Ordered, not confirmed: {', '.join(waiting[-4:])}"), "yellow")


def _transcript(summary: Summary, rows: int) -> Panel:
    width = max(10, console(stderr=True).width // 2 - 4)
    lines = [
        line
        for heard in summary.transcript[-rows:]
        for line in Text.assemble((f"{clock(heard.time_s)} ", "dim"), plain(heard.text)).wrap(
            console(stderr=True), width
        )
    ]
    return Panel(Group(*lines[-rows:]), title="Transcript", title_align="left")


def _checklist(summary: Summary, rows: int) -> Panel:
    """Show the latest ticks and the first items still to be heard, as far as there is room."""
    ticked = sorted((t.time_s, t.text) for t in summary.checklist if t.time_s is not None)
    waiting = [tick.text for tick in summary.checklist if tick.time_s is None]
    shown = ticked[-max(rows - len(waiting), rows * 2 // 3, 1) :]
    lines = [Text(plain(f"✓ {clock(time_s)} {text}"), "green") for time_s, text in shown]
    lines += (Text(plain(f"· {text}"), "dim") for text in waiting)
    for line in lines:
        line.no_wrap, line.overflow = True, "ellipsis"
    title = f"Checklist: {len(ticked)} of {len(summary.checklist)}"
    return Panel(Group(*lines[:rows]), title=title, title_align="left")
