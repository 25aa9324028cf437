"""Whom HL7 messages are about: their identifiers, their details and their merges."""

from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from forecue.ehr.builder import NOT_RECORD_NUMBERS, PRIVATE_NUMBERS, RecordBuilder, SkipError
from forecue.ehr.hl7_messages import Segment
from forecue.records.events import Merge, Person
from forecue.records.ids import assigned_id, assigner_of

Rank = tuple[datetime, int]  # of a message: when it was sent, then its place in the files

_TYPE_RANKS = {"MR": 0, "PI": 1, "PT": 1, **dict.fromkeys(NOT_RECORD_NUMBERS, 3)}


class _Identifier(NamedTuple):
    value: str
    assigners: tuple[str, ...]  # one authority, by its name and by its OID
    type: str


def patient_id(pid: Segment) -> str:
    """Return the medical record number, with whoever assigned it."""
    return next((_spellings(main, [], "")[0] for main in _identifiers(pid, 3, 2)), "")


class Patients:
    """Gathers what the messages say of people, in whatever order they are read."""

    def __init__(self, builder: RecordBuilder) -> None:
        self._builder = builder
        self._people: dict[tuple[object, ...], tuple[Rank, Person]] = {}
        self._merges: list[tuple[Rank, Person, Merge]] = []

    def note(self, rank: Rank, facility: str, pid: Segment, mrg: Segment | None) -> None:
        if not (own := _identifiers(pid, 3, 2)):
            return
        with suppress(SkipError):
            person = self._person(own, own, facility, pid.get(8), pid.get(7))
            self._correct(rank, person, own[0].assigners or facility)
            formers = [
                each._replace(assigners=each.assigners or own[0].assigners)
                for each in (_identifiers(mrg, 1, 4) if mrg else ())
            ]
            if formers := [each for each in formers if each not in own]:
                former = self._person(formers, own, facility)
                self._merges.append((rank, former, Merge(person.patient, former.patient)))

    def entries(self) -> list[Person | Merge]:
        people = [person for _, person in sorted(self._people.values(), key=lambda p: p[0])]
        merges = sorted(self._merges, key=lambda each: each[0])
        formers = [former for _, former, _ in merges if former.identifiers]
        return [*people, *formers, *(merge for _, _, merge in merges)]

    def _person(
        self, own: list[_Identifier], beside: list[_Identifier], facility: str, *details: str
    ) -> Person:
        kept = [own[0], *(each for each in own[1:] if each.type not in NOT_RECORD_NUMBERS)]
        first, *others = (id_ for each in kept for id_ in _spellings(each, beside, facility))
        sex, born = details or ("", "")
        return self._builder.person(first, sex, born, identifiers=filter(assigner_of, others))

    def _correct(self, rank: Rank, person: Person, sender: object) -> None:
        """A sender's later message corrects its earlier one. Any other difference is a clash."""
        key: tuple[object, ...] = person.patient, sender
        if key in self._people and person.is_stranger_to(self._people[key][1]):
            key += person.sex, person.birth_year
        this = rank, person
        older, newer = sorted([self._people.get(key, this), this], key=lambda each: each[0])
        self._people[key] = newer[0], newer[1].over(older[1])


def _identifiers(segment: Segment, *fields: int) -> list[_Identifier]:
    """Return some fields' identifiers, the medical record number first."""
    found = []
    for parts in (parts for field in fields for parts in segment.repeats(field)):
        value, _, _, authority, type_, *_ = *parts, "", "", "", ""
        if value and type_ not in PRIVATE_NUMBERS:
            assigners = tuple(filter(None, authority.upper().split(segment.marks[4])[:2]))
            found.append(_Identifier(value, assigners, type_))
    return sorted(found, key=lambda each: _TYPE_RANKS.get(each.type, 2))


def _spellings(id_: _Identifier, beside: list[_Identifier], facility: str) -> list[str]:
    """An assigner's other kinds of number may repeat its record numbers, so they are set apart."""
    first = next((each for each in beside if each.assigners == id_.assigners), id_)
    if id_.type not in ("", "MR", first.type):
        return [assigned_id(f"{a}/{id_.type}", id_.value) for a in id_.assigners or [facility]]
    return [assigned_id(assigner, id_.value) for assigner in id_.assigners or [""]]
