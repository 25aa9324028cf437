"""Loads the part of the patient index that some ids can reach, and saves what was decided."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date

import sqlalchemy as sa

from forecue.records.events import Person, Sex
from forecue.records.ids import bare
from forecue.records.patient_index import PatientIndex
from forecue.store.database import among, insert
from forecue.store.patient_rows import former_ids, health_events, identifiers, people

PERSON_COLUMNS = people.c.patient, people.c.sex, people.c.birth_year, people.c.birth_date

_UPDATE_PERSON = (
    "(patient) DO UPDATE SET sex = excluded.sex, birth_year = excluded.birth_year, "
    "birth_date = excluded.birth_date"
)


def to_person(patient: str, sex: Sex | None, year: int | None, born: str | None) -> Person:
    return Person(patient, sex, year, date.fromisoformat(born) if born else None)


def load_index(
    connection: sa.Connection, ids: Collection[str], reserved: Collection[str] = ()
) -> PatientIndex:
    spellings = {*ids, *map(bare, ids)}
    former = current_keys(connection, spellings)
    holders = sa.select(identifiers.c.patient).where(
        among(connection, identifiers.c.bare, spellings)
    )
    keys = {*spellings, *former.values(), *connection.scalars(holders)}
    held: dict[str, list[str]] = defaultdict(list)
    for row in connection.execute(
        identifiers.select().where(among(connection, identifiers.c.patient, keys))
    ):
        held[row.patient].append(row.identifier)
    rows = connection.execute(
        sa.select(*PERSON_COLUMNS).where(among(connection, people.c.patient, keys))
    )
    found = [to_person(*row)._replace(identifiers=tuple(sorted(held[row[0]]))) for row in rows]
    return PatientIndex(found, former, reserved)


def current_keys(connection: sa.Connection, keys: Collection[str]) -> dict[str, str]:
    """Return the present key for each of these that is a former one."""
    query = former_ids.select().where(among(connection, former_ids.c.former, keys))
    return {row.former: row.patient for row in connection.execute(query)}


def save_index(
    connection: sa.Connection, index: PatientIndex, loaded: dict[str, Person]
) -> set[str]:
    """Store how an index differs from the people it was loaded with. Returns who changed."""
    changed = {key: who for key, who in index.people.items() if who != loaded.get(key)}
    details = [
        {
            "patient": key,
            "sex": who.sex,
            "birth_year": who.birth_year,
            "birth_date": who.birth_date and who.birth_date.isoformat(),
            "revision": 0,
        }
        for key, who in changed.items()
    ]
    insert(connection, people, details, _UPDATE_PERSON)
    held = [
        {"patient": key, "identifier": id_, "bare": bare(id_)}
        for key, who in changed.items()
        for id_ in who.identifiers
    ]
    insert(connection, identifiers, held, "DO NOTHING")
    moved = {key: index.current(key) for key in loaded.keys() - index.people.keys()}
    for old, new in moved.items():
        _move(connection, old, new)
    former = [{"former": key, "patient": index.current(key)} for key in list(index.former)]
    insert(connection, former_ids, former, "DO NOTHING")
    return {*changed, *moved.values()}


def _move(connection: sa.Connection, old: str, new: str) -> None:
    rows = connection.execute(health_events.select().filter_by(patient=old)).mappings()
    insert(connection, health_events, [{**row, "patient": new} for row in rows], "DO NOTHING")
    # The revision must come to differ from any that was seen under either key.
    seen = connection.scalar(sa.select(people.c.revision).filter_by(patient=old))
    raised = people.c.revision + seen
    connection.execute(people.update().filter_by(patient=new).values(revision=raised))
    for table in health_events, identifiers, people:
        connection.execute(table.delete().filter_by(patient=old))
    connection.execute(former_ids.delete().filter_by(former=new))
    connection.execute(former_ids.update().filter_by(patient=old).values(patient=new))
