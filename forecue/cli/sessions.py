"""``forecue sessions``: the stored sessions."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from forecue.cli.options import SCENARIO_HELP, AdviceOptions, DatabaseOption, EngineOptions, grouped
from forecue.cli.output import JsonFlag, clock, console, plain, print_json
from forecue.cli.results import check_output, tell

SessionId = Annotated[
    str | None, typer.Argument(help="An id, or its first characters.", show_default="the newest")
]

app = typer.Typer(help="List, read, rerun and export stored sessions.", no_args_is_help=True)


@app.command("list")
def list_sessions(
    scenario: Annotated[str | None, typer.Option(help="Only this scenario id.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the newest so many.")] = None,
    database: DatabaseOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List the sessions, newest first."""
    from forecue.cli.wiring import open_log

    if scenario:
        from forecue.procedure.packs import as_id

        scenario = as_id(scenario)
    with open_log(database) as log:
        listings = log.sessions(limit, scenario)
    if as_json:
        print_json(
            [{**asdict(each), "started_at": each.started_at.isoformat()} for each in listings]
        )
    elif not listings:
        none = f"No session of {scenario} is stored." if scenario else "No session is stored yet."
        console().print(plain(f"{none} `forecue demo` makes one."))
    else:
        rows = [("Session", "Started", "Scenario", "Length", "Title")]
        for each in listings:
            started = f"{each.started_at.astimezone():%Y-%m-%d %H:%M}"
            length = "open" if each.duration_s is None else clock(each.duration_s)
            pack = f"{each.scenario} ({each.guideline.upper()})"
            rows.append((plain(each.session), started, pack, length, plain(each.title)))
        # Padded by hand: an id must never wrap, and ten thousand rows must not take seconds.
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        print("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))


@app.command()
def show(
    session: SessionId = None, database: DatabaseOption = None, as_json: JsonFlag = False
) -> None:
    """Print a session's timeline, checklist and advice."""
    from forecue.cli.debrief import print_session
    from forecue.cli.wiring import open_log
    from forecue.replay.sessions import stored_summary

    with open_log(database) as log:
        summary = stored_summary(log, log.find(session))
    print_session(summary, as_json=as_json)


@app.command()
def verify(
    session: SessionId = None, database: DatabaseOption = None, as_json: JsonFlag = False
) -> None:
    """Check that a session is as it was written, and derive its advice again."""
    from forecue.cli.wiring import open_log
    from forecue.replay import sessions

    with open_log(database) as log:
        verified = sessions.verify(log, log.find(session))
    if as_json:
        print_json({**asdict(verified), "ok": True})
        return
    advice = (
        "every decision follows from the inputs"
        if verified.rederived
        else "this version of the engine did not decide it, so its advice was not derived again"
    )
    name = plain(verified.session)
    console().print(f"Session {name}: all {verified.events} events are intact; {advice}.")


@app.command()
@grouped
def rerun(
    advice: AdviceOptions,
    engine: EngineOptions,
    session: SessionId = None,
    scenario: Annotated[str | None, typer.Option("--scenario", "-s", help=SCENARIO_HELP)] = None,
    as_json: JsonFlag = False,
) -> None:
    """Make a new session from a stored one's inputs, with today's code, pack and model."""
    from forecue.cli.debrief import print_session
    from forecue.cli.wiring import open_engine
    from forecue.procedure.packs import load_scenario, refreshed
    from forecue.replay import sessions

    with open_engine(engine) as opened:
        original = opened.log.find(session)
        started, events = sessions.stored(opened.log, original)
        guideline = advice.guideline or started.scenario.guideline
        pack = (
            load_scenario(scenario, guideline)
            if scenario
            else refreshed(started.scenario, guideline)
        )
        start = advice.start(pack, f"rerun of {original}", started.options)
        summary = sessions.replay(opened, start, sessions.inputs_of(events))
    print_session(summary, as_json=as_json)


@app.command()
def export(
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
    scenario: Annotated[str | None, typer.Option("--scenario", "-s", help=SCENARIO_HELP)] = None,
    database: DatabaseOption = None,
) -> None:
    """Write what was done in one session, or in all, as CSV, XES or WebVTT."""
    import sys

    from forecue.cli.wiring import open_log
    from forecue.errors import ForecueError
    from forecue.formats.exports import write_traces
    from forecue.procedure.packs import load_scenario
    from forecue.replay.sessions import stored_summary

    endings = [f".{each}" for each in ([format_] if format_ else ["csv", "xes", "vtt"])]
    check_output(output, [*endings, *(f"{ending}.gz" for ending in endings)])
    only = load_scenario(scenario).id if scenario else None
    with open_log(database) as log:
        if session:
            ids = [log.find(session)]
        else:
            ids = [listing.session for listing in reversed(log.sessions(scenario=only))]
        traces = [stored_summary(log, each).trace() for each in ids]
    if not (filled := [trace for trace in traces if trace.steps]):
        what = "No action was done in the session" if session else "No such session is stored"
        raise ForecueError(f"{what}, so there is nothing to export.")
    write_traces(filled, output or sys.stdout, format_)
    if empty := len(traces) - len(filled):
        tell(f"Sessions left out, since no action was done in them: {empty}")
    if output:
        tell(f"Wrote {output}")


@app.command()
def rebuild(database: DatabaseOption = None) -> None:
    """Rebuild the list of sessions from the event log."""
    from forecue.cli.wiring import open_log

    with open_log(database) as log:
        log.rebuild()
        console().print(f"Listed {len(log.sessions())} sessions.")
