import pytest

from forecue.debrief.analysis import analyse
from tests.debrief.cases import ended
from tests.procedure.room import Room
from tests.procedure.test_safety import dose

NEWBORN = {"age": 0, "weight": 3}


@pytest.mark.parametrize(
    ("finding", "patient", "drug", "given", "critical_and_certain"),
    [
        ("anaphylaxis", {}, "adrenaline", "50 micrograms IM", [(False, True)]),
        ("anaphylaxis", {}, "adrenaline", "50 micrograms IV", []),
        ("asystole", NEWBORN, "adrenaline", "1 mg IV", [(True, True)]),
        ("asystole", NEWBORN, "adrenaline", "60 micrograms IV", []),
        ("svt", {"weight": 8}, "adenosine", "12 mg IV", [(True, False)]),
        ("svt", {"weight": 8}, "adenosine", "0.8 mg IV", []),
        ("wheeze", {"weight": 10}, "salbutamol", "2.5 mg nebulised", []),
    ],
)
def test_a_dose_is_judged_for_its_route_and_its_patient(
    finding, patient, drug, given, critical_and_certain
):
    room = Room(**patient).report(finding, 0).report(drug, 20, dose=dose(given))
    found = analyse("test", ended(room).events).findings
    assert [(f.critical, f.certain) for f in found if f.kind == "dose"] == critical_and_certain
