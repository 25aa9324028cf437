import pytest

from forecue.packs.loading import load_bundled
from forecue.procedure.allergies import allergens, ruled_out
from forecue.procedure.charts import Chart
from forecue.procedure.events import ChartRead
from tests.procedure.room import Room

WATCHED = set(
    "adrenaline amiodarone aspirin atropine ceftriaxone codeine crystalloid dexamethasone gelatin "
    "glucose hydrocortisone ipratropium lidocaine morphine naloxone noradrenaline "
    "piperacillin_tazobactam salbutamol suxamethonium".split()
)
PENICILLINS = "ceftriaxone", "piperacillin_tazobactam"  # a cephalosporin may cross-react
AMIODARONE = [
    "Patient has an allergy to amiodarone",
    "has a rash with amiodarone",
    "Rash in 2019 after amiodarone",
    "Anaphylaxis during treatment with amiodarone",
    "Anaphylaxis in response to amiodarone",
    "Adverse reaction caused by amiodarone (disorder)",
    "Allergy to drug: Amiodarone",
    "Amiodarone hypersensitivity",
    "Treated with amiodarone: anaphylaxis",
    "Cannot tolerate amiodarone",
    "Rash when given amiodarone",
    "Hives after he was given amiodarone",
    "Was prescribed amiodarone and got a rash",
    "Latex; has an amiodarone allergy",
    "Amiodarone (lidocaine tolerated)",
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
        ("Epinephrine", ("adrenaline",)),
        ("buprenorphine / naloxone", ("naloxone",)),
        ("Suboxone", ("naloxone",)),
        ("Lidocaine-Epinephrine", ("adrenaline", "lidocaine")),
        ("Morphine (respiratory depression, required Narcan)", ("codeine", "morphine")),
        ("Gelofusine", ("gelatin",)),
        ("RXNORM:703", ("amiodarone",)),
        ("Solu-Cortef", ("hydrocortisone",)),
        ("Corticosteroids", ("dexamethasone", "hydrocortisone")),
        ("DuoNeb", ("ipratropium", "salbutamol")),
        ("Cephalosporins", ("ceftriaxone",)),
        ("Ibuprofen", ("aspirin",)),
        ("Rocuronium", ("suxamethonium",)),
        ("Shellfish, iodinated contrast", ()),
        ("Wasp sting needing steroids", ()),
        ("Amide local anaesthetics", ("lidocaine",)),
        ("Lidocaine 4 MG/ML in dextrose 5%", ("lidocaine",)),
        ("Atropine (treated with adrenaline)", ("atropine",)),
        ("Peanuts, carries an EpiPen", ()),
        ("Bee venom: anaphylaxis requiring epinephrine", ()),
        ("Bee sting anaphylaxis, given adrenaline", ()),
        ("Penicillin: anaphylaxis, adrenaline given", PENICILLINS),
        ("Anaphylaxis to nuts needing adrenaline", ()),
        ("Peanuts - EpiPen", ()),
        ("Cefazolin 1 g in dextrose", ("ceftriaxone",)),
        ("Penicillin; tolerates lidocaine", PENICILLINS),
        ("Has an allergy to adrenaline", ("adrenaline",)),
        ("Latex, epinephrine", ("adrenaline",)),
        ("Penicillin needing admission, amiodarone", ("amiodarone", *PENICILLINS)),
        *((text, ("amiodarone",)) for text in AMIODARONE),
        ("Denies allergy to morphine", ()),
        ("Peanut: settled after adrenaline was given", ()),
        ("Bee sting, given steroids and then admitted", ()),
        ("Asprin", ("aspirin",)),
        ("Meloxicam", ("aspirin",)),
        ("Cefaclor", ("ceftriaxone",)),
        ("Cephalgia with red wine", ()),
        ("Phenoxymethylpenicillin", PENICILLINS),
        ("\N{GREEK SMALL LETTER BETA}-lactams", PENICILLINS),
        ("Hydrocodone", ("codeine", "morphine")),
        ("Pancuronium", ("suxamethonium",)),
        ("Norepinephrine", ("noradrenaline",)),
        ("Ephedrine", ()),
        ("Penicillin V", PENICILLINS),
        ("Amlodipine", ()),
        ("Atorvastatin", ()),
        ("Sulfonamide", ()),
        ("", ()),
    ],
)
def test_a_recorded_allergy_names_its_drugs_and_no_others(recorded, withheld):
    formulary = load_bundled("anaphylaxis", "erc").drugs
    assert ruled_out(formulary, allergens(formulary, recorded)) & WATCHED == set(withheld)


@pytest.mark.parametrize("recorded", ["Prednisone", "Prednisolone"])
def test_a_drug_that_the_body_turns_into_another_shares_its_allergy(recorded):
    formulary = load_bundled("asthma").drugs
    assert ruled_out(formulary, allergens(formulary, recorded)) == {"prednisone", "prednisolone"}


def test_a_code_names_the_drug_whatever_its_text():
    assert allergens(load_bundled("anaphylaxis").drugs, "Herzmittel", ["RXNORM:703"]) == {
        "amiodarone"
    }


def test_a_recorded_allergy_withdraws_standing_advice_and_its_removal_restores_it():
    room = Room().report("vf", 0).report("shock", 5).report("shock", 130).report("shock", 260)
    assert room.standing("amiodarone") == {"prepare"}
    room.apply(ChartRead(time_s=261, chart=Chart(patient="1"), allergies=("amiodarone",)))
    assert room.standing("amiodarone") == set()
    assert room.summary.withheld[-1].rule == "nothing_the_patient_reacts_to"
    room.apply(ChartRead(time_s=262, chart=Chart(patient="1")))
    assert room.standing("amiodarone") == {"prepare"}


def test_a_drug_with_no_substitute_is_advised_with_the_allergy_beside_it():
    chart = Chart(patient="1", allergies=("Lidocaine-Epinephrine", "Latex"))
    room = Room().apply(ChartRead(time_s=0, chart=chart, allergies=("adrenaline", "lidocaine")))
    room.report("asystole", 5).wait(60)
    [*_, due] = (each for each in room.summary.advisories if each.concept == "adrenaline")
    assert due.text.startswith("Give adrenaline 1 mg IV/IO")
    assert due.text.endswith("despite the allergy: Lidocaine-Epinephrine")
    assert "Lidocaine" not in "".join(getattr(event, "text", "") for event in room.events)
    assert [str(each) for each in room.summary.allergies] == [
        "Lidocaine-Epinephrine (rules out adrenaline, lidocaine)",
        "Latex (matches no drug)",
    ]


@pytest.mark.parametrize(
    "story", [["He's allergic to amiodarone."], ["Any allergies?", "Amiodarone."]]
)
def test_an_allergy_that_is_heard_rules_the_drug_out(story):
    room = Room()
    for at, line in enumerate(story):
        room.hear(line, 3 * at)
    assert room.state.allergens == {"amiodarone"}
