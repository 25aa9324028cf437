"""The agent that stores patients' health records.

It tells no one. Each session's worker sees the record change in the store, and publishes the new
allergies and risk. So a crash between the two loses nothing, and neither does `forecue ehr import`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from faust.types import AppT

from forecue.agents.deliveries import Delivery, Rejections
from forecue.agents.inbox import Inbox
from forecue.agents.metrics import Metrics
from forecue.agents.reader import Reader
from forecue.records.events import HealthEvent, Person, RecordEntry
from forecue.records.patient_index import IdentityError
from forecue.store import patients
from forecue.store.database import Database
from forecue.store.tombstones import erased_patients
from forecue.streams.cluster import Cluster
from forecue.streams.health import decode_entries
from forecue.streams.inputs import RefusedError

COMMIT_ENTRIES = 1000  # few, because SQLite lets no session commit meanwhile

_Batch = list[tuple[Delivery, list[RecordEntry]]]


class RecordKeeper(Reader):
    def __init__(self, app: AppT, cluster: Cluster, metrics: Metrics, database: Database) -> None:
        super().__init__(app, cluster, metrics, "ehr")
        self._database = database
        metrics.health_lag.set_function(self.backlog)

    def is_behind(self) -> bool:
        """Whether a record that was sent some time ago may still be unread."""
        return self.trouble() is not None or self.backlog() > 0

    async def _begin_again(self) -> None:
        """It remembers nothing between groups."""

    async def _deal_with(self, inbox: Inbox, group: Sequence[Delivery]) -> bool:
        if group:
            added, rejected = await self._in_thread(partial(store_records, self._database, group))
            await self._reject(rejected)
            inbox.settle(group, waiting=())
            self._metrics.health_events.inc(added)
        return False


def store_records(database: Database, group: Iterable[Delivery]) -> tuple[int, Rejections]:
    """Return how many events were new, and the rejections. Called again, it adds nothing."""
    rejected: Rejections = []
    added = sum(_commit(database, some, rejected) for some in _commits(group, rejected))
    # A rejection has its message's key, which would publish an erased patient's id anew.
    named = {id_ for each, _ in rejected if (id_ := each.named) and id_.isprintable()}
    with database.reading() as connection:
        erased = erased_patients(connection, named)
    return added, [each for each in rejected if each[0].named not in erased]


def _commit(database: Database, batch: _Batch, rejected: Rejections) -> int:
    """Store messages together or, if it is unclear whom one is about, a patient at a time."""
    try:
        return patients.add(database, [entry for _, some in batch for entry in some]).events
    except IdentityError:
        return sum(_commit_apart(database, *message, rejected) for message in batch)


def _commit_apart(
    database: Database, delivery: Delivery, entries: list[RecordEntry], rejected: Rejections
) -> int:
    by_patient: dict[str, list[RecordEntry]] = defaultdict(list)
    for entry in entries:
        by_patient[entry.patient].append(entry)
    added, left_out, reason = 0, 0, ""
    for own in by_patient.values():
        try:
            added += patients.add(database, own).events
        except IdentityError as error:
            left_out, reason = left_out + len(own), reason or error.reason
    if left_out:
        counted = f"{left_out:,} of {len(entries):,} entries were left out."
        refusal = RefusedError("invalid", f"{counted} {reason}")
        rejected.append((delivery, delivery.rejected(refusal, None, quoted=False)))
    return added


def _commits(group: Iterable[Delivery], rejected: Rejections) -> Iterator[_Batch]:
    batch: _Batch = []
    size = 0
    for delivery in group:
        try:
            decoded = decode_entries(delivery.key, delivery.value, delivery.sent_at)
        except Exception as error:  # one message must not stop every worker in turn
            rejected.append((delivery, delivery.rejected(error, None, quoted=False)))
            continue
        if decoded.refusal:
            rejected.append((delivery, delivery.rejected(decoded.refusal, None, quoted=False)))
        # The store lets an event stand that comes with its retraction. Here the later one counts.
        amends = not all(isinstance(entry, HealthEvent | Person) for entry in decoded.entries)
        if batch and (amends or size >= COMMIT_ENTRIES):
            yield batch
            batch, size = [], 0
        batch.append((delivery, decoded.entries))
        size += len(decoded.entries)
    if batch:
        yield batch
