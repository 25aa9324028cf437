"""Erasing sessions and patients from the store and the data folder, on request or by age."""

import getpass
import logging
import shutil
import threading
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import unquote

from forecue.errors import FileError, ForecueError
from forecue.settings import MAX_RETENTION_DAYS, Settings
from forecue.store import erasure, erasure_record, installation, tombstones
from forecue.store.listings import Search
from forecue.store.log import EventLog

RERUN_OF = "rerun of "
RETENTION = "The retention period"  # in place of a name, in the record of erasures
SHORTEST_UNASKED = 6  # characters of an id: fewer are too likely a slip that matches a session
DAY_S = 24 * 3600
LOOK_EVERY_S = 3600  # at the calendar, since a timer stands still while a laptop sleeps
_LONGEST_SCENARIO = timedelta(hours=3)  # a session that is open for longer was forgotten
_RISK_MODELS = (
    "A risk model that was trained on this record keeps what it learned from it. To be rid of "
    "that, delete the model and run `forecue train risk` again."
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Erased:
    sessions: list[str]  # those erased or, for a patient, those that had read the record
    notes: list[str] = field(default_factory=list)  # where something of it is still kept


def find_sessions(log: EventLog, prefixes: Iterable[str], *, asked: bool = False) -> list[str]:
    """Return the whole ids to erase. A short prefix counts only if someone is asked to confirm."""
    found = []
    for prefix in prefixes:
        if not prefix.strip():
            raise ForecueError(
                "An empty id names no session. `forecue sessions list` shows the ids."
            )
        try:
            session = log.find(prefix)
        except tombstones.ErasedError:
            session = prefix
        if session != prefix and len(prefix) < SHORTEST_UNASKED and not asked:
            raise ForecueError(
                f"{prefix!r} is only the start of session {session}. To erase it unasked, give "
                f"at least {SHORTEST_UNASKED} characters. Nothing was erased."
            )
        found.append(session)
    return list(dict.fromkeys(found))


def erase_sessions(
    log: EventLog,
    settings: Settings,
    sessions: Collection[str],
    *,
    by: str | None = None,
    overwrite: bool = True,
) -> Erased:
    """Erase sessions by their whole ids. Calling it again finishes an interrupted erasure."""
    erased = erasure.erase_sessions(log.database, sessions, _named(by)) if sessions else []
    try:
        _remove_sound(log, settings)
    finally:
        if overwrite:
            erasure.overwrite(log.database)
    if not sessions:
        return Erased([])
    notes = (
        *_kept_in_reruns(log, sessions),
        *_kept_in_models(settings, sessions),
        *_kept_on_servers(log, settings),
    )
    return Erased(erased, list(notes))


def erase_patient(
    log: EventLog, settings: Settings, patient: str, *, by: str | None = None
) -> Erased:
    """Erase a patient's record, and what every session worked out from it."""
    require_patient(log, patient)
    sessions = erasure.erase_patient(log.database, patient, _named(by))
    erasure.overwrite(log.database)
    notes = *_kept_in_sessions(log, sessions), _RISK_MODELS, *_kept_on_servers(log, settings)
    return Erased(sessions, list(notes))


def require_patient(log: EventLog, patient: str) -> None:
    if not erasure.knows_patient(log.database, patient):
        raise ForecueError(f"There is no patient {patient!r}. Give the whole id, as imported.")


def readmit_patient(log: EventLog, patient: str, *, by: str | None = None) -> None:
    """Let an erased patient's record be imported again. Nothing erased comes back by itself."""
    with log.database.writing() as connection:
        if not tombstones.lift_patient(connection, patient):
            raise ForecueError(f"No patient {patient!r} was erased. Give the whole id.")
        erasure_record.add(connection, _named(by), "patient readmitted")


def retention_days(log: EventLog, settings: Settings) -> int | None:
    """Return how long sessions are kept: ``None`` is for good. The environment comes first."""
    with log.database.reading() as connection:
        stored = installation.read(connection, "retention_days")
    return settings.retention_days or (int(stored) if stored else None)


def set_retention_days(log: EventLog, days: int | None) -> None:
    if days is not None:
        _check_period(days)
    with log.database.writing() as connection:
        installation.write(connection, "retention_days", None if days is None else str(days))


def expired(log: EventLog, days: int | None) -> list[str]:
    """Return the sessions that a retention period would erase now, oldest first."""
    if days is None:
        return []
    _check_period(days)
    return erasure.begun_before(log.database, datetime.now(UTC) - timedelta(days=days))


def prune(log: EventLog, settings: Settings, *, by: str | None = None) -> Erased:
    """Erase the sessions past the retention period, and finish any interrupted erasure."""
    return erase_sessions(log, settings, expired(log, retention_days(log, settings)), by=by)


@contextmanager
def pruning_daily(settings: Settings) -> Iterator[None]:
    """Prune now, and once a day until the block ends. A failure is logged and tried again."""
    stop = threading.Event()

    def keep_on(due_s: float) -> None:
        while not stop.wait(LOOK_EVERY_S):
            if time.time() >= due_s:
                due_s = _prune_unattended(settings, due_s)

    first = _prune_unattended(settings, time.time())
    thread = threading.Thread(target=keep_on, args=[first], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _prune_unattended(settings: Settings, due_s: float) -> float:
    """Return when it is next due. Rewriting the file stalls rooms, so that waits up to a day."""
    try:
        with EventLog(settings.database_url) as log:
            wait = time.time() < due_s + DAY_S and _a_room_is_live(log)
            old = expired(log, retention_days(log, settings))
            erased = erase_sessions(log, settings, old, by=RETENTION, overwrite=not wait)
    except (ForecueError, OSError) as error:
        logger.warning("The retention period was not applied, and will be tried again. %s", error)
        return due_s
    if erased.sessions:
        logger.warning("Sessions erased, being past the retention period: %d", len(erased.sessions))
    for note in erased.notes:
        logger.warning("%s", note)
    return due_s if wait else time.time() + DAY_S


def _named(by: str | None) -> str:
    """Without a login, it is whoever runs forecue."""
    try:
        return by or f"{getpass.getuser()} (no login)"
    except (KeyError, OSError):  # a container's user may have no name
        return "Someone with no login"


def _a_room_is_live(log: EventLog) -> bool:
    lately = datetime.now(UTC) - _LONGEST_SCENARIO
    return log.database.is_sqlite and log.search(Search(ended=False, since=lately), 1).total > 0


def _check_period(days: int) -> None:
    if not 1 <= days <= MAX_RETENTION_DAYS:
        raise ForecueError(f"A retention period is from 1 to {MAX_RETENTION_DAYS:,} days.")


def _remove_sound(log: EventLog, settings: Settings) -> None:
    """Remove the sound of every session ever erased, and the uploads that a crash left behind."""
    kept = {path: unquote(path.stem) for path in _entries(settings.audio_folder)}
    with log.database.reading() as connection:
        erased = tombstones.erased_sessions(connection, set(kept.values()))
    for path, session in kept.items():
        if session in erased and not path.is_dir():
            _remove(path)
    for path in _entries(settings.upload_folder):
        with suppress(FileNotFoundError):  # its upload has just ended
            if path.lstat().st_mtime < time.time() - DAY_S:
                _remove(path)


def _entries(folder: Path) -> list[Path]:
    return list(folder.iterdir()) if folder.is_dir() else []


def _remove(path: Path) -> None:
    try:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    except OSError as error:
        cause = f"this is due for erasure, and cannot be removed ({error.strerror})."
        raise FileError(path, f"{cause} Put that right, and run `forecue prune`.") from None


def _kept_in_reruns(log: EventLog, sessions: Collection[str]) -> Iterator[str]:
    originals = {f"{RERUN_OF}{session}": session for session in sessions}
    for rerun in log.search(Search(text=RERUN_OF)).listings:
        if original := originals.get(rerun.title):
            yield (
                f"Session {rerun.session} is a rerun of {original}, and holds the same words. "
                "Erase it too."
            )


def _kept_in_models(settings: Settings, sessions: Collection[str]) -> Iterator[str]:
    """A model cannot unlearn a session, and removing it unasked would lose all that it learned."""
    for path in sorted((settings.home / "models").rglob("*.safetensors")):
        from forecue.models.anticipator.manifest import FILES  # slow to import, and seldom needed

        try:
            learned = {entry.partition(" #")[0] for entry in FILES.read(path)[0].sessions}
        except FileError:
            continue
        if erased := learned.intersection(sessions):
            yield (
                f"The model {path} was trained on {len(erased)} of these sessions. It keeps the "
                "id, the actions and their rough timing, but no words or names. To be rid of "
                "those, delete it and run `forecue train anticipator` again."
            )


def _kept_in_sessions(log: EventLog, sessions: Collection[str]) -> Iterator[str]:
    if sessions:
        yield (
            "These sessions have lost the chart, the risk and the advice that followed from them. "
            f"They keep what was said and done, and the age group: {', '.join(sessions)}."
        )
    if older := erasure.naming_allergies(log.database, sessions):
        yield (
            "The logs of these sessions, from release 0.1.0, still name the drugs that were ruled "
            f"out. No page shows that. To be rid of it, erase them too: {', '.join(older)}."
        )


def _kept_on_servers(log: EventLog, settings: Settings) -> Iterator[str]:
    if not log.database.is_sqlite:
        yield "PostgreSQL keeps deleted rows in its files until VACUUM FULL, and in its archives."
    if settings.kafka:
        yield "Kafka keeps the messages that passed through it until its retention deletes them."
