"""What the terminal shows during a live session."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.console import Group, RenderableType
from rich.layout import Layout
from rich.live import Live
from rich.panel import Panel
from rich.text import Text

from forecue.agents.listening import LiveSession
from forecue.cli.debrief import ADVICE_STYLE
from forecue.cli.output import clock, console, plain
from forecue.procedure.events import ActionRecorded, AdvisoryIssued, AnyEvent, MicrophoneChanged
from forecue.procedure.summary import Summary, start_of, summarise
from forecue.speech.notices import Notice

REDRAW_S = 0.2
NOTICE_S = 10
_LASTING = "paused", "silent", "unplugged"
_METER_CELLS = 20
_QUIETEST_DB = -60


class Lines:
    """For a pipe or a log file: one line for each thing done or advised, and none of the speech."""

    def __init__(self, session: LiveSession) -> None:
        self._scenario, self._session = session.feed.scenario, session
        self._trouble: str | None = None

    def show(self, events: Sequence[AnyEvent]) -> None:
        lines = [f"{clock(e.time_s)} {line}" for e in events if (line := self._line(e))]
        if (trouble := self._session.feed.trouble) and trouble != self._trouble:
            lines.append(trouble)
        self._trouble = trouble
        for line in lines:
            console(stderr=True).print(plain(line), soft_wrap=True)

    def _line(self, event: AnyEvent) -> str | None:
        if isinstance(event, MicrophoneChanged):
            return Notice(event.state, event.time_s).message
        if isinstance(event, ActionRecorded) and event.status == "done":
            return f"done: {self._scenario.concept(event.concept).label}"
        if isinstance(event, AdvisoryIssued):
            started = start_of(self._session.events)
            return f"advice: {event.text}" if started and started.options.mode != "exam" else None
        return None


class Screen:
    def __init__(self, session: LiveSession, live: Live) -> None:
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
        top.append(Panel(Group(*advice), title="Advice", title_align="left"))
        height = len(self._live.console.render_lines(Group(*top)))
        rows = max(1, self._live.console.height - height - 2)
        lower = Layout()
        lower.split_row(_transcript(self._summary, rows), _checklist(self._summary, rows))
        layout = Layout()
        layout.split_column(Layout(Group(*top), size=height), lower)
        return layout

    def _header(self) -> Text:
        listener = self._session.listener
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
        lasting = [c for c in changes if c.state in (*_LASTING, "resumed", "restored")][-1:]
        for change in changes[-20:]:
            recent = self._session.listener.now_s - change.time_s < NOTICE_S
            passing = change.state not in (*_LASTING, "resumed", "restored")
            if (change in lasting and change.state in _LASTING) or (passing and recent):
                yield Notice(change.state, change.time_s).message


@contextmanager
def open_view(session: LiveSession) -> Iterator[Lines | Screen]:
    terminal, name = console(stderr=True), session.feed.session
    terminal.print(plain(f"Listening. If this stops, go on with `forecue live --resume {name}`."))
    if terminal.is_terminal:
        with Live(console=terminal, screen=True, auto_refresh=False) as live:
            yield Screen(session, live)
    else:
        yield Lines(session)


def _advice(summary: Summary) -> Iterator[Text]:
    """Yield the standing advice, what is due first, and then the orders that nobody confirmed."""
    if summary.options.mode == "exam":
        yield Text("Exam: advice is kept for the debrief.", "dim")
        return
    standing = [each for each in summary.advisories if each.until_s is None]
    due = {each.concept for each in standing if each.kind == "due"}
    for each in sorted(standing, key=lambda each: each.kind != "due"):
        if each.kind == "due" or each.concept not in due:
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
