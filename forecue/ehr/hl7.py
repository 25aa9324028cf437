"""HL7 version 2 messages: admissions, results, pharmacy orders, allergy updates and merges.

A message can undo an earlier one, in any file. So a first pass gathers the deletions and the
merges, and the second leaves out what they undo.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from forecue.ehr.coded import Coding, code_and_name
from forecue.ehr.hl7_messages import Message, Segment, read_messages
from forecue.ehr.reading import Reading, SkipError, latest
from forecue.records.codes import CodeError, known_system
from forecue.records.events import Entry, EventKind, HealthEvent, Person, Retraction


class _Layout(NamedTuple):
    """Which fields of a segment hold what. Field 99 is one that no segment has."""

    kind: EventKind
    concept: int
    time: int = 99
    action: int = 99  # D or DE deletes
    system: int = 99  # before version 2.3 the system and the text had fields of their own
    text: int = 99


_LAYOUTS = {
    "AL1": _Layout("allergy", 3),
    "IAM": _Layout("allergy", 3, action=6),
    "DG1": _Layout("diagnosis", 3, time=5, action=21, system=2, text=4),
    "PR1": _Layout("procedure", 3, time=5, action=20, system=2, text=4),
    "PRB": _Layout("diagnosis", 3, time=2, action=1),
    "OBX": _Layout("lab", 3, time=14, action=11),
    "RXA": _Layout("drug", 5, time=3, action=21),
    "RXD": _Layout("drug", 2, time=3),
    "RXE": _Layout("drug", 2),
    "RXG": _Layout("drug", 4),
    "RXO": _Layout("drug", 1),
}
_MERGES = {"A18", "A30", "A34", "A36", "A39", "A40", "A47"}
_CANCELLED_VISITS = {"A11", "A23", "A27", "A38"}
_CANCELLED_ORDERS = {"CA", "CR", "OC"}
_ENDED_ORDERS = {"DC", "DR", "OD", "HD", "OH"}
_NOT_RECORD_NUMBERS = {"SS", "DL", "PPN"}  # social security, driving licence, passport
_RANKS = {"MR": 0, "PI": 1, "PT": 1, "AN": 3, "VN": 3}  # an account or a visit number changes
_NONE = Segment([""], "")
_LONG_AGO = datetime.min.replace(tzinfo=UTC)

_Rank = tuple[datetime, int]  # of a message: when it was sent, then its place in the files


@dataclass(slots=True)
class _Group:
    """What a message says of one patient."""

    trigger: str
    sent: datetime | None
    place: int
    patient: str
    assigner: str
    pid: Segment
    pv1: Segment
    segments: Message

    @property
    def rank(self) -> _Rank:
        return self.sent or _LONG_AGO, self.place


class _Item(NamedTuple):
    segment: Segment
    order: Segment  # the ORC before it
    request: Segment  # the OBR before it
    concept: list[str]  # its components


def read(paths: list[Path], reading: Reading) -> Iterator[Entry]:
    feed = _Feed(reading)
    for _, group in _groups(paths, reading):
        feed.note(group)
    yield from feed.settle()
    for path, group in _groups(paths, reading):
        yield from reading.each(path, _items(group), partial(feed.entries, group))


def _groups(paths: list[Path], reading: Reading) -> Iterator[tuple[Path, _Group]]:
    messages = ((path, message) for path in paths for message in read_messages(path))
    for place, (path, message) in enumerate(messages):
        header, event = message[0][1], _first(message, "EVN")
        trigger = header.get(9, 2) or event.get(1)
        sent = reading.first_time(header.get(7), event.get(2))
        starts = [at for at, (_, segment) in enumerate(message) if segment.name == "PID"] or [0]
        for start, end in zip(starts, [*starts[1:], None], strict=True):
            own = message[start:end]
            pid, pv1 = _first(own, "PID"), _first(own, "PV1")
            yield path, _Group(trigger, sent, place, *_identity(pid, 3, 2), pid, pv1, own)


def _first(message: Message, name: str) -> Segment:
    return next((segment for _, segment in message if segment.name == name), _NONE)


def _identity(segment: Segment, *fields: int) -> tuple[str, str]:
    """Return the medical record number among some identifiers, and who assigned it."""
    ids = [[*parts, "", "", "", ""][:5] for field in fields for parts in segment.repeats(field)]
    usable = [each for each in ids if each[0] and each[4] not in _NOT_RECORD_NUMBERS]
    usable.sort(key=lambda each: _RANKS.get(each[4], 2))
    return (usable[0][0], usable[0][3].partition("&")[0]) if usable else ("", "")


def _items(group: _Group) -> Iterator[tuple[int, _Item]]:
    order = request = _NONE
    for line, segment in group.segments:
        if (name := segment.name) == "ORC":
            order = segment
        elif name == "OBR":
            request = segment
        elif name in _LAYOUTS:
            concepts = segment.repeats(_LAYOUTS[name].concept) or [[]]
            # The field may not repeat, and yet some senders list every allergy in it.
            for concept in concepts if _LAYOUTS[name].kind == "allergy" else concepts[:1]:
                yield line, _Item(segment, order, request, concept)


class _Feed:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._merges: list[tuple[_Rank, str, str]] = []
        self._people: dict[tuple[str, str], tuple[_Rank, Person]] = {}
        self._retractions: list[tuple[_Rank, Retraction]] = []
        self._undone: dict[tuple[str, str], list[tuple[_Rank, Retraction]]] = defaultdict(list)

    def note(self, group: _Group) -> None:
        with suppress(SkipError):
            self._note_person(group)
        if group.trigger in _MERGES:
            former, _ = _identity(_first(group.segments, "MRG"), 1, 4)
            self._merges.append((group.rank, group.patient, former))
        for _, item in _items(group):
            if _is_undone(group, item):
                with suppress(SkipError, CodeError):
                    self._retractions.append((group.rank, self._retraction(group, item)))

    def _note_person(self, group: _Group) -> None:
        """A later message corrects an earlier one, but only about the same assigner's patient."""
        person = self._reading.person(group.patient, group.pid.get(8), group.pid.get(7))
        key, this = (person.patient, group.assigner), (group.rank, person)
        older, newer = sorted([self._people.get(key, this), this], key=lambda each: each[0])
        self._people[key] = newer[0], newer[1].over(older[1])

    def settle(self) -> Iterator[Entry]:
        """Yield the merges, the people and the deletions of the first pass."""
        for _, patient, former in sorted(self._merges):
            with suppress(SkipError):
                yield from self._reading.merge(patient, former)
        for _, person in self._people.values():
            if self._reading.current(person.patient) == person.patient:
                yield person
        assigners = Counter(patient for patient, assigner in self._people if assigner)
        if shared := sum(count > 1 for count in assigners.values()):
            self._reading.assumed["ids come from two assigners, and were taken for one person"] += (
                shared
            )
        for rank, noted in self._retractions:
            retraction = noted._replace(patient=self._reading.current(noted.patient))
            self._undone[retraction[:2]].append((rank, retraction))
            yield retraction

    def entries(self, group: _Group, item: _Item) -> Iterator[Entry]:
        if _is_undone(group, item):
            raise SkipError("deletes or cancels an entry")
        if _is_not_done(item):
            raise SkipError("not given, stopped, or still without a result")
        event = self._event(group, item)
        for rank, retraction in self._undone.get(event[:2], ()):
            if rank > group.rank and retraction.covers(event):
                raise SkipError("deleted by a later message")
        yield event

    def _event(self, group: _Group, item: _Item) -> HealthEvent:
        segment = item.segment
        layout = _LAYOUTS[segment.name]
        parts = [*item.concept, *[""] * 9]
        codings = [Coding(parts[0], parts[1], parts[2] or segment.get(layout.system))]
        if parts[3] or parts[4]:
            codings.append(Coding(*parts[3:6]))
        text = parts[8] or segment.get(layout.text)
        unnamed = not (parts[1] or parts[4] or text or known_system(parts[2]))
        if layout.kind in ("allergy", "drug") and unnamed and not parts[0].isdigit():
            text = parts[0]  # a name where the code belongs
        code, name = code_and_name(codings, text, layout.kind)
        time = self._own_time(item) or group.sent
        if segment.name == "DG1" and (segment.get(6) == "F" or group.trigger == "A03"):
            # A final diagnosis is often dated back to the admission.
            time = latest(time, self._reading.first_time(group.pv1.get(45)) or group.sent)
        return self._reading.event(group.patient, code, layout.kind, time, name)

    def _own_time(self, item: _Item) -> datetime | None:
        layout = _LAYOUTS[item.segment.name]
        around = item.request.get(7) if layout.kind == "lab" else ""
        around = item.order.get(9) if layout.kind == "drug" else around
        return self._reading.first_time(item.segment.get(layout.time), around)

    def _retraction(self, group: _Group, item: _Item) -> Retraction:
        """What has no time of its own is looked for as far back as the admission."""
        event, own = self._event(group, item), self._own_time(item)
        if own and event.kind != "diagnosis":
            return Retraction(*event[:4])
        admitted = self._reading.first_time(group.pv1.get(44)) if event.kind != "allergy" else None
        since = min(filter(None, (own, admitted)), default=None)
        return Retraction(*event[:3], latest(event.time, group.sent), earlier_too=True, since=since)


def _is_undone(group: _Group, item: _Item) -> bool:
    segment = item.segment
    layout = _LAYOUTS[segment.name]
    if segment.get(layout.action) in ("D", "DE", "W"):  # W is a result for the wrong patient
        return True
    if layout.kind == "allergy":
        return segment.get(17) in ("I", "E")  # inactive or erroneous
    return group.trigger in _CANCELLED_VISITS or item.order.get(1) in _CANCELLED_ORDERS


def _is_not_done(item: _Item) -> bool:
    segment = item.segment
    if segment.name == "OBX":
        return segment.get(11) in ("I", "N", "O", "X")
    if segment.name == "RXA":
        return segment.get(20) in ("RE", "NA")
    return segment.name.startswith("RX") and item.order.get(1) in _ENDED_ORDERS
