"""A source's entries in an order that gives an import's result when they are stored one by one."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from forecue.ehr.builder import RecordOptions
from forecue.ehr.records import read_records
from forecue.records.events import HealthEvent, Merge, Person, RecordEntry, Retraction


class Publication:
    """Reads the source once to check it, so that a bad one sends nothing, and again to send it."""

    def __init__(self, path: Path, options: RecordOptions, *, same_patients: bool) -> None:
        self._path, self._options, self._vouched = path, options, same_patients
        self.checked = read_records(path, options)
        self.events = 0
        identities: dict[Person | Merge, None] = {}
        others: dict[str, None] = {}
        self._retractions: list[Retraction] = []
        self._allergies: list[HealthEvent] = []
        for entry in self.checked:
            if isinstance(entry, Person | Merge):
                identities[entry._replace(vouched=same_patients)] = None
                continue
            others[entry.patient] = None
            if isinstance(entry, Retraction):
                self._retractions.append(entry)
                continue
            self.events += 1
            if _goes_first(entry):
                self._allergies.append(entry)
        self._merges = [each for each in identities if isinstance(each, Merge)]
        index = self._index = self.checked.index_of(identities, others)
        self._id = cache(lambda id_: index.whole_id(index.find(id_) or id_))
        self.patients = len(index.people)

    def __iter__(self) -> Iterator[RecordEntry]:
        """A patient's details come first, then what is taken back, then what is true.

        Allergies follow their retractions at once, so that a room is never without one that stays.
        """
        first: dict[str, list[RecordEntry]] = defaultdict(list)
        for key, person in self._index.people.items():
            if person != Person(key):
                first[self._id(key)].append(person._replace(vouched=self._vouched))
        amendments: list[RecordEntry] = [*self._merges, *self._retractions, *self._allergies]
        for entry in amendments:
            first[self._id(entry.patient)].append(entry)
        for patient, entries in first.items():
            yield from (entry._replace(patient=patient) for entry in entries)
        for entry in read_records(self._path, self._options):
            if isinstance(entry, HealthEvent) and not _goes_first(entry):
                yield entry._replace(patient=self._id(entry.patient))


def _goes_first(event: HealthEvent) -> bool:
    return event.kind == "allergy" or bool(event.entry_id)
