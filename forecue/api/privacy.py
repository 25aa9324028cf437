"""Erasure, retention and exports, on the store that ``database`` or the settings name."""

from collections.abc import Sequence
from pathlib import Path

from forecue.api.store import open_log
from forecue.errors import ForecueError
from forecue.formats.exports import ExportFormat, write_traces
from forecue.privacy import erasure
from forecue.privacy.erasure import Erased
from forecue.privacy.pseudonyms import Kind, Pseudonyms, exported_traces
from forecue.private_files import Target
from forecue.procedure.traces import Trace
from forecue.settings import Settings
from forecue.store.listings import Search


def erase_sessions(sessions: Sequence[str] | str, *, database: str | None = None) -> Erased:
    """Erase sessions for good, by their ids or the first six characters or more of each."""
    with open_log(database) as log:
        ids = erasure.find_sessions(log, [sessions] if isinstance(sessions, str) else sessions)
        return erasure.erase_sessions(log, Settings(), ids)


def erase_patient(patient: str, *, database: str | None = None) -> Erased:
    """Erase a patient's record for good, and their chart and risk from every session."""
    with open_log(database) as log:
        return erasure.erase_patient(log, Settings(), patient)


def readmit_patient(patient: str, *, database: str | None = None) -> None:
    """Let an erased patient's record be imported again."""
    with open_log(database) as log:
        erasure.readmit_patient(log, patient)


def retention_days(*, database: str | None = None) -> int | None:
    """Return how many days sessions are kept for, or ``None`` if they are kept until erased."""
    with open_log(database) as log:
        return erasure.retention_days(log, Settings())


def set_retention_days(days: int | None, *, database: str | None = None) -> None:
    """Set how long sessions are kept. Nothing is erased until the next pruning."""
    with open_log(database) as log:
        erasure.set_retention_days(log, days)


def expired_sessions(days: int | None, *, database: str | None = None) -> list[str]:
    """Return the ids of the sessions that a retention period would erase now, oldest first."""
    with open_log(database) as log:
        return erasure.expired(log, days)


def prune(*, database: str | None = None) -> Erased:
    """Erase the sessions past the retention period, and finish any interrupted erasure."""
    with open_log(database) as log:
        return erasure.prune(log, Settings())


def pseudonym(kind: Kind, name: str, *, database: str | None = None) -> str:
    """Return what stands for a name or an id in this database's pseudonymised exports."""
    with open_log(database) as log:
        return Pseudonyms.of(log).name(kind, name)


def export_sessions(
    file: Path | str,
    *,
    pseudonymise: bool = False,
    session: str | None = None,
    scenario: str | None = None,
    learner: str | None = None,
    database: str | None = None,
) -> list[Trace]:
    """Write what was done in the stored sessions as CSV, XES or WebVTT, by the file's ending."""
    return export(
        file, None, session, Search(scenario, learner), database, pseudonymise=pseudonymise
    )


def export(
    target: Target,
    format_: ExportFormat | None,
    session: str | None,
    search: Search,
    database: str | None,
    *,
    pseudonymise: bool,
) -> list[Trace]:
    """Return every session that was chosen. One in which nothing was done is not written."""
    with open_log(database) as log:
        ids = [listing.session for listing in reversed(log.search(search).listings)]
        if session is not None:
            named = log.find(session)
            if search != Search() and named not in ids:
                raise ForecueError(
                    f"Session {named} does not match the options that choose sessions, so there "
                    "is nothing to export. Leave them out, or leave out the id."
                )
            ids = [named]
        traces = exported_traces(log, ids, pseudonymised=pseudonymise)
    if not (filled := [trace for trace in traces if trace.steps]):
        what = "No action was done in the session" if session else "No such session is stored"
        raise ForecueError(f"{what}, so there is nothing to export.")
    write_traces(filled, target, format_)
    return traces
