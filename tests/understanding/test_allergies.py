import pytest

from forecue.packs.loading import load_bundled
from forecue.procedure.charts import Chart
from forecue.procedure.events import ChartRead
from forecue.understanding.allergies import concepts_for
from tests.procedure.room import Room

AMIODARONE = [
    "Patient has an allergy to amiodarone",
    "has a rash with amiodarone",
    "Rash in 2019 after amiodarone",
    "Anaphylaxis during treatment with amiodarone",
    "Anaphylaxis in response to amiodarone",
    "Treated with amiodarone: anaphylaxis",
    "Cannot tolerate amiodarone",
    "Tolerates lidocaine, allergic to amiodarone",
    "Not allergic to penicillin but allergic to amiodarone",
    "Not allergic to penicillin and allergic to amiodarone",
]


@pytest.mark.parametrize(
    ("recorded", "withheld"),
    [
        ("Amiodarone", ("amiodarone",)),
        ("AMIODARONE HYDROCHLORIDE 200 MG Oral Tablet", ("amiodarone",)),
        ("Allergy to amiodarone (finding)", ("amiodarone",)),
        ("Drug allergy - Cordarone", ("amiodarone",)),
        ("amiodarone-induced rash", ("amiodarone",)),
        ("Amiodorone", ("amiodarone",)),
        ("Epinephrine", ("adrenaline", "adrenaline_infusion")),
        ("buprenorphine / naloxone", ("naloxone",)),
        ("Amide local anaesthetics", ("lidocaine",)),
        ("Lidocaine 4 MG/ML in dextrose 5%", ("lidocaine",)),
        ("Atropine (treated with adrenaline)", ("atropine",)),
        ("Peanuts, carries an EpiPen", ()),
        ("Bee venom: anaphylaxis requiring epinephrine", ()),
        ("Bee sting anaphylaxis, given adrenaline", ()),
        ("Penicillin: anaphylaxis, adrenaline given", ()),
        ("Anaphylaxis to nuts needing adrenaline", ()),
        ("Peanuts - EpiPen", ()),
        ("Cefazolin 1 g in dextrose", ()),
        ("Penicillin; tolerates lidocaine", ()),
        ("Has an allergy to adrenaline", ("adrenaline", "adrenaline_infusion")),
        ("Latex, epinephrine", ("adrenaline", "adrenaline_infusion")),
        ("Penicillin needing admission, amiodarone", ("amiodarone",)),
        *((text, ("amiodarone",)) for text in AMIODARONE),
        ("Norepinephrine", ()),
        ("Ephedrine", ()),
        ("Penicillin V", ()),
        ("Amlodipine", ()),
        ("Atorvastatin", ()),
        ("Sulfonamide", ()),
        ("", ()),
    ],
)
def test_a_recorded_allergy_names_its_drugs_and_no_others(recorded, withheld):
    chart = Chart(patient="1", allergies=(recorded,))
    assert concepts_for(load_bundled("anaphylaxis", "erc"), chart) == withheld


def test_a_recorded_allergy_withdraws_standing_advice_and_its_removal_restores_it():
    room = Room().hear("asystole, start compressions", at=5)
    assert room.standing("adrenaline") == {"prepare"}
    room.apply(ChartRead(time_s=6, chart=None, allergies=("adrenaline",)))
    assert room.standing("adrenaline") == set()
    assert room.summary.withheld[-1].rule == "nothing_the_patient_reacts_to"
    room.apply(ChartRead(time_s=7, chart=None))
    assert room.standing("adrenaline") == {"prepare"}
