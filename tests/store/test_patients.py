from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from forecue.errors import ForecueError
from forecue.records.events import HealthEvent, Merge, Person, Retraction
from forecue.store import patient_import, patients, tombstones
from forecue.store.patient_import import import_entries
from tests.store.records import allergies


@pytest.fixture
def database(log):
    return log.database


def event(patient, day=1, code="ICD10:I50", kind="diagnosis"):
    return HealthEvent(patient, code, kind, datetime(2020, 1, day, tzinfo=UTC))


def test_two_writers_store_each_event_once(database):
    entries = [event(f"p{n % 5}", n + 1) for n in range(20)]
    with ThreadPoolExecutor() as pool:
        both = list(pool.map(patients.add, [database] * 2, [entries, entries[::-1]]))
    assert sorted((added.patients, added.events) for added in both) == [(0, 0), (5, 20)]
    assert [row.events for row in patients.listing(database, "P")] == [4] * 5


def test_a_retraction_removes_a_stored_allergy_unless_it_comes_with_it(database):
    allergy = event("p", code="ALLERGY:latex", kind="allergy")
    patients.add(database, [allergy])
    assert not patients.add(database, [Retraction(*allergy[:4]), allergy]).changed
    assert allergies(database, "p") == ("latex",)
    before = patients.revisions(database, ["p"])
    patients.add(database, [Retraction(*allergy[:4])])
    assert allergies(database, "p") == ()
    assert patients.revisions(database, ["p"]) != before


def test_a_merged_id_leads_to_the_survivor(database):
    patients.add(database, [Person("a", "male"), event("a"), event("b", 2)])
    patients.add(database, [Merge("b", "a"), event("a", 3)])
    whole = [event("b", day) for day in (1, 2, 3)]
    assert list(patients.everyone(database)) == [(Person("b", "male"), whole)]
    assert patients.events_of(database, "a") == whole


def test_an_erased_patient_does_not_return_even_by_a_merge(database):
    with database.writing() as connection:
        tombstones.mark_patient(connection, ["a"])
    assert import_entries(database, [Merge("b", "a"), event("a"), event("b")]).erased == 2
    assert patients.count(database) == 0


def test_a_source_that_fails_midway_changes_nothing(database, monkeypatch):
    def broken():
        yield from (event(f"p{n}") for n in range(10))
        raise ForecueError("cut off")

    monkeypatch.setattr(patient_import, "BATCH", 2)
    with pytest.raises(ForecueError):
        import_entries(database, broken())
    assert patients.count(database) == 0


def test_an_interrupted_import_is_completed_by_the_next(database, monkeypatch):
    def interrupt(done, total):
        if total:
            raise KeyboardInterrupt

    monkeypatch.setattr(patient_import, "BATCH", 2)
    entries = [event(str(n), day) for day in (1, 2, 3) for n in range(4)]
    with pytest.raises(KeyboardInterrupt):
        import_entries(database, entries, progress=interrupt)
    added = import_entries(database, entries)
    assert (added.known, added.events) == (3, 9)


@pytest.mark.parametrize("other", [Person("1", "female"), event("1", 2)])
def test_sources_that_both_count_from_one_are_not_joined_unasked(database, other):
    import_entries(database, [Person("1", "male"), event("1")])
    with pytest.raises(ForecueError, match="--source"):
        import_entries(database, [other])
    assert import_entries(database, [other], same_patients=True).changed == {"1"}


def test_a_run_of_lettered_ids_is_not_joined_unasked_but_an_update_is(database):
    import_entries(database, [event(f"P00{n}") for n in range(5)])
    with pytest.raises(ForecueError, match=r"P000.*--source"):
        import_entries(database, [event(f"P00{n}", 2) for n in range(5)])
    assert import_entries(database, [event("P001", 2)]).changed == {"P001"}
