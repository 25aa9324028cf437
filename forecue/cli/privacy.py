"""Commands that erase: a session, a patient, or whatever is past the retention period."""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from forecue.cli.options import DatabaseOption
from forecue.cli.output import JsonFlag, plain, print_json
from forecue.cli.results import tell
from forecue.errors import ForecueError

if TYPE_CHECKING:
    from forecue.privacy.erasure import Erased
    from forecue.store.log import EventLog

YesFlag = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
PatientId = Annotated[str, typer.Argument(help="The patient's whole id.")]
SHORTEST_UNASKED = 6  # characters of an id: fewer are too likely a slip that matches a session

app = typer.Typer()
sessions = typer.Typer()
ehr = typer.Typer()


@sessions.command("erase")
def erase_sessions(
    ids: Annotated[
        list[str], typer.Argument(help="Ids, or their first characters.", metavar="ID...")
    ],
    yes: YesFlag = False,
    database: DatabaseOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Erase sessions for good: their words, sound, grades and results."""
    from forecue.cli.wiring import open_log
    from forecue.privacy import erasure as privacy
    from forecue.settings import Settings

    with open_log(database) as log:
        chosen = list(dict.fromkeys(_chosen(log, each, asked=not yes) for each in ids))
        if not yes:
            _confirm(f"Erase {_sessions(len(chosen))}?", _described(log, chosen))
        erased = privacy.erase_sessions(log, Settings(), chosen)
    before = len(chosen) - len(erased.sessions)
    also = f" Erased before: {before}." if before else ""
    _report(f"Erased {_sessions(len(erased.sessions))}.{also}", erased, as_json=as_json)


@ehr.command("erase")
def erase_patient(
    patient: PatientId,
    yes: YesFlag = False,
    database: DatabaseOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Erase a patient's record for good, and their chart and risk from every session."""
    from forecue.cli.wiring import open_log
    from forecue.privacy import erasure as privacy
    from forecue.settings import Settings

    with open_log(database) as log:
        privacy.require_patient(log, patient)
        if not yes:
            _confirm(f"Erase the record of patient {patient}?")
        erased = privacy.erase_patient(log, Settings(), patient)
    done = f"Erased patient {patient}. Imports skip them until `forecue ehr readmit` is run."
    _report(done, erased, as_json=as_json)


@ehr.command()
def readmit(patient: PatientId, database: DatabaseOption = None) -> None:
    """Let an erased patient's record be imported again."""
    from forecue.cli.wiring import open_log
    from forecue.privacy import erasure as privacy

    with open_log(database) as log:
        privacy.readmit_patient(log, patient)
    print(plain(f"The record of patient {patient} can be imported again."))


@app.command()
def retention(
    period: Annotated[
        str | None, typer.Argument(help="A number of days, or off.", metavar="[DAYS|off]")
    ] = None,
    yes: YesFlag = False,
    database: DatabaseOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show or set how long sessions are kept. `prune`, `serve` and `worker` apply it."""
    from forecue.cli.wiring import open_log
    from forecue.privacy import erasure as privacy
    from forecue.settings import Settings

    settings = Settings()
    with open_log(database) as log:
        if period is not None:
            wanted = _days(period)
            if (due := len(privacy.expired(log, wanted))) and not yes:
                _confirm(f"The next pruning will erase {_sessions(due)}. Set this period?")
            privacy.set_retention_days(log, wanted)
        days = privacy.retention_days(log, settings)
        due = len(privacy.expired(log, days))
    if settings.retention_days:
        tell("FORECUE_RETENTION_DAYS is set, and overrides the period in the database.")
    if as_json:
        print_json({"days": days, "expired": due})
    elif days:
        print(f"Sessions are kept for {days} days. Past that now: {_sessions(due)}.")
    else:
        print("Sessions are kept until they are erased.")


@app.command()
def prune(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list them.")] = False,
    database: DatabaseOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Erase the sessions past the retention period, and finish any interrupted erasure."""
    from forecue.cli.wiring import open_log
    from forecue.privacy import erasure as privacy
    from forecue.settings import Settings

    settings = Settings()
    with open_log(database) as log:
        days = privacy.retention_days(log, settings)
        if dry_run:
            erased = privacy.Erased(privacy.expired(log, days))
            for line in [] if as_json else _described(log, erased.sessions):
                print(plain(line))
        else:
            erased = privacy.prune(log, settings)
    verb = "Would erase" if dry_run else "Erased"
    done = f"{verb} {_sessions(len(erased.sessions))} older than {days} days."
    unset = "No retention period is set, so every session is kept. `forecue retention` sets one."
    _report(done if days else unset, erased, as_json=as_json)


def _chosen(log: "EventLog", prefix: str, *, asked: bool) -> str:
    from forecue.store.tombstones import ErasedError

    if not prefix.strip():
        raise ForecueError("An empty id names no session. `forecue sessions list` shows the ids.")
    try:
        session = log.find(prefix)
    except ErasedError:
        return prefix
    if session != prefix and len(prefix) < SHORTEST_UNASKED and not asked:
        raise ForecueError(
            f"{prefix!r} is only the start of session {session}. With --yes, give at least "
            f"{SHORTEST_UNASKED} characters. Nothing was erased."
        )
    return session


def _described(log: "EventLog", chosen: list[str]) -> list[str]:
    about = {
        each.session: (
            f"{each.started_at.astimezone():%Y-%m-%d %H:%M}",
            each.scenario,
            each.title,
            ", ".join(each.learners),
            "" if each.ended else "still open",
        )
        for each in log.sessions()
    }
    return [" · ".join(filter(None, (id_, *about.get(id_, ())))) for id_ in chosen]


def _confirm(question: str, about: list[str] | None = None) -> None:
    if not (sys.stdin and sys.stdin.isatty()):
        raise ForecueError(f"{plain(question)} No one is at a terminal to say so: give --yes.")
    for line in about or ():
        tell(line)
    if not typer.confirm(f"{plain(question)} It cannot be undone.", err=True):
        raise ForecueError("Nothing was changed.")


def _days(period: str) -> int | None:
    if period.lower() == "off":
        return None
    try:
        return int(period)
    except ValueError:
        raise ForecueError(f"{period!r} is no period. Give a number of days, or off.") from None


def _sessions(count: int) -> str:
    return f"{count} session{'' if count == 1 else 's'}"


def _report(done: str, erased: "Erased", *, as_json: bool) -> None:
    if as_json:
        print_json(asdict(erased))
    else:
        print(plain(done), flush=True)
    for note in erased.notes:
        tell(note)
