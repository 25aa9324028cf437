import json
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecue.ehr import read_records
from forecue.records.events import HealthEvent, Merge, Person, Retraction
from forecue.streams.health import decode_entries
from forecue.streams.health_encoding import encode_entries
from forecue.streams.inputs import MAX_BYTES

ARRIVED = datetime(2025, 3, 1, 12, tzinfo=UTC)
DAY = datetime(2020, 1, 2, tzinfo=UTC)
FAILURE = HealthEvent("p1", "ICD10:I50.9", "diagnosis", DAY)
LATEX = HealthEvent("p1", "ALLERGY:latex", "allergy", ARRIVED, name="Latex")


def read(body, key=b"p1"):
    return decode_entries(key, json.dumps(body).encode(), ARRIVED)


@pytest.mark.parametrize(
    ("body", "entry"),
    [
        ({"code": "ICD10:I50.9", "time": "2020-01-02"}, FAILURE),
        ({"code": "i509", "system": "ICD-10-CM", "time": "2020-01-02T01:00+01:00"}, FAILURE),
        ({"code": "I50.9", "patient": "p1"}, FAILURE._replace(time=ARRIVED)),
        (
            {"code": "I50.9", "assigner": "H", "time": "2020-01-02"},
            FAILURE._replace(patient="H::p1"),
        ),
        (
            {"code": "I50.9 - HF", "time": "2020-01-02", "status": "active"},
            FAILURE._replace(name="HF"),
        ),
        ({"code": "I50.9", "time": "2020-01-02", "status": "Refuted"}, Retraction(*FAILURE[:4])),
        (
            {"code": "LOINC:3141-9", "value": 3400, "unit": "g"},
            HealthEvent("p1", "LOINC:3141-9", "lab", ARRIVED, weight_kg=3.4),
        ),
        ({"code": "I50.9", "visit": 2}, FAILURE._replace(time=None, visit=2)),
        ({"code": "I50.9", "time": None}, FAILURE._replace(time=None)),
        ({"code": "I50.9", "id": "1", "name": None, "visit": None}, FAILURE._replace(time=ARRIVED)),
        ({"name": "Latex\0\t", "kind": "Allergy"}, LATEX),
        ({"code": "Latex", "kind": "allergy"}, LATEX),
        ({"name": "Latex", "kind": "allergy"}, LATEX),
        (
            {"code": "SNOMED:416098002", "kind": "allergy", "name": "Latex"},
            LATEX._replace(allergen_codes=("SNOMED:416098002",)),
        ),
    ],
)
def test_an_event_reads_alike_however_it_is_spelled(body, entry):
    assert read(body).entries == read([body]).entries == [entry]


def test_the_patient_may_be_a_number_in_the_message():
    assert read({"code": "I50.9", "patient": 7}, key=None).entries[0].patient == "7"


@pytest.mark.parametrize(
    ("body", "key", "cause"),
    [
        ({"code": "V45.1"}, b"p1", "both ICD-9 and ICD-10"),
        ({"code": "I50.9", "name": "Family history: Jones"}, b"p1", "family history"),
        ({"code": "I50.9", "status": "Jones"}, b"p1", "status:"),
        ({"code": "LOINC:3141-9", "value": 70}, b"p1", "unit"),
        ({"type": "person", "identifiers": ["Jones"]}, b"p1", "ASSIGNER::id"),
        ({"code": 428.0}, b"p1", "code:"),
        ({"name": "Jones"}, b"p1", "code:"),
        ({"code": "I50.9", "time": 2020}, b"p1", "ISO 8601"),
        ({"code": "I50.9", "time": "01/02/2020"}, b"p1", "ISO 8601"),
        ({"code": "I50.9", "time": "0001-01-01"}, b"p1", "its year"),
        ({"code": "I50.9", "kind": "Jones"}, b"p1", "kind:"),
        ({"code": "I50.9", "patient": "Jones"}, b"p1", "differs"),
        ({"code": "I50.9", "Jones": 1}, b"p1", "unknown field"),
        ({"code": "I50.9", "version": 2}, b"p1", "version 1"),
        ({"code": "I50.9"}, None, "Name the patient"),
        ("Jones", b"p1", "JSON object"),
    ],
)
def test_a_bad_event_is_refused_with_its_cause_and_none_of_its_content(body, key, cause):
    decoded = read(body, key)
    assert decoded.entries == []
    assert cause in str(decoded.refusal)
    assert "Jones" not in str(decoded.refusal)


def test_every_kind_of_entry_travels_unchanged_and_in_order_within_the_size_limit():
    many = [FAILURE._replace(time=None, visit=n, name="é" * 150) for n in range(2000)]
    who = (
        Person("p1", "female", 1950, date(1950, 2, 3), ("H::7",), vouched=True),
        Merge("p1", "old"),
    )
    entries = [
        *who,
        Retraction(*FAILURE[:4]),
        Retraction(*FAILURE[:3], None),
        Retraction(*FAILURE[:3], ARRIVED, True, since=DAY),
        Retraction("p1", "", "allergy", None, True, entry_id="H::1"),
        LATEX._replace(time=None, entry_id="H::2", allergen_codes=("RXNORM:1314891",)),
        HealthEvent("p1", "LOINC:29463-7", "lab", DAY, visit=0, weight_kg=3.4),
        *many,
    ]
    messages = list(encode_entries([*entries, Person("p2")]))
    assert max(len(value) for _, value in messages) <= MAX_BYTES
    *lists, last = (decode_entries(*each, ARRIVED).entries for each in messages)
    assert {tuple(each[:2]) for each in lists} == {who}  # each says who the patient is
    read_back = [*who, *(entry for each in lists for entry in each[2:])]
    assert (read_back, last) == (entries, [Person("p2")])
    assert list(map(type, read_back)) == list(map(type, entries))


FIELDS = st.sampled_from(
    "type patient code system kind time visit name former sex assigner "
    "entry_id status value unit birth_date identifiers allergen_codes".split()
)
WORDS = st.sampled_from("retraction merge person allergy drug I50.9 icd9 9999-12-31 p1".split())
VALUES = st.none() | st.booleans() | st.integers() | st.text(max_size=8) | WORDS | st.just([])


@given(st.dictionaries(FIELDS, VALUES, max_size=4), st.none() | st.binary(max_size=3))
def test_any_object_is_either_read_or_refused(body, key):
    decoded = read(body, key)
    assert len(decoded.entries) + (decoded.refusal is not None) == 1


@pytest.mark.parametrize("code", ["DRUG:Amiodarone", "ALLERGY:amiodarone", "ICD10:Z88.0"])
def test_an_allergy_has_the_code_that_an_import_gives_it(code, tmp_path):
    (tmp_path / "records.csv").write_text(f"patient,time,code,kind\np1,,{code},allergy\n")
    imported = [e for e in read_records(tmp_path / "records.csv") if isinstance(e, HealthEvent)]
    body = json.dumps({"type": "retraction", "code": code, "kind": "allergy"}).encode()
    [retraction] = decode_entries(b"p1", body, datetime.now(UTC)).entries
    assert retraction.takes_back(imported) == imported != []
