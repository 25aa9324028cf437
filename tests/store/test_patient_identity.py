"""Who is who, and which allergy is which, whichever way the records reach the store."""

import gzip
from datetime import UTC, date, datetime, timedelta, timezone

import pytest
import sqlalchemy as sa
from alembic import command, config

from forecue.agents.deliveries import Delivery
from forecue.agents.record_keeper import store_records
from forecue.ehr import RecordOptions, read_records
from forecue.ehr.publication import Publication
from forecue.errors import ForecueError
from forecue.records.events import HealthEvent, Person
from forecue.store import erasure, patients, tombstones
from forecue.store.database import MIGRATIONS, Database
from forecue.store.patient_import import import_entries
from forecue.streams.health_encoding import encode_entries
from tests.ehr.messages import allergy, bundle, concept, hl7
from tests.store.records import allergies

NORTH = hl7("41^^^NORTH^MR", "AL1|1||^Latex")
SOUTH = hl7("41^^^SOUTH^MR", "AL1|1||^Nuts")


@pytest.fixture
def database(log):
    return log.database


@pytest.fixture(params=["import", "kafka"])
def send(request, database, tmp_path):
    def each_in_turn(*texts, same_patients=False):
        for text in texts:
            path = tmp_path / {"{": "a.json", "M": "a.hl7", "p": "a.csv"}[text[0]]
            path.write_text(text)
            if request.param == "import":
                import_entries(database, read_records(path), same_patients=same_patients)
                continue
            messages = encode_entries(
                Publication(path, RecordOptions(), same_patients=same_patients)
            )
            group = [Delivery("ehr", 0, n, 0, *message) for n, message in enumerate(messages)]
            if rejected := store_records(database, group)[1]:
                raise ForecueError(rejected[0][1].reason)

    return each_in_turn


def everyone(database):
    return {who.patient: allergies(database, who.patient) for who, _ in patients.everyone(database)}


@pytest.mark.parametrize("files", [(NORTH, SOUTH, NORTH), (NORTH + SOUTH, SOUTH)])
def test_two_hospitals_patients_of_one_number_are_two_people(database, send, files):
    send(*files)
    assert everyone(database) == {"NORTH::41": ("Latex",), "SOUTH::41": ("Nuts",)}
    with pytest.raises(ForecueError, match="NORTH::41, SOUTH::41"):
        patients.person(database, "41")
    with pytest.raises(ForecueError, match="patients have"):
        send("patient,date,code\n41,2020-01-01,I10\n")


def test_two_fhir_servers_patients_of_one_id_are_two_people(database, send):
    for place in ("north", "south"):
        number = {"system": f"https://{place}.example/mrn", "value": place}
        patient = {"resourceType": "Patient", "id": "p", "identifier": [number]}
        send(*[bundle(patient, allergy(code={"text": place}))] * 2)
    assert [allergies(database, place) for place in ("north", "south")] == [("north",), ("south",)]


def test_another_persons_record_under_a_stored_id_is_refused_whole(database, send):
    send(hl7("4100", "AL1|1||^Latex"))
    before = list(patients.everyone(database))
    other = hl7("4100", *(f"AL1|1||^Drug {n} {'x' * 99}" for n in range(300)), born="19950101|M")
    with pytest.raises(ForecueError, match="--same-patients"):
        send(other)
    assert list(patients.everyone(database)) == before
    send(other, same_patients=True)
    assert patients.person(database, "4100").birth_year == 1995


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("former", ["7^^^H^MR", "7", "90^^^REGION^MR", "5^^^H^PI"])
def test_a_merge_is_followed_through_any_identifier(database, send, former, together):
    first = hl7("90^^^REGION^MR~7^^^H^MR~5^^^H^PI", "AL1|1||^Latex")
    merge = hl7("8^^^H^MR", f"MRG|{former}", day=2, trigger="A40")
    for _ in range(2):
        send(*([first + merge] if together else [first, merge]))
        assert everyone(database) == {"8": ("Latex",)}
    assert patients.person(database, "90").patient == "8"


def test_a_fhir_merge_is_followed_through_a_bundles_urls(database, send):
    link = {"type": "replaces", "other": {"reference": "urn:uuid:o"}}
    old = {"fullUrl": "urn:uuid:o", "resource": {"resourceType": "Patient", "id": "old"}}
    new = {"resourceType": "Patient", "id": "new", "link": [link]}
    send(bundle(allergy(patient="urn:uuid:o"), new, old))
    assert everyone(database) == {"new": ("Atropine",)}


@pytest.mark.parametrize("together", [True, False])
def test_an_hl7_allergy_is_deleted_and_updated_by_its_id(database, send, together):
    added = [f"IAM|1||^{name}|||A|{n}" for n, name in enumerate(["Latex", "Latex", "Nuts", "Egg"])]
    changes = "IAM|1||^Latex|||D|1", "IAM|1||^Soy|||U|2", "IAM|1|||||D|3"
    files = hl7("41^^^H", *added), hl7("41^^^H", *changes, day=2)
    send(*(["".join(files)] if together else files))
    assert allergies(database, "41") == ("Latex", "Soy")


def test_a_fhir_allergy_is_resolved_and_updated_by_its_id(database, send):
    send(bundle(allergy("a"), allergy("b"), allergy("c", code={"text": "Nuts"})))
    send(bundle(allergy("b", "inactive"), allergy("c", code={"text": "Soy"})))
    assert allergies(database, "p") == ("Atropine", "Soy")
    send(bundle(allergy("a", code=None, verificationStatus=concept("entered-in-error"))))
    assert allergies(database, "p") == ("Soy",)


def test_an_event_keeps_its_local_date_in_the_store(database, send):
    send("patient,date,code\np,2022-03-09T07:00+11:00,I10\n")
    assert [e.time.isoformat() for e in patients.events_of(database, "p")] == [
        "2022-03-09T07:00:00+11:00"
    ]
    assert patients.listing(database)[0].latest == "2022-03-09"


def test_erasing_one_hospitals_patient_stops_all_their_ids_and_nobody_elses(database, send):
    send(hl7("41^^^NORTH^MR~900^^^REGION^PI", "AL1|1||^Latex"))
    erasure.erase_patient(database, "41", "Ann")
    send(NORTH, SOUTH, hl7("900^^^REGION^PI", "AL1|1||^Egg"), "patient,allergy\n41,Soy\n")
    assert everyone(database) == {"SOUTH::41": ("Nuts",)}
    with pytest.raises(ForecueError, match="give SOUTH::41"):
        erasure.erase_patient(database, "41", "Ann")
    with database.writing() as connection:
        assert tombstones.lift_patient(connection, "41")
    send(hl7("41^^^NORTH^MR~900^^^REGION^PI", "AL1|1||^Latex"))
    assert allergies(database, "900") == ("Latex",)


def test_a_patient_erased_by_a_bare_id_does_not_return_with_an_assigner(database, send):
    patients.add(database, [Person("41")])
    erasure.erase_patient(database, "41", "Ann")
    send(NORTH, hl7("900^^^REGION^MR~41^^^NORTH^MR", "AL1|1||^Egg"))
    assert everyone(database) == {}


def test_dosing_goes_by_the_latest_weight_and_by_the_records_own_calendar_if_it_is_shifted(
    database,
):
    def weighed(patient, year, month, kg):
        time = datetime(year, month, 1, tzinfo=timezone(timedelta(hours=2)))
        return HealthEvent(patient, "LOINC:29463-7", "lab", time, weight_kg=kg)

    child = (
        Person("c", None, 2019, date(2019, 6, 1)),
        weighed("c", 2025, 1, 19),
        weighed("c", 2025, 5, 20),
    )
    shifted = Person("s", None, 2021, date(2021, 1, 1)), weighed("s", 2112, 1, 60)
    patients.add(database, [*child, weighed("c", 2205, 1, 5), *shifted])
    facts = [patients.dosing_facts(database, id_, date(2025, 6, 1))[1:] for id_ in "cs"]
    assert facts == [(pytest.approx(6, abs=0.01), 20), (pytest.approx(91, abs=0.01), 60)]


def test_the_releases_records_migrate_whole_and_their_source_then_adds_nothing(url, tmp_path):
    (tmp_path / "data").mkdir()
    engine = sa.create_engine(url.replace("postgresql://", "postgresql+psycopg://"))
    with engine.begin() as connection:
        setup = config.Config()
        setup.set_main_option("script_location", str(MIGRATIONS))
        setup.attributes["connection"] = connection
        command.upgrade(setup, "0005")
        (erased,) = tombstones._by_hash(connection, ["gone"])
        for row in (
            "patients VALUES ('41', 'female', 1962, 3)",
            "former_ids VALUES ('40', '41')",
            "health_events VALUES ('41', '2022-03-01T00:00:00+00:00', -1, "
            "'ALLERGY:latex', 'allergy', 'Latex')",
            "health_events VALUES ('41', '2022-03-08T20:00:00+00:00', -1, "
            "'ICD10:I10', 'diagnosis', '')",
            f"erased_patient_hashes VALUES ('{erased}')",
        ):
            connection.execute(sa.text(f"INSERT INTO {row}".replace(":", r"\:")))
    engine.dispose()
    database = Database(url)
    latex = HealthEvent(
        "41", "ALLERGY:latex", "allergy", datetime(2022, 3, 1, tzinfo=UTC), name="Latex"
    )
    assert patients.events_of(database, "40")[0] == latex

    source = hl7("41^^^H^MR", "IAM|1||^Latex|||A|1", "DG1|1||I10^^I10||202203090700+1100")
    (tmp_path / "a.hl7.gz").write_bytes(
        gzip.compress((source + hl7("gone^^^H", "AL1|1||^Egg")).encode())
    )
    added = import_entries(database, read_records(tmp_path / "a.hl7.gz"))
    assert (added.patients, added.events, added.known, added.erased) == (0, 0, 2, 1)
    found = [(e.entry_id, e.time.day) for e in patients.events_of(database, "H::41")]
    assert found == [("H::1", 1), ("", 9)]
    database.close()
