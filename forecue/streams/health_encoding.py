"""Packs the entries of health records into messages, each about one patient."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from forecue.records.events import HealthEvent, Merge, Person, RecordEntry, Retraction
from forecue.streams.inputs import MAX_BYTES

SORTED_AT_ONCE = 50_000  # entries, by patient, so that a message holds many
REPEATED_AT_MOST = 20  # of the entries that say who a patient is

_TYPE_NAMES = {Retraction: "retraction", Person: "person", Merge: "merge"}
_FIELD_NAMES = {"vouched": "same_patient"}


def encode_entries(entries: Iterable[RecordEntry]) -> Iterator[tuple[bytes, bytes]]:
    """Yield keys and values, with each patient's entries in their order.

    Every message says again who its patient is. So if a worker finds that the id is someone else's,
    it refuses all of the messages, and not just the first.
    """
    entries = iter(entries)
    identities: dict[str, list[bytes]] = defaultdict(list)
    while some := list(islice(entries, SORTED_AT_ONCE)):
        by_patient: dict[str, list[RecordEntry]] = defaultdict(list)
        for entry in some:
            by_patient[entry.patient].append(entry)
        for patient, own in by_patient.items():
            yield from ((patient.encode(), value) for value in _lists(own, identities[patient]))


def _lists(entries: list[RecordEntry], identity: list[bytes]) -> Iterator[bytes]:
    listed, size = [*identity], 0
    for entry in entries:
        encoded = _encoded(entry)
        if size and size + len(encoded) > MAX_BYTES // 4:
            yield b"[" + b",".join(listed) + b"]"
            listed, size = [*identity], 0
        listed.append(encoded)
        size += len(encoded) + 1
        if isinstance(entry, Person | Merge) and len(identity) < REPEATED_AT_MOST:
            identity.append(encoded)
    yield b"[" + b",".join(listed) + b"]"


def _encoded(entry: RecordEntry) -> bytes:
    defaults = entry._field_defaults
    fields = {
        _FIELD_NAMES.get(name, name): value
        for name, value in entry._asdict().items()
        # What is left out of these two would be filled in otherwise on arrival.
        if name in ("time", "earlier_too") or value not in (defaults.get(name), "")
    }
    del fields["patient"]
    if not isinstance(entry, HealthEvent):
        fields["type"] = _TYPE_NAMES[type(entry)]
    return json.dumps(fields, separators=(",", ":"), default=lambda day: day.isoformat()).encode()
