import json
import time
from datetime import UTC, datetime

from forecue.agents import record_keeper
from forecue.agents.deliveries import Delivery
from forecue.agents.record_keeper import store_records
from forecue.privacy.erasure import erase_patient
from forecue.settings import Settings
from forecue.store import patients
from tests.store.records import allergies

SENT_S = int(time.time()) - 100
CODE = {"code": "I50.9", "system": "icd10"}


def delivered(*bodies, key=b"p1"):
    return [
        Delivery("ehr", 0, n, SENT_S, key, json.dumps(b).encode()) for n, b in enumerate(bodies)
    ]


def test_a_group_delivered_again_adds_nothing_although_its_events_have_no_time(log, monkeypatch):
    monkeypatch.setattr(record_keeper, "COMMIT_ENTRIES", 2)
    group = delivered(CODE, [{"code": f"DRUG:d{n}"} for n in range(3)], {"code": "ICD9:250"})
    assert [store_records(log.database, group) for _ in range(2)] == [(5, []), (0, [])]
    times = {event.time for event in patients.events_of(log.database, "p1")}
    assert times == {datetime.fromtimestamp(SENT_S, UTC)}


def test_the_later_of_an_event_and_its_retraction_counts(log):
    allergy = {"kind": "allergy", "name": "Amiodarone"}
    retraction = allergy | {"type": "retraction"}
    store_records(log.database, delivered(allergy, retraction))
    assert allergies(log.database, "p1") == ()
    store_records(log.database, delivered(allergy, retraction, allergy))
    assert allergies(log.database, "p1") == ("Amiodarone",)


def test_a_bad_entry_is_rejected_unquoted_and_the_allergy_beside_it_is_stored(log):
    entries = [{"code": "ICD10:Jones"}, {"kind": "allergy", "name": "Latex"}, {"Jones": 1}]
    _, [(_, rejected)] = store_records(log.database, delivered(entries))
    assert rejected.reason.startswith("2 of 3 entries were left out. Entry 1: code:")
    assert "Jones" not in rejected.model_dump_json()
    assert allergies(log.database, "p1") == ("Latex",)


def test_a_clash_costs_only_its_own_patients_entries_and_a_correction_is_taken(log):
    man, woman = ({"type": "person", "sex": sex, "patient": "p1"} for sex in ("male", "female"))
    mixed = [woman, CODE | {"patient": "p1"}, CODE | {"patient": "p2"}]
    added, [(_, rejected)] = store_records(log.database, delivered(man, mixed, key=None))
    assert (added, patients.events_of(log.database, "p1")) == (1, [])
    assert rejected.reason.startswith("2 of 3 entries were left out. This id belongs")
    assert store_records(log.database, delivered(woman | {"same_patient": True})) == (0, [])
    assert patients.person(log.database, "p1").sex == "female"


def test_no_awkward_value_is_taken_for_a_database_outage(log):
    awkward = [CODE | {"name": "a\0b"}, CODE | {"visit": 2**31 - 1}, {"code": "x" * 160}]
    awkward += [
        CODE | {"assigner": "a\0b", "visit": 1},
        {"code": "ALLERGY:x", "entry_id": "\0" + "i" * 200},
    ]
    for key in (b"p1", b"\0", b"\xff", b"p" * 200, b"p" * 900):
        added, rejected = store_records(log.database, delivered(*awkward, key=key))
        assert added + len(rejected) == len(awkward)


def test_an_erased_patient_s_messages_are_neither_stored_nor_rejected(log):
    group = delivered(CODE, {"code": ""})
    assert len(store_records(log.database, group)[1]) == 1
    erase_patient(log, Settings(), "p1")
    assert store_records(log.database, group) == (0, [])
    assert patients.count(log.database) == 0
