"""Decides who is who, for a file, an import and a Kafka message alike.

A patient is listed under a key: their bare id while no other patient came under it, and else that
id with its assigner. An earlier key keeps leading to them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from forecue.errors import ForecueError
from forecue.records.events import Merge, Person
from forecue.records.ids import assigner_of, bare


class IdentityError(ForecueError):
    """``reason`` leaves the ids out, so that it can go in a log or a rejection."""

    reason: str


class AmbiguousIdError(IdentityError):
    reason = "Several patients have this id. Give it with its assigner, as ASSIGNER::id."

    def __init__(self, id_: str, keys: Collection[str]) -> None:
        listed = ", ".join(sorted(keys)[:10])
        super().__init__(f"{len(keys):,} patients have the id {id_}. Give one of: {listed}.")


class ClashError(IdentityError):
    reason = (
        "This id belongs to a patient of another sex or date of birth. Name its assigner or, to "
        "correct the record, set same_patient (`ehr publish --same-patients`)."
    )

    def __init__(self, patient: str) -> None:
        super().__init__(
            f"These records give patient {patient} two sexes or dates of birth. If they come from "
            "two sources, import each with its own --source NAME. If it is one person, import or "
            "publish them with --same-patients."
        )
        self.patient = patient


class PatientIndex:
    """``reserved`` holds bare ids that may not become keys, since an erased patient had them."""

    def __init__(
        self,
        people: Iterable[Person] = (),
        former: Mapping[str, str] | None = None,
        reserved: Collection[str] = (),
    ) -> None:
        self.people: dict[str, Person] = {}  # by key
        self.former = dict(former or {})  # each earlier key, with the one that followed it
        self.merges = 0
        self._reserved = reserved
        self._holders: dict[str, set[str]] = defaultdict(set)  # of each id, whole and bare
        for person in people:
            self._put(person)

    def current(self, key: str) -> str:
        """Return the key that a patient has now, given any that they have had."""
        passed = []
        while key in self.former:
            passed.append(key)
            key = self.former[key]
        self.former.update(dict.fromkeys(passed, key))
        return key

    def find(self, id_: str) -> str | None:
        """Return the key of the one patient who has an id."""
        if id_ in self.people:
            return id_
        holders, value = self._holding(id_), bare(id_)
        if len(holders) > 1:
            if value in holders:
                return value
            raise AmbiguousIdError(id_, holders)
        if holders or value == id_:
            return next(iter(holders), None)
        # A record that never named its assigner is taken to be of the first that claims its id.
        owner = self.people.get(self.current(value))
        return owner.patient if owner and value not in map(bare, owner.identifiers) else None

    def whole_id(self, key: str) -> str:
        """Return a key with its assigner, if that is known."""
        return next((id_ for id_ in self.people[key].identifiers if bare(id_) == key), key)

    def take(self, entries: Iterable[Person | Merge]) -> None:
        """People come first, so that a merge finds both sides as they were before it."""
        for entry in sorted(entries, key=lambda entry: isinstance(entry, Merge)):
            if isinstance(entry, Merge):
                self.merge(entry)
            else:
                self.admit(entry)

    def admit(self, person: Person) -> str:
        """Add what is said of a person to the patient that they are, and return the key."""
        id_, person = person.patient, _with_own_id(person)
        key = self.find(id_) or self._vouched_namesake(person)
        if key is None:
            key = next(iter(self._linked(person)), None)
            if key != bare(id_):
                self._set_apart(bare(id_))
            key = key or self._free_key(id_)
            if key != id_ and not assigner_of(id_):
                self.former[id_] = key
        self._update(key, person)
        for other in self._linked(self.people[key]) if person.identifiers else ():
            if other != key and _agree(self.people[key], self.people[other]):
                self._move(other, key)
                self.merges += 1
        return key

    def merge(self, merge: Merge) -> None:
        key, former = self.admit(Person(merge.patient)), merge.former
        others = self._holding(former) - {key} if assigner_of(former) else set()
        lost = others.pop() if len(others) == 1 else self.find(former)
        if lost == key:
            # They were joined already, and under another id than the one that survives.
            retired = merge.patient in self.former or bare(merge.patient) in self.former
            if bare(key) != bare(merge.patient) and (bare(key) == bare(former) or not retired):
                self._move(key, self._free_key(merge.patient, owner=key))
            return
        if lost and not merge.vouched and self.people[key].is_stranger_to(self.people[lost]):
            raise ClashError(merge.patient)
        self._move(lost or self.admit(Person(former)), self.current(key))
        self._update(self.current(key), _with_own_id(Person(former)))
        self.merges += 1

    def _holding(self, id_: str) -> set[str]:
        keys = self._holders.get(id_, set()) | ({id_} if id_ in self.former else set())
        return set(map(self.current, keys))

    def _vouched_namesake(self, person: Person) -> str | None:
        """Return the patient who has the same id from another assigner, if that is vouched for."""
        namesake = self.people.get(bare(person.patient)) if person.vouched else None
        return namesake.patient if namesake and not person.differences(namesake) else None

    def _linked(self, person: Person) -> list[str]:
        """Return those who share an identifier with a person, and may be that person."""
        # An identifier that several patients keep is a placeholder, and links nobody.
        holders = (self._holders.get(id_, ()) for id_ in person.identifiers)
        keys = {self.current(key) for some in holders if len(some) <= 2 for key in some}
        return sorted(key for key in keys if _agree(person, self.people[key]))

    def _update(self, key: str, person: Person) -> None:
        known, id_ = self.people.get(key, Person(key)), person.patient
        is_former = bare(id_) != bare(key) and (id_ in self.former or bare(id_) in self.former)
        clash = person.is_stranger_to(known) if is_former else person.differences(known)
        if clash and not person.vouched:
            raise ClashError(id_)
        # A duplicate's details were often what was wrong with it.
        self._put((known.over(person) if is_former else person.over(known))._replace(patient=key))

    def _set_apart(self, value: str) -> None:
        """Another patient has come under a bare key, so its first holder goes by their whole id."""
        if value in self.people and (whole := self.whole_id(value)) not in self.people:
            self._move(value, whole)

    def _free_key(self, id_: str, owner: str | None = None) -> str:
        value = bare(id_)
        holder = self.current(value)
        taken = value in self._reserved or (holder in self.people and holder != owner)
        return id_ if taken else value

    def _move(self, old: str, new: str) -> None:
        moved = self.people.pop(old)
        for id_ in moved.identifiers:
            self._holders[id_].discard(old)
            self._holders[bare(id_)].discard(old)
        self.former.pop(new, None)
        self.former[old] = new
        self._put(self.people.get(new, Person(new)).over(moved))

    def _put(self, person: Person) -> None:
        self.people[person.patient] = person
        for id_ in person.identifiers:
            self._holders[id_].add(person.patient)
            self._holders[bare(id_)].add(person.patient)


def _with_own_id(person: Person) -> Person:
    own = (person.patient,) if assigner_of(person.patient) else ()
    return person._replace(identifiers=(*own, *person.identifiers)) if own else person


def _agree(one: Person, other: Person) -> bool:
    """Whether no detail differs, and no assigner knows the two under different ids."""
    shared = {*one.identifiers} & {*other.identifiers}
    both = {*map(assigner_of, one.identifiers)} & {*map(assigner_of, other.identifiers)}
    return not one.differences(other) and both <= {*map(assigner_of, shared)}
