"""``forecue sessions``: the stored sessions."""

import sys
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from forecue.api.store import open_log
from forecue.cli import privacy
from forecue.cli.options import (
    AdviceOptions,
    DatabaseOption,
    EngineOptions,
    OptionalScenario,
    ReportOption,
    SoundFlag,
    grouped,
    runtime_of,
)
from forecue.cli.output import JsonFlag, clock, console, plain, print_json, tell
from forecue.cli.results import HTML, check_output
from forecue.errors import ForecueError

if TYPE_CHECKING:
    from forecue.store.listings import Listing, Search

_DAY = "YYYY-MM-DD"
_WIDEST = 40  # a longer cell pushes its own row along, and no other

SessionId = Annotated[
    str | None, typer.Argument(help="An id, or its first characters.", show_default="the newest")
]

app = typer.Typer(help="List, read, rerun, export and erase stored sessions.", no_args_is_help=True)
app.add_typer(privacy.sessions)


@dataclass(frozen=True)
class SearchOptions:
    scenario: Annotated[
        str | None, typer.Option("--scenario", "-s", help="Only this scenario: an id or a pack.")
    ] = None
    learner: Annotated[str | None, typer.Option(help="Only this learner's sessions.")] = None
    since: Annotated[str | None, typer.Option(help="From this day on.", metavar=_DAY)] = None
    until: Annotated[str | None, typer.Option(help="Up to this day's end.", metavar=_DAY)] = None

    def search(self) -> "Search":
        from forecue.store.listings import Search

        since = _moment("--since", self.since, timedelta())
        before = _moment("--until", self.until, timedelta(days=1))
        if since and before and since >= before:
            raise ForecueError("--since comes after --until, so no session can match. Swap them.")
        return Search(self.scenario and _scenario_id(self.scenario), self.learner, since, before)


@app.command("list")
@grouped
def list_sessions(
    only: SearchOptions,
    limit: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="Only the newest so many.")
    ] = None,
    database: DatabaseOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List the sessions, newest first."""
    search = only.search()
    with open_log(database) as log:
        listings, unstarted = log.search(search, limit).listings, log.unstarted()
    if unstarted:
        named = ", ".join(map(repr, unstarted[:10]))
        tell(f"Waiting for a start, and so not listed ({len(unstarted)}): {named}.")
    if as_json:
        print_json(
            [asdict(each) | {"started_at": each.started_at.isoformat()} for each in listings]
        )
    elif listings:
        _print_listings(listings)
    elif only == SearchOptions():
        print("No session is stored yet. `forecue demo` makes one.")
    else:
        print("No stored session matches.")


@app.command()
def show(
    session: SessionId = None,
    as_heard: Annotated[
        bool, typer.Option("--as-heard", help="Leave out the instructor's corrections.")
    ] = False,
    report: ReportOption = None,
    with_sound: SoundFlag = False,
    database: DatabaseOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Print a session's timeline, checklist and advice."""
    from forecue.cli.debrief import print_session
    from forecue.debrief.analysis import debriefed
    from forecue.engine.stored import stored

    check_output(report, HTML)
    if with_sound and not report:
        raise ForecueError("--with-sound is for a report. Name one with --report OUT.html.")
    with open_log(database) as log:
        id_ = log.find(session)
        _, events = stored(log, id_)
    if report:
        from forecue.debrief.export import write_report

        sound = _sound_of(id_) if with_sound else None
        write_report(report, events, sound, session=id_, as_heard=as_heard)
        tell(f"Wrote {report}")
    print_session(debriefed(id_, events, as_heard=as_heard), as_json=as_json)


@app.command()
def verify(
    session: SessionId = None, database: DatabaseOption = None, as_json: JsonFlag = False
) -> None:
    """Check that a session is as it was written, and derive its advice again."""
    from forecue.engine import stored

    with open_log(database) as log:
        verified = stored.verify(log, log.find(session))
    if as_json:
        print_json({**asdict(verified), "ok": True})
        return
    advice = (
        "every decision follows from the inputs"
        if verified.rederived
        else "its advice was not derived again (another engine version, or an erased patient)"
    )
    name = plain(verified.session)
    console().print(f"Session {name}: all {verified.events} events are intact; {advice}.")


@app.command()
@grouped
def rerun(
    advice: AdviceOptions,
    engine: EngineOptions,
    session: SessionId = None,
    scenario: OptionalScenario = None,
    as_json: JsonFlag = False,
) -> None:
    """Make a new session from a stored one's inputs, with today's code, pack and model."""
    from forecue.api.sessions import rerun_session
    from forecue.cli.debrief import print_session

    summary = rerun_session(runtime_of(engine), session, scenario, **asdict(advice))
    print_session(summary, as_json=as_json)


@app.command()
@grouped
def export(
    only: SearchOptions,
    session: Annotated[
        str | None, typer.Argument(help="An id, or its first characters.", show_default="all")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .csv, .xes or .vtt file.", show_default="stdout"),
    ] = None,
    format_: Annotated[
        Literal["csv", "xes", "vtt"] | None,
        typer.Option("--format", case_sensitive=False, show_default="by the file's name, or csv"),
    ] = None,
    pseudonymise: Annotated[
        bool,
        typer.Option("--pseudonymise", "--pseudonymize", help="Leave out every name and id."),
    ] = False,
    database: DatabaseOption = None,
) -> None:
    """Write what was done in one session, or in all, as CSV, XES or WebVTT."""
    from forecue.api.privacy import export

    endings = [f".{each}" for each in ([format_] if format_ else ["csv", "xes", "vtt"])]
    check_output(output, [*endings, *(f"{ending}.gz" for ending in endings)])
    if isinstance(sys.stdout, TextIOWrapper):  # Windows would give a pipe its own code page
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    traces = export(
        output or sys.stdout, format_, session, only.search(), database, pseudonymise=pseudonymise
    )
    if empty := sum(not trace.steps for trace in traces):
        tell(f"Sessions left out, since no action was done in them: {empty}")
    if output:
        tell(f"Wrote {output}")


@app.command()
def rebuild(database: DatabaseOption = None) -> None:
    """Rebuild the list of sessions and their results from the event log."""
    from forecue.debrief import results

    with open_log(database) as log:
        log.rebuild()
        console().print(f"Listed {len(log.sessions())} sessions.")
        results.rebuild(log)


def _moment(option: str, text: str | None, after_a_day: timedelta) -> datetime | None:
    """Read a local day, or a time in one."""
    if text is None:
        return None
    try:
        moment = datetime.fromisoformat(text.strip())
        return (moment if ":" in text else moment + after_a_day).astimezone()
    except (ValueError, OverflowError, OSError):  # the last on Windows, before 1970
        raise ForecueError(f"{option}: write {text!r} as {_DAY}, such as 2025-03-01.") from None


def _scenario_id(name_or_path: str) -> str:
    """The pack need not exist any more, unless it is named by its file."""
    from forecue.packs.library import open_scenario
    from forecue.packs.loading import as_id, pack_path

    return open_scenario(name_or_path).id if pack_path(name_or_path) else as_id(name_or_path)


def _sound_of(session: str) -> Path:
    from forecue.settings import Settings

    if sound := Settings().saved_audio(session):
        return sound
    raise ForecueError(f"No sound of session {session} was kept. Leave out --with-sound.")


def _print_listings(listings: "list[Listing]") -> None:
    rows = [("Session", "Started", "Scenario", "Length", "Learners", "Title")]
    for each in listings:
        started = f"{each.started_at.astimezone():%Y-%m-%d %H:%M}"
        length = "open" if each.duration_s is None else clock(each.duration_s)
        pack = f"{each.scenario} ({each.guideline.upper()})"
        learners = plain(", ".join(each.learners))
        rows.append((plain(each.session), started, pack, length, learners, plain(each.title)))
    # Padded by hand: an id must never wrap, and ten thousand rows must not take seconds.
    widths = [min(max(map(len, column)), _WIDEST) for column in zip(*rows, strict=True)]
    print("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))
