"""Opens the store. It is quick to import, so that any command can."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from forecue.store.log import EventLog


def open_log(database: str | None = None) -> "EventLog":
    from forecue.settings import Settings
    from forecue.store.log import EventLog

    return EventLog(Settings(database=database).database_url)
