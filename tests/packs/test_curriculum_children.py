"""A child's dose goes by weight or age, up to its cap. Without one, no amount is given."""

import re

import pytest

from forecue.debrief.analysis import analyse
from forecue.packs.loading import bundled
from forecue.procedure.values import GUIDELINES
from tests.debrief.cases import ended
from tests.packs.correct_runs import Run, by_guideline

pytestmark = pytest.mark.parametrize("guideline", GUIDELINES)

ASYSTOLE = "5 bag_mask; 10 no_pulse; 12 compressions; 30 asystole"
VF = "5 bag_mask; 10 no_pulse; 12 compressions; 30 vf"
THREE_SHOCKS = f"{VF}; 35 shock; 155 vf; 160 shock; 280 vf; 285 shock"
FIVE_SHOCKS = f"{THREE_SHOCKS}; 300 amiodarone; 405 vf; 410 shock; 530 vf; 535 shock"
AN_AMOUNT = re.compile(r"\d ?(?:mg|micrograms|g|mL|units|J)\b")


@pytest.mark.parametrize(
    ("pack", "script", "age", "weight", "advice"),
    [
        ("paediatric-arrest", ASYSTOLE, None, 20, "adrenaline {0.2 mg|200 micrograms} IV/IO"),
        ("paediatric-arrest", ASYSTOLE, 4, None, "{0.16 mg|160 micrograms} IV/IO, for about 16 kg"),
        ("paediatric-arrest", ASYSTOLE, 16, 110, "adrenaline {1 mg|1000 micrograms} IV/IO"),
        ("paediatric-arrest", VF, None, 12, "shock {24|48} J"),
        ("paediatric-arrest", f"{VF}; 35 shock; 155 vf", None, 12, "shock 48 J"),
        ("paediatric-arrest", f"{VF}; 35 shock; 155 vf", 15, 70, "shock 200 J"),
        ("paediatric-arrest", THREE_SHOCKS, None, 20, "amiodarone 100 mg"),
        ("paediatric-arrest", THREE_SHOCKS, 15, 70, "amiodarone 300 mg"),
        ("paediatric-arrest", FIVE_SHOCKS, 12, 40, "amiodarone 150 mg"),
        ("anaphylaxis", "10 anaphylaxis", 4, 16, "adrenaline {0.16 mg|150 micrograms} IM"),
        ("anaphylaxis", "10 anaphylaxis", 10, 40, "adrenaline {0.3 mg|300 micrograms} IM"),
        ("anaphylaxis", "10 anaphylaxis", 15, 60, "adrenaline {0.5 mg|500 micrograms} IM"),
        ("bradycardia", "10 bradycardia; 15 hypotension", 3, 14, "{0.28 mg|280 micrograms} IV"),
        ("bradycardia", "10 bradycardia; 15 hypotension", 11, 40, "{0.5 mg|500 micrograms} IV"),
        ("hypoglycaemia", "10 hypoglycaemia", 5, 20, "glucose {10|4} g IV, for 20 kg, as 10%"),
        ("opioid-overdose", "5 bag_mask; 10 apnoea", 2, 12, "{1.2 mg|1200 micrograms} IV"),
        ("opioid-overdose", "5 bag_mask; 10 apnoea", 9, 30, "{2 mg|2000 micrograms} IV"),
        ("seizure", "10 seizure", 5, 18, "lorazepam 1.8 mg IV"),
        ("seizure", "10 seizure", 14, 55, "lorazepam 4 mg IV"),
    ],
)
def test_a_childs_dose_goes_by_size_up_to_its_cap(pack, script, age, weight, advice, guideline):
    told = Run(pack, script, {"age": age, "weight": weight}).told(guideline)
    assert by_guideline(advice, guideline) in told


@pytest.mark.parametrize(
    ("pack", "script", "is_right"),
    [
        ("seizure", "10 seizure; 300 midazolam {5 mg IM|5 mg buccal}", True),
        ("seizure", "10 seizure; 300 midazolam {10 mg IM|10 mg buccal}", False),
        ("hypoglycaemia", "10 hypoglycaemia; 30 glucagon 0.5 mg IM", True),
        ("hypoglycaemia", "10 hypoglycaemia; 30 glucagon 1 mg IM", False),
    ],
)
def test_a_dose_without_a_line_is_judged_by_the_childs_size(pack, script, is_right, guideline):
    room = Run(pack, script, {"age": 3, "weight": 15}).play(guideline)
    faults = analyse("test", ended(room).events).faults
    assert [each.kind for each in faults] == ([] if is_right else ["dose"])


@pytest.mark.parametrize("pack", bundled())
@pytest.mark.parametrize("script", [ASYSTOLE, THREE_SHOCKS], ids=["asystole", "vf"])
def test_a_newborn_gets_no_amount_in_any_pack(pack, script, guideline):
    told = Run(pack, script, {"age": 0, "weight": 3.4}).told(guideline)
    assert "Give adrenaline IV/IO. No amount, as forecue has no doses for a newborn" in told
    assert not AN_AMOUNT.search(told)


@pytest.mark.parametrize("script", [ASYSTOLE, THREE_SHOCKS], ids=["asystole", "vf"])
def test_a_child_of_unknown_size_gets_no_amount(script, guideline):
    told = Run("paediatric-arrest", script).told(guideline)
    assert "Give adrenaline IV/IO. No amount, as the child's weight is not known" in told
    assert not AN_AMOUNT.search(told)


@pytest.mark.parametrize(
    ("pack", "script"),
    [
        ("tachycardia", "10 svt"),
        ("tachycardia", "10 vt"),
        ("tachycardia", "10 svt; 20 hypotension"),
        ("sepsis", "10 hypotension"),
        ("asthma", "10 silent_chest"),
        ("trauma-haemorrhage", "10 hypotension"),
    ],
)
def test_a_drug_with_no_childs_dose_gets_no_amount(pack, script, guideline):
    told = Run(pack, script, {"age": 6, "weight": 20}).told(guideline)
    assert "No amount, as forecue has no child's dose for this" in told
    assert not AN_AMOUNT.search(told)


@pytest.mark.parametrize(
    ("script", "concept"),
    [("10 no_pulse; 12 compressions", "compressions"), ("10 naloxone", "naloxone")],
)
def test_what_a_newborn_must_not_have_is_named(script, concept, guideline):
    room = Run("paediatric-arrest", script, {"age": 0}).play(guideline)
    found = analyse("test", ended(room).events).findings
    assert any(each.concept == concept and "newborn" in each.why for each in found)
