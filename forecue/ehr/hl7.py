"""HL7 version 2 messages: admissions, results, pharmacy orders, allergy updates and merges.

A message can undo an earlier one, in any file. So a first pass gathers the deletions and the
merges, and the second leaves out what they undo.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from forecue.ehr.builder import RecordBuilder, SkipError, own_entry_id
from forecue.ehr.coded import Coding, read_concept
from forecue.ehr.hl7_messages import Message, Segment, read_messages
from forecue.ehr.hl7_patients import Patients, Rank, patient_id
from forecue.ehr.times import latest
from forecue.records.allergies import observed_allergy
from forecue.records.codes import CodeError, known_system
from forecue.records.events import EventKind, HealthEvent, RecordEntry, Retraction
from forecue.records.ids import bare
from forecue.records.statuses import is_void, status_of_answer, why_untrue


class _Layout(NamedTuple):
    """Which fields of a segment hold what. Field 99 is one that no segment has."""

    kind: EventKind
    concept: int
    time: int = 99
    action: int = 99  # D or DE deletes
    system: int = 99  # before version 2.3 the system and the text had fields of their own
    text: int = 99
    entry_id: int = 99
    statuses: tuple[int, ...] = ()


_LAYOUTS = {
    "AL1": _Layout("allergy", 3),
    "IAM": _Layout("allergy", 3, action=6, entry_id=7),
    "DG1": _Layout("diagnosis", 3, time=5, action=21, system=2, text=4),
    "PR1": _Layout("procedure", 3, time=5, action=20, system=2, text=4),
    "PRB": _Layout("diagnosis", 3, time=2, action=1, statuses=(10, 13, 14)),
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
_NONE = Segment([""], "")
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


@dataclass(slots=True)
class _Group:
    """What a message says of one patient."""

    trigger: str
    sent: datetime | None
    place: int
    patient: str
    facility: str
    pid: Segment
    pv1: Segment
    segments: Message

    @property
    def rank(self) -> Rank:
        return self.sent or _LONG_AGO, self.place


class _Item(NamedTuple):
    segment: Segment
    order: Segment  # the ORC before it
    request: Segment  # the OBR before it
    concept: list[str]  # its components


def read(paths: list[Path], builder: RecordBuilder) -> Iterator[RecordEntry]:
    feed, patients = _Feed(builder), Patients(builder)
    for _, group in _groups(paths, builder):
        mrg = _first(group.segments, "MRG") if group.trigger in _MERGES else None
        patients.note(group.rank, group.facility, group.pid, mrg)
        feed.note(group)
    identities = patients.entries()
    builder.identify(identities)
    yield from identities
    yield from feed.retractions()
    for path, group in _groups(paths, builder):
        yield from builder.each(path, _items(group), partial(feed.entries, group))


def _groups(paths: list[Path], builder: RecordBuilder) -> Iterator[tuple[Path, _Group]]:
    messages = ((path, message) for path in paths for message in read_messages(path))
    for place, (path, message) in enumerate(messages):
        header, event = message[0][1], _first(message, "EVN")
        trigger = header.get(9, 2) or event.get(1)
        sent = builder.first_time(header.get(7), event.get(2))
        starts = [at for at, (_, segment) in enumerate(message) if segment.name == "PID"] or [0]
        for start, end in zip(starts, [*starts[1:], None], strict=True):
            own = message[start:end]
            pid, pv1 = _first(own, "PID"), _first(own, "PV1")
            yield path, _Group(trigger, sent, place, patient_id(pid), header.get(4), pid, pv1, own)


def _first(message: Message, name: str) -> Segment:
    return next((segment for _, segment in message if segment.name == name), _NONE)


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
    def __init__(self, builder: RecordBuilder) -> None:
        self._builder = builder
        # With the patient's id as it is written, since who is who is known only at the end.
        self._retractions: list[tuple[Rank, str, Retraction]] = []
        self._numbered: set[tuple[str, HealthEvent]] = set()
        # By patient, and by each code or id that an event can be taken back by.
        self._undone: dict[tuple[str, str], list[tuple[Rank, Retraction]]] = defaultdict(list)
        self._same_id: dict[tuple[str, str], list[HealthEvent]] = defaultdict(list)

    def note(self, group: _Group) -> None:
        for _, item in _items(group):
            entry_id = _entry_id(group, item)
            takes_back = _is_undone(group, item) or (entry_id and item.segment.get(6) == "U")
            if not takes_back and not entry_id:
                continue
            with suppress(SkipError, CodeError):
                if takes_back:
                    self._retractions.append(
                        (group.rank, group.patient, self._retraction(group, item))
                    )
                else:
                    self._numbered.add(
                        (group.patient, self._event(group, item)._replace(time=None))
                    )

    def retractions(self) -> Iterator[Retraction]:
        """Yield the deletions of the first pass."""
        for written, event in self._numbered:
            self._same_id[self._builder.patient(written), event.entry_id].append(event)
        for rank, written, noted in self._retractions:
            retraction = noted._replace(patient=self._builder.patient(written))
            for mark in filter(None, (retraction.code, bare(retraction.entry_id))):
                self._undone[retraction.patient, mark].append((rank, retraction))
            yield retraction

    def entries(self, group: _Group, item: _Item) -> Iterator[RecordEntry]:
        if _is_undone(group, item):
            raise SkipError("deletes or cancels an entry")
        if _is_not_done(item):
            raise SkipError("not given, stopped, or still without a result")
        event = self._event(group, item)
        if why := why_untrue(event, _statuses(item), _text(item)):
            raise SkipError(why.reason)
        if self._undone and self._is_undone_later(event, group.rank):
            raise SkipError("deleted or replaced by a later message")
        yield event

    def _is_undone_later(self, event: HealthEvent, sent: Rank) -> bool:
        rivals = self._same_id.get((event.patient, event.entry_id), [])
        undone = (self._undone.get((event.patient, mark), ()) for mark in event.marks())
        return any(
            rank > sent and event in retraction.takes_back([event, *rivals])
            for rank, retraction in chain.from_iterable(undone)
        )

    def _event(self, group: _Group, item: _Item) -> HealthEvent:
        segment = item.segment
        layout = _LAYOUTS[segment.name]
        parts = [*item.concept, *[""] * 9]
        codings = [Coding(parts[0], parts[1], parts[2] or segment.get(layout.system))]
        if parts[3] or parts[4]:
            codings.append(Coding(*parts[3:6]))
        kind, text = layout.kind, _text(item)
        unnamed = not (parts[1] or parts[4] or text or known_system(parts[2]))
        if kind in ("allergy", "drug") and unnamed and not parts[0].isdigit():
            text = parts[0]  # a name where the code belongs
        code, name, codes = read_concept(codings, text, kind)
        if kind == "lab" and (allergy := observed_allergy(name, _answer(segment))):
            kind, name = "allergy", allergy
        time = self._own_time(item) or group.sent
        if segment.name == "DG1" and (segment.get(6) == "F" or group.trigger == "A03"):
            # A final diagnosis is often dated back to the admission.
            time = latest(time, self._builder.first_time(group.pv1.get(45)) or group.sent)
        event = self._builder.event(group.patient, code, kind, time, name, allergen_codes=codes)
        if kind == "lab":
            return self._builder.with_weight(event, segment.get(5), segment.get(6))
        return event._replace(entry_id=id_) if (id_ := _entry_id(group, item)) else event

    def _own_time(self, item: _Item) -> datetime | None:
        layout = _LAYOUTS[item.segment.name]
        around = item.request.get(7) if layout.kind == "lab" else ""
        around = item.order.get(9) if layout.kind == "drug" else around
        return self._builder.first_time(item.segment.get(layout.time), around)

    def _retraction(self, group: _Group, item: _Item) -> Retraction:
        """What has no time of its own is looked for as far back as the admission."""
        own, entry_id = self._own_time(item), _entry_id(group, item)
        if entry_id and not any(item.concept):
            event = HealthEvent(self._builder.patient(group.patient), "", "allergy", None)
        else:
            event = self._event(group, item)
        if own and event.kind != "diagnosis":
            return Retraction(*event[:4])
        admitted = self._builder.first_time(group.pv1.get(44)) if event.kind != "allergy" else None
        since = min(filter(None, (own, admitted)), default=None)
        until = latest(event.time, group.sent)
        return Retraction(*event[:3], until, earlier_too=True, since=since, entry_id=entry_id)


def _entry_id(group: _Group, item: _Item) -> str:
    written = item.segment.get(_LAYOUTS[item.segment.name].entry_id)
    return written and own_entry_id(group.patient, written)


def _text(item: _Item) -> str:
    return "".join(item.concept[8:9]) or item.segment.get(_LAYOUTS[item.segment.name].text)


def _answer(obx: Segment) -> str:
    return obx.get(5, 2) or obx.get(5)


def _statuses(item: _Item) -> list[str]:
    segment = item.segment
    if segment.name == "OBX":
        return [status_of_answer(_answer(segment))]
    return [
        segment.get(field, part) for field in _LAYOUTS[segment.name].statuses for part in (1, 2)
    ]


def _is_undone(group: _Group, item: _Item) -> bool:
    segment = item.segment
    layout = _LAYOUTS[segment.name]
    if segment.get(layout.action) in ("D", "DE", "W"):  # W is a result for the wrong patient
        return True
    if layout.kind == "allergy":
        return segment.get(17) in ("I", "E")  # inactive or erroneous
    if layout.statuses and any(map(is_void, _statuses(item))):
        return True
    return group.trigger in _CANCELLED_VISITS or item.order.get(1) in _CANCELLED_ORDERS


def _is_not_done(item: _Item) -> bool:
    segment = item.segment
    if segment.name == "OBX":
        return segment.get(11) in ("I", "N", "O", "X")
    if segment.name == "RXA":
        return segment.get(20) in ("RE", "NA")
    return segment.name.startswith("RX") and item.order.get(1) in _ENDED_ORDERS
