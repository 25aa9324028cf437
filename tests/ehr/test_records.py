import csv
import gzip
import json
import random
from collections import Counter
from contextlib import suppress

import pytest

from forecue.ehr import read_records, streaming
from forecue.errors import ForecueError
from forecue.records.events import HealthEvent, Merge, Person, Retraction
from forecue.records.ids import bare
from tests import needs


def events(entries):
    found = (each for each in entries if isinstance(each, HealthEvent))
    return [(bare(e.patient), e.code, f"{e.time:%Y-%m-%d}" if e.time else e.visit) for e in found]


def resource(type_, code, **fields):
    concept = {"coding": [{"system": "http://snomed.info/sct", "code": code}], "text": "Aspirin"}
    return {"resourceType": type_, "subject": {"reference": "urn:uuid:u"}, "code": concept} | fields


def bundle(*resources):
    patient = {"resourceType": "Patient", "id": "p", "gender": "male", "birthDate": "1950-02"}
    entries = [
        *({"resource": r} for r in resources),
        {"fullUrl": "urn:uuid:u", "resource": patient},
    ]
    return json.dumps({"entry": entries, "resourceType": "Bundle"}, indent=1)


def message(day, trigger, *segments, patient="7"):
    header = f"MSH|^~\\&|||||202001{day:02}||ADT^{trigger}|1|P|2.5"
    return "\r".join([header, f"PID|1||123^^^^SS~{patient}^^^H^MR||Doe^J", *segments, ""])


@pytest.mark.parametrize(
    "text",
    [
        "patient,date,code\np,2020-03-13,ICD9:428.0\n",
        "patient,date,code\np,43903,ICD9:428.0\n",
        "Export\r\n\r\nPatient ID;Date;ICD-9 code\r\np;13.03.2020;428,0\r\n",
        "\ufeffsubject_id\ttime\tcode\np\t3/13/2020\t4280\n",
        "mrn,admit_date,discharge_date,diagnosis\np,2020-03-01,2020-03-13,428.0\n",
    ],
)
def test_a_table_reads_alike_however_it_is_saved(read, text):
    assert events(read({"a.csv": text})) == [("p", "ICD9:428.0", "2020-03-13")]


def test_an_ambiguous_date_is_asked_about(read):
    files = {"a.csv": "patient,date,code\np,01/02/2020,I50\n"}
    with pytest.raises(ForecueError, match=r"line 2.*--date-order"):
        read(files)
    assert events(read(files, date_order="dmy", source="s")) == [("s:p", "ICD10:I50", "2020-02-01")]


def test_a_code_of_both_revisions_follows_its_file_or_is_skipped(read):
    text = "patient,visit,code\np,1,V45.1\np,2,428.0\n"
    assert events(read({"a.csv": text}))[0] == ("p", "ICD9:V45.1", 1)
    assert [e[1] for e in events(read({"a.csv": text + "p,3,I50\n"}))] == [
        "ICD9:428.0",
        "ICD10:I50",
    ]


def test_an_allergy_needs_only_its_name(read):
    entries = read({"a.csv": "patient,time,code,kind,name\np,,,allergy,Amiodarone\n"})
    assert [(e.code, e.name) for e in entries] == [("ALLERGY:amiodarone", "Amiodarone")]


def test_a_patients_name_is_not_read(read):
    assert "Doe" not in repr(read({"a.csv": "patient,visit,code,name\np,1,I50,J Doe\n"}))


@pytest.mark.parametrize(
    "files",
    [
        {
            "admissions.csv": "subject_id,hadm_id,admittime,dischtime\n1,5,2020-01-01,2020-01-09\n",
            "diagnoses_icd.csv": "subject_id,hadm_id,icd_code,icd_version\n1,5,I509,10\n",
        },
        {
            "a.csv": "person_id,condition_concept_id,condition_start_date,visit_occurrence_id\n"
            "1,3,2020-01-01,5\n",
            "b.csv": "visit_occurrence_id,visit_end_date\n5,2020-01-09\n",
            "c.csv": "concept_id,vocabulary_id,concept_code\n3,ICD10CM,I50.9\n",
        },
        {
            "0.csv": "subject_id,time,code,numeric_value\n1,2020-01-01 08:00,HOSPITAL_ADMISSION,\n"
            "1,2020-01-01,DIAGNOSIS//ICD//10//I509,\n1,2020-01-09,HOSPITAL_DISCHARGE//HOME,\n"
        },
        {"a.hl7": message(9, "A03", "DG1|1|I9|I50.9^^I10||20200101|F", patient="1")},
    ],
    ids=["mimic", "omop", "meds", "hl7"],
)
def test_a_discharge_code_is_dated_at_discharge(read, files):
    assert events(read(files)) == [("1", "ICD10:I50.9", "2020-01-09")]


def test_fhir_keeps_what_is_true_from_when_it_was_recorded(read):
    refuted, resolved = ({"coding": [{"code": code}]} for code in ("refuted", "resolved"))
    text = bundle(
        resource("Condition", "84114007", onsetDateTime="2001", recordedDate="2020-01-09"),
        resource("Condition", "88805009", recordedDate="2020", verificationStatus=refuted),
        resource("AllergyIntolerance", "293586001", clinicalStatus=resolved),
        resource("AllergyIntolerance", "716186003"),
    )
    entries = read({"a.json": text})
    assert events(entries) == [("p", "SNOMED:84114007", "2020-01-09")]
    assert Person("p", "male", 1950) in entries
    retracted = [each.code for each in entries if isinstance(each, Retraction)]
    assert retracted == ["SNOMED:88805009", "ALLERGY:aspirin"]


def test_json_reads_alike_however_it_is_cut_into_chunks(read, monkeypatch):
    text = bundle(resource("Condition", "84114007", recordedDate="2020", note=1.25e10))
    whole = read({"a.json": text})
    first = '{"resourceType":"Bundle",'
    pieces = [first.encode(), *(bytes([byte]) for byte in text[1:].encode())]
    monkeypatch.setattr(streaming, "chunks_of", lambda path: iter(pieces))
    assert read({"a.json": text}) == whole


def test_hl7_deletions_and_merges_follow_the_time_of_their_messages(read):
    entries = read(
        {
            "1.hl7": message(3, "A60", "IAM|1|DA|^Aspirin|||D", "IAM|2|DA|^Latex|||D"),
            "2.hl7": message(1, "A01", "AL1|1|DA|^Aspirin", "AL1|2|DA|^Latex", "AL1|3||NKDA"),
            "3.hl7": message(4, "A60", "IAM|1|DA|^Latex|||A"),
            "4.hl7": message(5, "A40", "MRG|7^^^H^MR", patient="8"),
        }
    )
    assert events(entries) == [("8", "ALLERGY:latex", "2020-01-04")]
    assert Merge("H::8", "H::7") in entries


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", b'{"resourceType":"Bundle","a":' + b"[" * 100_000, "nested too deeply"),
        ("a.json", bundle()[:-30].encode() + b'"resourceType"', "cut off"),
        ("a.ndjson.gz", gzip.compress(b'{"resourceType":"X"}' + b" " * 70_000_000), "limit"),
        ("a.json", b'{"resourceType":"X","a":[' + b"[]," * 3_000_000, "2,000,000 parts"),
        ("a.hl7", message(1, "A01", "AL1|1||" + "a~" * 2_000_000), "2,000,000 parts"),
        ("a.parquet", b"PAR1", "not Parquet"),
        ("a.csv", b"patient,date,code\np,soon,I50\n", "line 2: no event can be read"),
    ],
    ids=["deep", "cut", "bomb", "values", "repeats", "parquet", "undated"],
)
def test_a_bad_file_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(ForecueError, match=cause):
        read({name: content})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.json",
            bundle(resource("Condition", "84114007", recordedDate="2020-01-09T10:00+01:00")),
        ),
        ("a.hl7", message(1, "A40", "MRG|9", "DG1|1|I9|4280^A\\T\\B||20200101|F", "IAM|1||^X|||D")),
        ("a.csv", "patient,date,code,kind,sex,dob\np,13/01/2020,V45.81,diagnosis,f,1950\n"),
    ],
    ids=["fhir", "hl7", "table"],
)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(read, name, text):
    chance, outcomes = random.Random(0), 0
    for _ in range(300):
        content = bytearray(text.encode())
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(content))
            noise = chance.choices(b'|^~\\&{}[]",:0919 -\r\n\0\xff', k=chance.randint(0, 2))
            content[at : at + chance.randint(0, 3)] = noise
        with suppress(ForecueError):
            outcomes += bool(read({name: bytes(content)}))
    assert 0 < outcomes < 300


@pytest.mark.parametrize(
    ("folder", "patterns"),
    [
        ("mimic3_demo", ["*_ICD*", "PRESC*"]),
        ("omop", ["CONDITION*", "DRUG*", "PROCEDURE*"]),
        ("uci_diabetes", ["events*"]),
        ("fhir_bulk", ["Allergy*", "Condition*", "Medication*", "Procedure*"]),
    ],
)
def test_each_row_of_the_public_sets_is_an_event(folder, patterns):
    root, rows = needs.shared_data(f"ehr/{folder}"), 0
    for path in (path for pattern in patterns for path in root.glob(pattern)):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
            rows += len(list(csv.DictReader(file) if ".csv" in path.name else file))
    assert Counter(map(type, read_records(root)))[HealthEvent] == rows
