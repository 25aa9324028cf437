import pytest

from forecue.errors import ForecueError
from forecue.records.allergies import allergies_in
from forecue.records.codes import (
    HEART_FAILURE,
    CodeError,
    canonical,
    counterparts,
    describe,
    hierarchy,
    matches,
    outcome_codes,
)
from forecue.records.events import HealthEvent


@pytest.mark.parametrize(
    ("code", "system", "spelled"),
    [
        ("4280", "ICD9CM", "ICD9:428.0"),
        ("icd-10-cm:i509", None, "ICD10:I50.9"),
        ("I50.9", "http://hl7.org/fhir/sid/icd-10-cm", "ICD10:I50.9"),
        ("38.9", "I9", "ICD9:038.9"),
        ("V45.81", None, "ICD9:V45.81"),
        ("E11.9", None, "ICD10:E11.9"),
        ("E850.0", None, "ICD9:E850.0"),
        ("84114007", "urn:oid:2.16.840.1.113883.6.96", "SNOMED:84114007"),
        ("drug:Insulin", None, "DRUG:insulin"),
        ("local_17", None, "local_17"),
    ],
)
def test_a_code_has_one_spelling(code, system, spelled):
    assert canonical(code, system) == spelled == canonical(spelled)


@pytest.mark.parametrize(("code", "system"), [("V45.1", None), ("422504002", "I9"), ("I50", "9")])
def test_a_doubtful_system_is_refused(code, system):
    with pytest.raises(CodeError):
        canonical(code, system)


def test_the_hierarchy_climbs_to_the_chapter():
    parents = {head: tail for head, _, tail in hierarchy(["ICD9:428.0", "DRUG:insulin"])}
    assert parents == {
        "ICD9:428.0": "ICD9:428",
        "ICD9:428": "ICD9:420-429",
        "ICD9:420-429": "ICD9:390-459",
    }


def test_the_revisions_meet():
    assert counterparts("ICD9:428.0") == ("ICD10:I50.9",)
    assert counterparts("ICD10:I50") == ("ICD9:428",)
    assert describe("ICD9:428") == "Heart failure"


def test_only_icd_codes_match_by_prefix():
    assert matches("ICD10:I50.22", HEART_FAILURE)
    assert not matches("SNOMED:841140071", HEART_FAILURE)
    assert matches("ICD10:E11.9", outcome_codes(["Diabetes"]))
    with pytest.raises(ForecueError, match="not an outcome"):
        outcome_codes(["gout"])


def test_allergies_are_found_among_diagnoses_and_denials_are_none():
    events = [
        HealthEvent("p", "ICD10:Z88.0", "diagnosis", None),
        HealthEvent("p", "SNOMED:1", "diagnosis", None, name="Family history of latex allergy"),
        HealthEvent("p", "ALLERGY:nkda", "allergy", None),
        HealthEvent("p", "x", "allergy", None, name="No known allergies except aspirin"),
    ]
    assert tuple(allergies_in(events)) == (
        "Allergy status to penicillin",
        "No known allergies except aspirin",
    )
