"""Records as other systems write them, which is often not as their standard asks."""

import json
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from forecue.ehr import read_records
from forecue.errors import ForecueError
from forecue.records.allergies import allergies_in
from forecue.records.events import HealthEvent, Merge, Person, Retraction
from tests.ehr.test_records import events, message


def allergies(entries):
    return tuple(allergies_in(each for each in entries if isinstance(each, HealthEvent)))


def ndjson(*resources):
    return {"a.ndjson": "\n".join(map(json.dumps, resources))}


def coded(code, system="http://snomed.info/sct"):
    return {"coding": [{"system": system, "code": code}]}


def test_a_workbook_and_parquet_keep_their_typed_cells(tmp_path):
    row = {"patient": 7, "date": date(2020, 3, 4), "icd9": 428.1, "dob": date(1950, 1, 2)}
    pq.write_table(pa.Table.from_pylist([row]), tmp_path / "a.parquet")
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "dd/mm/yy"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(1, 0, list(row))
        sheet.write_row(2, 0, list(row.values()))
    for name in ("a.parquet", "a.xlsx"):
        entries = list(read_records(tmp_path / name))
        assert events(entries) == [("7", "ICD9:428.1", "2020-03-04")]
        assert Person("7", None, 1950, date(1950, 1, 2)) in entries


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("code", "I10;I50.9"),
        ("diagnoses", '"I10, I50.9"'),
        ("codes", "\"['I10', 'I509']\""),
        ("code", "ICD10:I10|ICD10:I50.9"),
        ("primary_diagnosis,secondary_diagnosis", "I10,I50.9"),
        ("icd10_1,icd10_2", "I10,I509"),
        ("icd10_code_1,icd10_code_2", "I10,I509"),
        ("code_type,code", "ICD,I10 I50.9"),
    ],
)
def test_every_code_of_a_row_is_read(read, heading, cells):
    found = events(read({"a.csv": f"patient,visit,{heading}\np,1,{cells}\n"}))
    assert [code for _, code, _ in found] == ["ICD10:I10", "ICD10:I50.9"]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("allergy_name", "Amiodarone"),
        ("code,drug_allergies", "I10,Amiodarone"),
        ("allergy_code,allergy_name", "703,Amiodarone"),
        ("code,description", "ALLERGY:amiodarone,Rash"),
        ("code,description", "ALLERGY:amiodarone,Unknown"),
        ("known_allergies", "pollen; " * 30 + "amiodarone"),
    ],
)
def test_an_allergy_in_a_table_is_not_lost(read, heading, cells):
    entries = read({"a.csv": f"patient,visit,{heading}\np,1,{cells}\n"})
    (name,) = allergies(entries)
    assert "amiodarone" in name.lower()


def test_a_resolved_allergy_takes_back_one_stored_with_an_earlier_date(read):
    (stored,) = read({"a.csv": "patient,date,allergy\np,2019-01-01,Latex\n"})
    (undone,) = read({"a.csv": "patient,date,allergy,status\np,2020-01-01,Latex,resolved\n"})
    assert isinstance(undone, Retraction)
    assert undone.takes_back([stored]) == [stored]


def test_a_list_of_patients_may_head_them_id_and_hold_serial_birth_dates(read):
    entries = read({"patients.csv": "Id,BIRTHDATE,GENDER\np,20234,F\n"})
    assert entries == [Person("p", "female", 1955, date(1955, 5, 25))]


def test_a_date_alone_keeps_its_day_in_any_zone(read):
    entries = read({"a.csv": "patient,date,code\np,2020-03-14,I10\n"}, time_zone="Asia/Tokyo")
    assert events(entries) == [("p", "ICD10:I10", "2020-03-14")]


def test_an_unknown_system_and_each_unread_table_are_named(records):
    others = {f"table{n:02}.csv": "subject_id,itemid\n1,2\n" for n in range(20)}
    source = records({"a.csv": "patient,visit,system,code\np,1,Main,I50\n", **others})
    source.collected()
    assert "does not know" in source.notes[0]
    assert all(name in source.notes[1] for name in others)


def test_collecting_keeps_each_event_once_and_refuses_two_people_under_one_id(records):
    text = "patient,visit,code,sex\np,1,I10,f\np,1,i10,f\n"
    assert len(records({"a.csv": text}).collected()[1]) == 1
    with pytest.raises(ForecueError, match="two sexes"):
        records({"a.csv": text + "p,2,I10,m\n"}).collected()


def test_omop_joins_ids_that_pandas_saved_and_reads_a_vocabulary_that_quotes_nothing(read):
    files = {
        "a.csv": "person_id,condition_concept_id,condition_start_date,visit_occurrence_id\n"
        "1,3.0,2020-01-01,5.0\n",
        "b.csv": "visit_occurrence_id,visit_end_date\n5,2020-01-09\n",
        "CONCEPT.csv": "concept_id\tconcept_name\tvocabulary_id\tconcept_code\n"
        '2\t"Open quote\tSNOMED\t1234567\n3\t"Weak" heart\tSNOMED\t84114007\n',
    }
    assert events(entries := read(files)) == [("1", "SNOMED:84114007", "2020-01-09")]
    assert entries[0].name == '"Weak" heart'


@pytest.mark.parametrize("day", ["1/19/20 12:00", "19.01.2020", "19-JAN-20", "43849.5"])
def test_a_data_models_dates_survive_a_spreadsheet(read, day):
    files = {
        "admissions.csv": f"subject_id,hadm_id,dischtime\n1,5,{day}\n",
        "diagnoses_icd.csv": "subject_id,hadm_id,icd_code,icd_version\n1,5.0,I509,10.0\n",
    }
    assert events(read(files)) == [("1", "ICD10:I50.9", "2020-01-19")]
    with pytest.raises(ForecueError, match="--date-order"):
        read(files | {"admissions.csv": "subject_id,hadm_id,dischtime\n1,5,05/01/19\n"})


@pytest.mark.parametrize(
    "subject",
    [
        {"reference": "https://example.org/fhir/Patient/p/_history/3"},
        {"reference": "Patient?identifier=urn:mrn%7C42"},
        {"identifier": {"system": "urn:mrn", "value": "42"}},
        {"reference": "Patient/old"},
    ],
)
def test_fhir_follows_every_form_of_reference(read, subject):
    link = {"type": "replaced-by", "other": {"reference": "Patient/p"}}
    files = ndjson(
        {
            "resourceType": "Condition",
            "subject": subject,
            "code": coded("84114007", "http://snomed.info/sct/731000124108"),
            "onsetDateTime": "2020-01-01",
            "encounter": {"reference": "https://example.org/fhir/Encounter/e"},
        },
        {
            "resourceType": "MedicationRequest",
            "subject": subject,
            "authoredOn": "2020-01-02",
            "medicationReference": {"reference": "Medication/m/_history/1"},
        },
        {"resourceType": "Encounter", "id": "e", "period": {"end": "2020-01-09"}},
        {"resourceType": "Medication", "id": "m", "code": coded("703", "rxnorm")},
        {
            "resourceType": "Patient",
            "id": "p",
            "identifier": [{"system": "urn:mrn", "value": "42"}],
        },
        {"resourceType": "Patient", "id": "old", "link": [link]},
    )
    entries = read(files)
    assert Merge("urn:mrn/Patient::p", "old") in entries
    assert events(entries) == [
        ("p", "SNOMED:84114007", "2020-01-09"),
        ("p", "RXNORM:703", "2020-01-02"),
    ]


def test_fhir_keeps_an_allergy_with_a_blank_substance_or_only_a_conditions_text(read):
    about = {"patient": {"reference": "Patient/p"}, "recordedDate": "2020"}
    blank = [{"substance": {"extension": []}}]
    files = ndjson(
        {"resourceType": "AllergyIntolerance", "code": {"text": "Latex"}, "reaction": blank}
        | about,
        {"resourceType": "Condition", "code": {"text": "Amiodarone allergy"}} | about,
    )
    assert allergies(read(files)) == ("Amiodarone allergy", "Latex")


def test_hl7_keeps_repeated_and_unnamed_allergies_and_reads_a_problem_list(read):
    segments = "AL1|1||^Latex~^Aspirin", "AL1|2||ATROPINE^^L", "PRB|AD|20191230|I10^^I10"
    entries = read({"a.hl7": message(1, "A08", *segments)})
    assert allergies(entries) == ("Aspirin", "ATROPINE", "Latex")
    assert events(entries)[-1] == ("7", "ICD10:I10", "2019-12-30")


@pytest.mark.parametrize(("part", "name"), [(1, "Céleri"), (15, "Œuf")])
def test_hl7_is_decoded_as_its_header_says(read, part, name):
    text = message(1, "A01", f"AL1|1||^{name}").replace("2.5", f"2.5||||||8859/{part}")
    assert allergies(read({"a.hl7": text.encode(f"iso8859-{part}")})) == (name,)
