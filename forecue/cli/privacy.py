"""Commands that erase: a session, a patient, or whatever is past the retention period."""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from forecue.api.store import open_log
from forecue.cli.options import DatabaseOption
from forecue.cli.output import JsonFlag, plain, print_json, tell
from forecue.errors import ForecueError

if TYPE_CHECKING:
    from forecue.privacy.erasure import Erased

YesFlag = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
PatientId = Annotated[str, typer.Argument(help="The patient's whole id.")]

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
    from forecue.api import privacy
    from forecue.privacy.erasure import find_sessions

    with open_log(database) as log:
        chosen = find_sessions(log, ids, asked=not yes)
    if not yes:
        _confirm(f"Erase {_sessions(len(chosen))}?", _described(chosen, database))
    erased = privacy.erase_sessions(chosen, database=database)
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
    from forecue.api import privacy
    from forecue.privacy.erasure import require_patient

    if not yes:
        with open_log(database) as log:
            require_patient(log, patient)
        _confirm(f"Erase the record of patient {patient}?")
    erased = privacy.erase_patient(patient, database=database)
    done = f"Erased patient {patient}. Imports skip them until `forecue ehr readmit` is run."
    _report(done, erased, as_json=as_json)


@ehr.command()
def readmit(patient: PatientId, database: DatabaseOption = None) -> None:
    """Let an erased patient's record be imported again."""
    from forecue.api import privacy

    privacy.readmit_patient(patient, database=database)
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
    from forecue.api import privacy
    from forecue.settings import Settings

    overridden = Settings().retention_days
    if period is not None:
        wanted = _days(period)
        if (due := len(privacy.expired_sessions(wanted, database=database))) and not yes:
            _confirm(f"The next pruning will erase {_sessions(due)}. Set this period?")
        privacy.set_retention_days(wanted, database=database)
    days = privacy.retention_days(database=database)
    due = len(privacy.expired_sessions(days, database=database))
    if overridden:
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
    from forecue.api import privacy
    from forecue.privacy.erasure import Erased

    days = privacy.retention_days(database=database)
    if dry_run:
        erased = Erased(privacy.expired_sessions(days, database=database))
        for line in [] if as_json else _described(erased.sessions, database):
            print(plain(line))
    else:
        erased = privacy.prune(database=database)
    verb = "Would erase" if dry_run else "Erased"
    done = f"{verb} {_sessions(len(erased.sessions))} older than {days} days."
    unset = "No retention period is set, so every session is kept. `forecue retention` sets one."
    _report(done if days else unset, erased, as_json=as_json)


def _described(chosen: list[str], database: str | None) -> list[str]:
    with open_log(database) as log:
        listings = log.sessions()
    about = {
        each.session: (
            f"{each.started_at.astimezone():%Y-%m-%d %H:%M}",
            each.scenario,
            each.title,
            ", ".join(each.learners),
            "" if each.ended else "still open",
        )
        for each in listings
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
