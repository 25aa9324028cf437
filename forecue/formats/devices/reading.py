"""Which reader a device's log needs."""

from pathlib import Path

from forecue.errors import FileError
from forecue.formats.columns import Columns
from forecue.formats.devices.code_stat import read_code_stat
from forecue.formats.devices.log import DeviceLog
from forecue.formats.devices.simpad import read_simpad
from forecue.formats.devices.table import NoBoutsError, log_of_entries, read_bout_rows
from forecue.formats.devices.zoll import is_zoll, read_zoll
from forecue.formats.sources import read_sessions
from forecue.tables.files import listing, suffix_of

DEVICE_SUFFIXES = ".xml", ".ssx", ".bz2"  # beside those that other recordings have too

_READERS = {".xml": read_code_stat, ".ssx": read_simpad, ".json": read_zoll, ".bz2": read_zoll}


def is_from_a_device(path: Path) -> bool:
    suffix = suffix_of(path)
    return path.is_file() and is_zoll(path) if suffix == ".json" else suffix in _READERS


def read_device_log(path: Path, columns: Columns) -> DeviceLog:
    """Return a log that has a bout or a shock."""
    if reader := _READERS.get(suffix_of(path)):
        log = reader(path)
    else:
        try:
            log = read_bout_rows(path, columns)
        except NoBoutsError:
            log = read_action_log(path, columns)
    if not (log.bouts or log.shocks):
        cause = (
            "there are no compressions or shocks in it. Use a LIFEPAK or LUCAS CprEventLog.xml, "
            "ZOLL's JSON, a SimPad .ssx, or a table in which each start of CPR has its stop."
        )
        raise FileError(path, cause)
    return log


def read_action_log(path: Path, columns: Columns) -> DeviceLog:
    """Return the bouts and shocks among a log's actions, if it has any."""
    sessions = read_sessions(path, columns, to_replay=True)
    if len(sessions) > 1:
        raise FileError(path, f"pick one of its sessions with --session: {listing(sessions)}.")
    [entries] = sessions.values()
    return log_of_entries(path, entries)
