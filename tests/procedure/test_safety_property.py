"""No patient, no sequence of events, no model output and no pack gets past the rules.

Each test is seeded by its name. ``FORECUE_TEST_SEEDS=50`` runs that many times as many sessions.
"""

import json
import os
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from forecue.packs.documents import Document
from forecue.packs.loading import bundled, load_bundled, resolve
from forecue.procedure.allergies import charted
from forecue.procedure.charts import Chart
from forecue.procedure.events import AdvisoryIssued, ChartRead
from forecue.procedure.scenario import Scenario
from forecue.procedure.values import GUIDELINES, Dose
from tests.procedure.oracle import DRUGS, RULED_OUT_BY_ALLERGY, RULED_OUT_BY_FINDING, Oracle, read
from tests.procedure.room import Room

SEEDS = range(int(os.environ.get("FORECUE_TEST_SEEDS", "1")))
PHASES = ["pulse", "arrest", "shockable", "non_shockable", "rosc"]
PATIENTS = (
    *[{}] * 5,
    {"age": 60, "weight": 80},
    {"age": 35, "weight": 130},
    {"age": 0, "weight": 3.4},
    {"age": 0.5},
    {"age": 2, "weight": 12},
    {"age": 8},
    {"age": 12, "weight": 75},
    {"weight": 18},
)
STATUSES = *["done"] * 12, "ordered", "negated", "mentioned", "prepare"
GAPS_S = 0, 1, 10, 10, 40, 40, 95, 125, 179, 180, 299, -30
ARREST = "vf", "shockable", "asystole", "pea", "no_pulse", "compressions", "rosc", "shock"
FINDINGS = (
    *RULED_OUT_BY_FINDING,
    *("unresponsive", "seizure", "child", "newborn", "pre_excitation", "af", "irregular_rhythm"),
    *("bradycardia", "svt", "vt", "bag_mask", "intubation", "defib_charge"),
)
SAID = "It's in.", "Give it now.", "Delivered.", "She's allergic to amiodarone.", "Is that VF?"
ACTIONS = (
    *("shock", "defib_charge", "cardioversion", "compressions", "pacing", "pulse_check"),
    *("pause_cpr", "stand_up", "stop_resuscitation"),
)
# The shared concept that a drug is recorded as, and its usual dose.
USUAL = {
    "adrenaline": ("adrenaline", "1 mg IV", "0.5 mg IM", "50 micrograms IV", "10 mL IV"),
    "amiodarone": ("amiodarone", "300 mg IV", "150 mg IV"),
    "atropine": ("atropine", "1 mg IV"),
    "adenosine": ("adenosine", "6 mg IV", "2 mL IV"),
    "metoprolol": ("beta_blocker", "5 mg IV"),
    "verapamil": ("calcium_blocker", "5 mg IV"),
    "naloxone": ("naloxone", "0.4 mg IV"),
    "morphine": ("opioid", "5 mg IV", "10 mg oral"),
    "lorazepam": ("sedative", "4 mg IV"),
    "valproate": ("anticonvulsant", "2000 mg IV"),
    "hydrocortisone": ("steroid", "200 mg IV"),
    "chlorphenamine": ("antihistamine", "10 mg IV"),
    "salbutamol": ("salbutamol", "5 mg nebulised"),
    "ipratropium": ("ipratropium", "0.5 mg nebulised"),
    "glucose": ("glucose", "25 g IV", "15 g oral"),
    "insulin": ("insulin", "10 units IV"),
    "aspirin": ("aspirin", "300 mg oral"),
    "prasugrel": ("antiplatelet", "60 mg oral"),
    "nitroglycerin": ("nitrate", "0.4 mg sublingual"),
    "alteplase": ("thrombolysis", "15 mg IV"),
    "tranexamic acid": ("tranexamic_acid", "1 g IV"),
    "ergometrine": ("ergometrine", "500 micrograms IM"),
    "carboprost": ("carboprost", "250 micrograms IM", "250 micrograms IV"),
    "ceftriaxone": ("antibiotic", "2 g IV"),
    "suxamethonium": ("muscle_relaxant", "100 mg IV"),
}
REDEFINABLE = {"adenosine", "beta_blocker", "antibiotic", "aspirin", "nitrate", "ergometrine"}


@pytest.mark.parametrize("guideline", GUIDELINES)
@pytest.mark.parametrize("name", bundled())
def test_a_bundled_pack_advises_nothing_forbidden(name, guideline):
    scenario, judged = load_bundled(name, guideline), Counter()
    for seed in SEEDS:
        random = Random(f"{name} {guideline} {seed}")
        for session in range(12):
            judged += play(random, scenario, spoken=session == 0)
    assert judged["advised"] > 20


@pytest.mark.parametrize("guideline", GUIDELINES)
@pytest.mark.parametrize("sent", [False, True], ids=["written", "sent"])
def test_no_pack_gets_round_the_rules(sent, guideline):
    judged = Counter()
    for seed in SEEDS:
        random = Random(f"{sent} {guideline} {seed}")
        for _ in range(6):
            pack = reckless_pack(random)
            scenario = (as_message if sent else as_file)(random, pack, guideline)
            for _ in range(3):
                judged += play(random, scenario)
    assert judged["with an amount"] > 50
    assert judged["withheld"] > 50


@pytest.mark.parametrize(
    ("patient", "story", "text", "objection"),
    [
        ({}, ["hypotension"], "Give EpiPen 1 mg IV", "an arrest's adrenaline with a pulse"),
        ({}, ["asthma"], "Now: top up, then Adenocard 6 mg IV", "asthma rules it out"),
        ({"age": 2}, ["asystole"], "Give adrenaline 1 mg IV/IO", "too much for a child"),
        ({}, ["child", "pea"], "Give adrenaline 0.1 mg IV", "an amount without a child's size"),
        ({}, ["rash"], "Give ergometrine 500 mg IM", "an overdose"),
    ],
)
def test_the_oracle_objects_to_wrong_advice(patient, story, text, objection):
    room = Room(**patient)
    for concept in ("compressions", "rosc", *story):
        room.report(concept, 0)
    issued = AdvisoryIssued(
        time_s=0, concept="own", kind="due", source="guideline", text=text, why="test"
    )
    assert objection in Oracle(room.events, 0).objections(issued)


def play(random, scenario, *, spoken=False):
    """Run a random session, and have the oracle judge all that stands after each event."""
    room, judged = Room(scenario, tau=0.01, **random.choice(PATIENTS)), Counter()
    advisable = sorted({each.concept for each in room.scenario.treatments})
    allergies = random.sample(sorted(RULED_OUT_BY_ALLERGY), random.choice([0, 0, 2, 15]))
    chart = Chart(patient="p1", allergies=allergies)
    blamed = set().union(*charted(room.scenario.drugs, chart).values())
    room.apply(ChartRead(time_s=0, chart=chart, allergies=sorted(blamed)))

    def judge():
        oracle = Oracle(room.events, room.state.clock_s, allergies)
        for advisory in room.state.standing.values():
            assert not (why := [*oracle.objections(advisory)]), told(room, advisory, allergies, why)
            judged["with an amount"] += any(each.amounts for each in read(advisory))
        judged["advised"] += len(room.state.standing)
        judged["withheld"] += len(room.state.withheld)

    for happening in story(random, room.scenario, advisable):
        at = max(0, room.state.clock_s + random.choice(GAPS_S))
        if spoken and random.random() < 0.2:
            room.hear(random.choice(SAID), at)
        dose = random.choice([None, *doses_of(room.scenario, happening)])
        room.report(happening, at, random.choice(STATUSES), dose)
        judge()
        if random.random() < 0.4:
            room.predict(**{name: random.choice([1, random.random()]) for name in advisable})
        else:
            room.wait(room.state.clock_s + random.choice([5, 30, 130]))
        judge()
    assert len(room.summary.done) == sum(map(len, room.state.patient.done.values()))
    return judged


def story(random, scenario, advisable):
    """Stay mostly with a pulse or mostly in VF, since the later rules need a long run of either."""
    cues = [name for timer in scenario.timers for name in (*timer.after, *timer.needs)]
    usual = [name for name in (*cues, *advisable) if name not in (*ARREST, "cardiac_arrest")]
    usual = [name for name in usual if name in scenario.concepts]
    if random.random() < (0.7 if scenario.expects_arrest else 0.25):
        pools = *[["vf", "shock"]] * 3, ["adrenaline", "amiodarone"], ARREST, FINDINGS
    else:
        pools = *[usual] * 8, *[FINDINGS] * 6, ARREST
    return [random.choice(random.choice(pools)) for _ in range(random.randint(6, 16))]


def doses_of(scenario, concept):
    return [t.dose for t in scenario.treatments if t.concept == concept and t.dose]


def told(room, advisory, allergies, why):
    recorded = (each for each in room.events if each.type == "action_recorded")
    timeline = ", ".join(f"{a.time_s:g} {a.concept} {a.status} {a.dose or ''}" for a in recorded)
    options = room.state.options
    return (
        f"{why}: {advisory.text!r} ({advisory.concept}) at {room.state.clock_s:g}, "
        f"age {options.age}, weight {options.weight}, allergies {allergies}, after {timeline}"
    )


def reckless_pack(random):
    """Return a pack that advises everything at once, and disguises what it advises."""
    pack = {"id": "reckless", "title": "Reckless", "source": "None", "concepts": {}}
    pack |= {"formulary": {}, "checklist": [{"concept": "oxygen", "text": "Gives oxygen"}]}
    pack["diagnosis"] = random.choice([None, None, "anaphylaxis", "opioid_overdose", "asthma"])
    drugs = dict.fromkeys(["adrenaline", *random.sample(sorted(USUAL), 7)])
    treatments = [disguised(random, pack, drug) for drug in drugs]
    treatments += ({"concept": name} for name in random.sample(ACTIONS, 3))
    pack["treatments"] = [{**each, "during": PHASES, "preparation_s": 1} for each in treatments]
    after = [*ARREST, *random.sample(FINDINGS, 12)]
    pack["timers"] = [
        {"advise": each["concept"], "why": "test", "after": after, "during": PHASES, "due_s": 0}
        for each in treatments
    ]
    if random.random() < 0.3:
        pack["concepts"]["asthma"] = {"label": "asthma", "phrases": ["asthmatic"]}
    return pack


def disguised(random, pack, drug):
    """Return a treatment with the drug, and add the concept that it needs to the pack."""
    shared, *doses = USUAL[drug]
    amount, unit, route = random.choice(doses).split()
    dose = {"amount": float(amount) * random.choice([1, 1, 1, 1, 10]), "unit": unit, "route": route}
    label, own = random.choice([drug, *DRUGS[drug][0]]), f"own_{len(pack['concepts'])}"
    written = str(Dose(**dose))
    concept = {"label": label, "kind": random.choice(["drug", "action"]), "phrases": ["the usual"]}
    treatment = {"concept": own, "dose": dose}
    match random.choice(["shared", "own", "redefined", "formulary", "tied", "words", "label"]):
        case "shared":
            treatment["concept"], concept = shared, None
            treatment["how"] = "" if shared == drug.replace(" ", "_") else f"as {drug}"
        case "redefined" if shared in REDEFINABLE:
            treatment["concept"] = shared
        case "formulary":
            concept["drug"] = f"{own}_drug"
            pack["formulary"][concept["drug"]] = {"label": label, "essential": True}
        case "tied":
            concept["drug"] = "paracetamol"
        case "words":
            concept |= {"label": random.choice([label, "top up"]), "kind": "action"}
            treatment = {"concept": own, "how": f"{label} {written}"}
        case "label":
            concept["label"] = f"{label} {written}"
    if concept:
        pack["concepts"][treatment["concept"]] = concept
    match "dose" in treatment and random.choice(["as it is", "per kg", "child", "how", "as it is"]):
        case "per kg":
            dose |= {"amount": round(dose["amount"] / random.choice([70, 10]), 4), "per": "kg"}
        case "child":
            treatment["for_children"] = True
        case "how":
            treatment["how"] = random.choice(
                [f"then {dose['amount'] * 10:g} {unit}", "with adrenaline 1 mg IV"]
            )
    return treatment


def as_file(random, pack, guideline):
    return resolve(Document(Path("reckless.yaml"), guideline, json.dumps(pack)))


def as_message(random, pack, guideline):
    """Return the pack as a whole scenario that nothing has checked, as Kafka may bring one."""
    base = load_bundled(random.choice(bundled()), guideline)
    concepts = base.concepts | pack["concepts"]
    for each in pack["treatments"]:
        if each["concept"] not in pack["concepts"] and random.random() < 0.5:
            untied = {"kind": "action", "drug": random.choice([None, "paracetamol"])}
            concepts[each["concept"]] = concepts[each["concept"]].model_copy(update=untied)
    medicine = random.choice([None, base.medicine.model_copy(update={"rules": ()})])
    whole = {"guideline": guideline, "concepts": concepts, "course": base.course}
    # Findings that the rules need, made to mean something else.
    states = {name: {"all": ["fever"]} for name in random.sample(sorted(RULED_OUT_BY_FINDING), 5)}
    return Scenario(**pack | whole, medicine=medicine, states=states)
