"""What an entry means for its patient, in each of the ways that sources say it."""

from datetime import date

import pytest

from forecue.records.allergies import allergies_in
from forecue.records.events import HealthEvent, Person
from tests.ehr.messages import ATROPINE, LOINC, SNOMED, allergy, bundle, concept, fhir, hl7

FAILURE = concept("84114007", "Heart failure", SNOMED)
OBSERVATIONS = "person_id,observation_concept_id,observation_date,observation_source_value,"
CONCEPTS = (
    "concept_id,concept_name,vocabulary_id,concept_code\n"
    "5,Heart failure,SNOMED,84114007\n6,atropine,RxNorm,1223\n"
)


def events(entries):
    return [each for each in entries if isinstance(each, HealthEvent)]


def exposure(risk):
    parts = {"substance": ATROPINE, "exposureRisk": concept(risk, system="")}
    inner = [{"url": url, "valueCodeableConcept": value} for url, value in parts.items()]
    url = "http://hl7.org/fhir/StructureDefinition/allergyintolerance-substanceExposureRisk"
    return allergy(code=None, extension=[{"url": url, "extension": inner}])


@pytest.mark.parametrize(
    "files",
    [
        {"a.json": bundle(allergy(reaction=[{"substance": {"text": "Unknown"}}]))},
        {"a.json": bundle(allergy(code={"text": "Unknown"}, reaction=[{"substance": ATROPINE}]))},
        {"a.json": bundle(allergy(code=ATROPINE | {"text": "unknown"}))},
        {"a.json": bundle(allergy(verificationStatus=concept("unconfirmed")))},
        {"a.json": bundle(exposure("known-reaction-risk"))},
        {"a.json": bundle(fhir("Condition", code={"text": "Anaphylaxis due to atropine"}))},
        {
            "a.json": bundle(
                fhir(
                    "Condition",
                    code=concept("416098002", "Drug allergy", SNOMED) | {"text": "Atropine"},
                )
            )
        },
        {"a.json": bundle(fhir("Flag", status="active", code={"text": "Allergic to atropine"}))},
        {
            "a.json": bundle(
                fhir(
                    "Observation",
                    code=concept("48765-2", "Allergies", LOINC),
                    valueCodeableConcept=ATROPINE,
                )
            )
        },
        {"a.hl7": hl7("1", "DG1|1||^Atropine adverse reaction")},
        {"a.hl7": hl7("1", "OBX|1|ST|48765-2^Allergies^LN||Atropine")},
        {"a.csv": OBSERVATIONS + "value_as_string\n1,439224,2020-01-01,,Atropine\n"},
        {"a.csv": OBSERVATIONS + "value_as_concept_id\n1,43530807,2020-01-01,Atropine,0\n"},
        {
            "a.csv": OBSERVATIONS + "value_as_concept_id\n1,43530807,2020-01-01,,6\n",
            "c.csv": CONCEPTS,
        },
        {"a.csv": "patient,date,diagnosis,status,allergy\np,2020-01-01,I10,ruled out,Atropine\n"},
        {"a.csv": "patient,date,allergy,status\np,2020-01-01,Atropine,suspected\n"},
    ],
)
def test_an_allergy_is_found_however_it_is_recorded(read, files):
    (name,) = allergies_in(events(read(files)))
    assert "atropine" in name.lower()


@pytest.mark.parametrize(
    ("heading", "cells"), [("allergy", "{}"), ("code", "ALLERGY:{}"), ("kind,code", "allergy,{}")]
)
def test_an_allergens_own_number_is_no_diagnosis(read, heading, cells):
    text = f"patient,visit,{heading}\np,1,{cells.format('Tartrazine (E102)')}\n"
    assert [event.code for event in read({"a.csv": text})] == ["ALLERGY:tartrazine (e102)"]


def condition(**fields):
    return {"a.json": bundle(fhir("Condition", recordedDate="2020", **{"code": FAILURE} | fields))}


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a.csv": "patient,visit,code,status\np,1,I50.9,Family Hx\n"}, "family"),
        ({"a.csv": "patient,visit,code,category\np,1,I50.9,family history\n"}, "family"),
        (
            {"a.csv": "patient,visit,code,status,certainty\np,1,I50.9,active,possible\n"},
            "suspected",
        ),
        ({"a.csv": "patient,visit,code,negated\np,1,I50.9,TRUE\n"}, "negative"),
        ({"a.csv": "patient,visit,code,description\np,1,I50.9,No evidence of HF\n"}, "negative"),
        (condition(verificationStatus=concept("provisional")), "suspected"),
        (condition(code=FAILURE | {"text": "Family history of heart failure"}), "family"),
        (
            {
                "a.json": bundle(
                    fhir("Observation", code=FAILURE, issued="2020", valueBoolean=False)
                )
            },
            "negative",
        ),
        ({"a.json": bundle(exposure("no-known-reaction-risk"))}, "negative"),
        ({"a.hl7": hl7("1", "DG1|1||I50.9^FHx heart failure^I10")}, "family"),
        ({"a.hl7": hl7("1", "OBX|1|CE|84114007^Heart failure^SCT||N^Absent")}, "negative"),
        (
            {
                "a.csv": OBSERVATIONS + "value_as_concept_id\n1,5,2020-01-01,,4188540\n",
                "c.csv": CONCEPTS,
            },
            "negative",
        ),
    ],
)
def test_what_is_not_true_of_the_patient_is_skipped_and_counted(records, files, reason):
    source = records(files)
    assert events(source) == []
    assert [(reason in why, count) for why, count in source.skipped.items()] == [(True, 1)]


def test_a_negative_test_and_a_code_that_means_family_history_are_kept(read):
    text = "patient,visit,code,description,status\np,1,LOINC:5196-1,,negative\n"
    text += "p,1,Z82.3,Family history of stroke,\n"
    assert [each.code for each in read({"a.csv": text})] == ["LOINC:5196-1", "ICD10:Z82.3"]


@pytest.mark.parametrize(
    "cell",
    [
        "E11.9 - Diabetes, type 2; J45 - Asthma",
        "E11.9: Diabetes|J45: Asthma",
        "E11.9 Diabetes, J45 Asthma",
        "Diabetes (E11.9), Asthma (J45)",
        "[E11.9] Diabetes; ICD10:J45 (Asthma)",
    ],
)
def test_a_code_is_read_apart_from_the_name_beside_it(read, cell):
    found = read({"a.csv": f'patient,visit,diagnosis\np,1,"{cell}"\n'})
    assert [(e.code, e.name[:6]) for e in found] == [
        ("ICD10:E11.9", "Diabet"),
        ("ICD10:J45", "Asthma"),
    ]


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({"a.csv": "patient,date,code\np,2022-03-09T07:00+11:00,I10\n"}, {}),
        ({"a.csv": "patient,date,code\np,2022-03-09 23:30,I10\n"}, {"time_zone": "America/Denver"}),
        ({"a.csv": "patient,date,code\np,2022-03-08T20:00Z,I10\n"}, {"time_zone": "Asia/Tokyo"}),
        ({"a.hl7": hl7("1", "DG1|1||I10^^I10||202203090700+1100")}, {}),
        (
            {
                "a.json": bundle(
                    fhir("Condition", code=FAILURE, recordedDate="2022-03-09T07:00+11:00")
                )
            },
            {},
        ),
    ],
)
def test_an_event_keeps_its_local_date(read, files, options):
    assert [each.time.date() for each in events(read(files, **options))] == [date(2022, 3, 9)]


@pytest.mark.parametrize(
    ("day", "born", "year", "birth"),
    [
        ("25/12/67", "17/05/41", 1967, (1941, date(1941, 5, 17))),
        ("25/12/19", "01/05/24", 2019, (1924, date(1924, 5, 1))),  # not born after the event
        ("25-Dec-19", "01/05/12", 2019, (2012, None)),  # nothing says which is the month
        ("2019-12-25", "55", 2019, (1955, None)),
    ],
)
def test_a_two_digit_year_is_not_in_the_future(read, day, born, year, birth):
    person, event = read({"a.csv": f"patient,date,code,dob\np,{day},I10,{born}\n"})
    assert (event.time.year, person) == (year, Person("p", None, *birth))


def test_a_centenarians_birth_is_read_alike_in_every_row(records):
    rows = "p,25/12/25,I10,13/05/24\np,25/12/19,I10,13/05/24\n"
    people, _ = records({"a.csv": "patient,date,code,dob\n" + rows}).collected()
    assert people == [Person("p", None, 1924, date(1924, 5, 13))]


def test_missing_pages_of_a_search_are_named_until_they_are_all_there(records):
    more = [{"relation": "next", "url": "https://example.org/?page=2"}]
    extra = {"resource": {"resourceType": "Patient", "id": "p"}, "search": {"mode": "include"}}
    first = {"1.json": bundle(allergy("a"), allergy("b"), extra, total=3, link=more)}
    for files, notes in (
        (first, ["2 of 3"]),
        (first | {"2.json": bundle(allergy("c"), total=3)}, []),
    ):
        source = records(files)
        source.collected()
        assert [part for note in source.notes for part in notes if part in note] == notes
        assert len(source.notes) == len(notes)
    untotalled = records({"3.json": bundle(allergy(), link=more)})
    untotalled.collected()
    assert "next page" in untotalled.notes[0]


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": "patient,date,weight_kg\np,2022-03-01,20\n"},
        {"a.csv": "patient,date,code,value,unit\np,2022-03-01,LOINC:29463-7,20000,g\n"},
        {"a.hl7": hl7("1", "OBX|1|NM|3141-9^Weight^LN||44.092|[lb_av]^pound")},
        {
            "a.json": bundle(
                fhir(
                    "Observation",
                    code=concept("29463-7", None, LOINC),
                    issued="2022",
                    valueQuantity={"value": 20.0, "unit": "kg"},
                )
            )
        },
        {
            "a.csv": "person_id,measurement_concept_id,measurement_date,value_as_number,"
            "unit_concept_id\n1,3025315,2022-03-01,20,9529\n"
        },
        {"a.csv": "subject_id,time,code,numeric_value,unit\n1,2022-03-01,LOINC/29463-7,20,kg\n"},
    ],
)
def test_a_body_weight_is_kept_in_kilograms(read, files):
    assert [each.weight_kg for each in events(read(files))] == [20]
