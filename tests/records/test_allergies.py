import pytest

from forecue.records.allergies import allergies_in, named_allergy, states_allergy
from forecue.records.events import HealthEvent, Retraction


@pytest.mark.parametrize(
    "name",
    [
        "Allergy to penicillin",
        "Atropine allergy (finding)",
        "Atropine adverse reaction",
        "Adverse reaction caused by atropine (disorder)",
        "Adverse drug reaction to atropine",
        "Allergic reaction to atropine",
        "Allergic to atropine",
        "Atropine hypersensitivity",
        "Intolerance to morphine",
        "Anaphylaxis due to ceftriaxone",
        "Ceftriaxone-induced anaphylaxis",
        "History of anaphylactic reaction to aspirin",
        "Penicillin allergy (not confirmed by testing)",
        "Drug allergy: aspirin",
    ],
)
def test_a_condition_may_state_an_allergy(name):
    assert states_allergy(name)


@pytest.mark.parametrize(
    "name",
    [
        "Allergic rhinitis due to pollen",
        "Anaphylaxis",
        "Acute allergic reaction",
        "Troponin I, high sensitivity",
        "Hypersensitivity pneumonitis",
        "Impaired glucose intolerance",
        "Carotid sinus hypersensitivity",
        "Family history of latex allergy",
        "No known drug allergy",
        "Not allergic to penicillin",
        "Screening for penicillin allergy",
    ],
)
def test_other_conditions_state_none(name):
    assert not states_allergy(name)


def test_an_allergy_keeps_its_codes_and_one_with_no_name_goes_by_its_code():
    named = named_allergy(HealthEvent("p", "RXNORM:1191", "allergy", None, name="Aspirin"))
    unnamed = named_allergy(HealthEvent("p", "RXNORM:1223", "allergy", None, name="unknown"))
    billed = HealthEvent("p", "ICD10:T36.0X5A", "diagnosis", None)
    poisoned = HealthEvent("p", "ICD10:T40.2X1A", "diagnosis", None)
    assert allergies_in([named, unnamed, billed, poisoned]) == {
        "Adverse effect of penicillins": ("ICD10:T36.0X5A",),
        "Aspirin": ("RXNORM:1191",),
        "RXNORM:1223": ("RXNORM:1223",),
    }


def test_of_two_entries_that_merged_records_numbered_alike_only_the_named_one_is_taken_back():
    latex, nuts = (HealthEvent("p", f"ALLERGY:{n}", "allergy", None, entry_id="1") for n in "ln")
    assert Retraction(*latex[:4], entry_id="1").takes_back([latex, nuts]) == [latex]
