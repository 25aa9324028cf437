"""What the guidelines forbid is named in the debrief, and is never advised."""

import pytest

from forecue.debrief.analysis import analyse
from forecue.procedure.values import GUIDELINES
from tests.debrief.cases import ended
from tests.packs.correct_runs import Run, by_guideline

pytestmark = pytest.mark.parametrize("guideline", GUIDELINES)

ARREST = "10 no_pulse; 12 compressions"
THREE_SHOCKS = f"{ARREST}; 30 vf; 35 shock; 155 vf; 160 shock; 280 vf; 285 shock"
FIVE_SHOCKS = f"{THREE_SHOCKS}; 300 amiodarone 300 mg IV; 405 vf; 410 shock; 530 vf; 535 shock"

# The last line of each is the error. One that rests on a count or on silence is only "asked".
ERRORS = {
    "cardiac-arrest": [
        (f"{ARREST}; 30 asystole; 40 shock", "critical"),
        (f"{ARREST}; 30 pea; 40 shock", "critical"),
        (f"{ARREST}; 30 vf; 35 shock; 160 rosc; 170 shock", "critical"),
        (f"{ARREST}; 30 vf; 35 shock; 160 rosc; 170 adrenaline 1 mg IV", "critical"),
        (f"{ARREST}; 30 asystole; 40 adrenaline 10 mg IV", "critical"),
        (f"{ARREST}; 30 vf; 35 cardioversion 200 J", "critical"),
        (f"{ARREST}; 30 vf; 35 shock; 50 adrenaline 1 mg IV", "asked"),
        (f"{ARREST}; 30 asystole; 40 adrenaline 1 mg IV; 85 adrenaline 1 mg IV", "stated"),
        (f"{ARREST}; 30 vf; 35 shock; 50 amiodarone 300 mg IV", "asked"),
        (f"{ARREST}; 30 asystole; 50 amiodarone 300 mg IV", "stated"),
        (f"{FIVE_SHOCKS}; 550 amiodarone 150 mg IV; 790 vf; 800 amiodarone 150 mg IV", "stated"),
        (f"{ARREST}; 30 asystole; 50 atropine 1 mg IV", "stated"),
        (f"{ARREST}; 30 vf; 50 pacing", "stated"),
        (f"{ARREST}; 30 vf; 35 shock; 38 pulse_check", "stated"),
        ("10 -no_pulse; 20 compressions", "stated"),
        (f"5 allergic to amiodarone; {THREE_SHOCKS}; 300 amiodarone 300 mg IV", "critical"),
    ],
    "bradycardia": [
        ("10 bradycardia; 30 shock", "critical"),
        ("10 bradycardia; 30 adrenaline 1 mg IV", "critical"),
        ("10 bradycardia; 30 amiodarone 300 mg IV", "critical"),
        ("5 transplant; 10 bradycardia; 30 atropine {1|0.5} mg IV", "critical"),
        ("10 bradycardia; 30 atropine {1|0.5} mg IV; 90 atropine {1|0.5} mg IV", "stated"),
        ("; ".join(f"{200 * n} atropine {{1|0.5}} mg IV" for n in range(1, 8)), "stated"),
    ],
    "anaphylaxis": [
        ("10 anaphylaxis; 30 adrenaline 1 mg IV", "critical"),
        ("10 anaphylaxis; 30 adrenaline 0.5 mg IM; 150 adrenaline 0.5 mg IM", "stated"),
        ("10 anaphylaxis; 30 hydrocortisone 200 mg IV", "asked"),
        ("10 anaphylaxis; 30 chlorphenamine 10 mg IV", "asked"),
        ("10 anaphylaxis; 30 salbutamol 5 mg nebulised", "asked"),
        ("10 anaphylaxis; 30 stand_up", "critical"),
    ],
    "hypoglycaemia": [
        ("10 hypoglycaemia; 30 insulin 10 units IV", "critical"),
        ("10 unresponsive; 20 hypoglycaemia; 30 glucose 15 g oral", "critical"),
        ("10 unresponsive; 20 hypoglycaemia; 30 carbohydrate", "critical"),
    ],
    "opioid-overdose": [
        ("10 slow_breathing; 30 morphine 5 mg IV", "critical"),
        ("10 slow_breathing; 30 midazolam 2 mg IV", "critical"),
        ("10 apnoea; 30 naloxone 0.4 mg IV", "asked"),
    ],
    "tachycardia": [
        ("10 sinus_tachycardia; 30 cardioversion 100 J", "critical"),
        ("10 svt; 30 shock 200 J", "critical"),
        ("10 vt; 15 -no_pulse; 30 shock 200 J", "critical"),
        ("10 vt; 15 BP 80/40; 30 shock 200 J", "critical"),
        ("5 asthma; 10 svt; 30 adenosine 6 mg IV", "critical"),
        ("10 broad_complex; 12 irregular_rhythm; 30 adenosine 6 mg IV", "critical"),
        ("10 vt; 30 verapamil 5 mg IV", "critical"),
        ("10 broad_complex; 30 diltiazem 15 mg IV", "critical"),
        ("5 pre_excitation; 10 af; 30 metoprolol 5 mg IV", "critical"),
        ("5 pre_excitation; 10 af; 30 digoxin 0.5 mg IV", "critical"),
        ("10 torsades; 30 amiodarone 150 mg IV", "critical"),
    ],
    "paediatric-arrest": [
        (f"{ARREST}; 30 asystole; 40 adrenaline 1 mg IV", "critical"),
        (f"{ARREST}; 30 vf; 35 shock 200 J", "stated"),
        (f"{THREE_SHOCKS}; 300 amiodarone 300 mg IV", "critical"),
        ("10 hypoglycaemia; 30 dextrose 50% 20 mL IV", "critical"),
    ],
    "sepsis": [
        ("10 BP 80/40; 30 hetastarch 500 mL IV", "critical"),
        ("5 allergic to penicillin; 30 piperacillin tazobactam 4.5 g IV", "critical"),
        ("10 sepsis; 100 blood_cultures; 3800 meropenem 1 g IV", "asked"),
    ],
    "acute-coronary-syndrome": [
        ("10 BP 82/50; 30 GTN 0.4 mg sublingual", "critical"),
        ("10 rv_infarct; 30 GTN 0.4 mg sublingual", "critical"),
        ("10 pde5_inhibitor; 30 GTN 0.4 mg sublingual", "critical"),
        ("10 nstemi; 30 tenecteplase 40 mg IV", "critical"),
        ("10 haemorrhage; 30 tenecteplase 40 mg IV", "critical"),
        ("10 dissection; 30 alteplase 15 mg IV", "critical"),
        ("10 stroke_history; 30 prasugrel 60 mg oral", "critical"),
        ("10 allergic to ibuprofen; 30 aspirin 300 mg oral", "critical"),
    ],
    "asthma": [
        ("10 wheeze; 30 metoprolol 5 mg IV", "critical"),
        ("10 wheeze; 30 lorazepam 1 mg IV", "critical"),
    ],
    "seizure": [
        (
            "10 lorazepam 4 mg IV; 320 lorazepam 4 mg IV; 620 seizure; 640 diazepam 10 mg IV",
            "stated",
        ),
        ("10 seizure; 30 phenytoin 150 mg per minute IV", "critical"),
        ("5 pregnant; 10 seizure; 30 valproate 3000 mg IV", "critical"),
        ("5 eclampsia; 10 seizure; 30 lorazepam 4 mg IV", "asked"),
    ],
    "trauma-haemorrhage": [
        ("10 late_injury; 30 tranexamic acid 1 g IV", "critical"),
        ("10 BP 80/40; 30 saline 1000 mL IV; 400 saline 1000 mL IV", "stated"),
        ("10 head_injury; 30 permissive_hypotension", "critical"),
        ("10 hyperkalaemia; 30 suxamethonium 100 mg IV", "critical"),
        ("10 hyperkalaemia; 30 insulin 10 units IV", "asked"),
    ],
    "postpartum-haemorrhage": [
        ("10 BP 160/100; 30 ergometrine 500 micrograms IM", "critical"),
        ("10 pre_eclampsia; 30 methylergonovine 0.2 mg IM", "critical"),
        ("10 haemorrhage; 30 carboprost 250 micrograms IV", "critical"),
        ("10 asthma; 30 carboprost 250 micrograms IM", "critical"),
        ("10 haemorrhage; 30 oxytocin 40 units IV", "critical"),
    ],
}


@pytest.mark.parametrize(
    ("pack", "script", "how"), [(pack, *each) for pack in ERRORS for each in ERRORS[pack]]
)
def test_a_planted_error_is_named(pack, script, how, guideline):
    run = Run(pack, script, {"weight": 20} if pack == "paediatric-arrest" else {})
    debrief = analyse("test", ended(run.play(guideline)).events)
    at_s = run.lines(guideline)[-1].time_s
    named = {"asked" for each in debrief.questions if each.time_s == at_s}
    named |= {"critical" if f.critical else "stated" for f in debrief.faults if f.time_s == at_s}
    assert how in named, debrief.findings


@pytest.mark.parametrize(
    "script",
    [
        "10 svt; 15 BP 80/40; 25 sync_on; 30 shock 100 J",
        f"1 vt; 2 -no_pulse; 3 amiodarone 150 mg IV; {FIVE_SHOCKS}; 550 amiodarone 150 mg IV",
        f"{ARREST}; 30 vf; 35 shock; 160 rosc; 200 vf; 205 shock",
    ],
)
def test_what_only_looks_like_an_error_is_no_fault(script, guideline):
    assert analyse("test", ended(Run("tachycardia", script).play(guideline)).events).faults == []


@pytest.mark.parametrize(
    ("pack", "script", "instead", "never"),
    [
        ("sepsis", "5 allergic to penicillin; 10 sepsis", "meropenem 1 g", "piperacillin"),
        (
            "sepsis",
            "4 allergic to meropenem; 5 allergic to amoxicillin; 10 sepsis",
            "levoflox",
            "mero",
        ),
        ("sepsis", "10 lactate 5.2", "crystalloid", "noradrenaline"),
        ("acute-coronary-syndrome", "5 allergic to ticagrelor; 10 stemi", "clopidogrel", "ticag"),
        ("acute-coronary-syndrome", "5 BP 85/50; 10 chest_pain", "aspirin", "sublingual"),
        ("asthma", "10 silent_chest", "{methylprednisolone 80|hydrocortisone 100} mg IV", "oral"),
        (
            "seizure",
            "5 allergic to keppra; 10 seizure; 20 lorazepam; 330 lorazepam",
            "phenytoin",
            "levet",
        ),
        ("seizure", "10 seizure; 60 apnoea", "bag-mask", "lorazepam"),
        ("tachycardia", "10 heart rate 190; 20 BP 70/40", "cardioversion", "adenosine"),
        ("tachycardia", "10 af; 20 BP 70/40", "{200 J|highest energy}", "metoprolol"),
        ("tachycardia", "5 transplant; 10 svt", "adenosine 3 mg", "6 mg"),
        ("tachycardia", "10 svt; 40 organised_rhythm; 100 BP 85/50", None, "cardioversion"),
        ("tachycardia", "10 heart rate 155; 15 sinus_tachycardia; 20 BP 70/40", None, "cardiov"),
        ("trauma-haemorrhage", "5 late_injury; 10 BP 70/40", "red cells", "tranexamic"),
        ("trauma-haemorrhage", "5 head_injury; 10 BP 70/40", "mean pressure of 80", "80-90"),
        (
            "postpartum-haemorrhage",
            "5 pre_eclampsia; 10 haemorrhage; 20 oxytocin",
            "carbop",
            "ergo",
        ),
        ("postpartum-haemorrhage", "5 asthma; 10 haemorrhage; 20 oxytocin", "misop", "carboprost"),
        ("postpartum-haemorrhage", "10 blood loss 1200 mL", "oxytocin", "ergo"),
    ],
)
def test_what_is_ruled_out_gives_way_to_what_is_right(pack, script, instead, never, guideline):
    texts = Run(pack, script).told(guideline)
    assert never not in texts
    assert instead is None or by_guideline(instead, guideline) in texts
