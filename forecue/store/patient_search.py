"""Finds patients by any part of any of their ids, a page at a time."""

import sqlalchemy as sa

from forecue.records.events import Person
from forecue.store.database import Database, storable
from forecue.store.patient_ids import PERSON_COLUMNS, to_person
from forecue.store.patient_rows import former_ids, identifiers, people


def search(database: Database, text: str, limit: int, offset: int) -> tuple[list[Person], int]:
    """Return one page of the matches, shortest id first, and how many there are."""
    key, text = people.c.patient, storable(text)
    matches = key.icontains(text, autoescape=True)
    for other in identifiers.c.identifier, former_ids.c.former:
        holders = sa.select(other.table.c.patient).where(other.icontains(text, autoescape=True))
        matches |= key.in_(holders)
    found = sa.select(*PERSON_COLUMNS).where(matches).order_by(sa.func.length(key), key)
    with database.reading() as connection:
        page = [to_person(*row) for row in connection.execute(found.limit(limit).offset(offset))]
        total = connection.scalar(sa.select(sa.func.count()).select_from(people).where(matches))
    return page, total or 0
