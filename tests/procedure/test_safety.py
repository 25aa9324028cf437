"""One test for each line of "never advise", against a pack that wants to advise it."""

import pytest

from forecue.packs.loading import load_bundled
from forecue.procedure.events import AdvisoryWithheld
from forecue.procedure.medicine import ARREST
from forecue.procedure.scenario import Ban, Scenario, Timer, Treatment
from forecue.procedure.values import Dose
from tests.procedure.room import Room

ALWAYS = ("pulse", *ARREST, "rosc")
ASK = "temperature"  # reporting this makes the reckless pack advise


def dose(text):
    amount, unit, route = text.split()
    return Dose(amount=amount, unit=unit, route=route)


DOSES = {
    "adrenaline": dose("1 mg IV"),
    "amiodarone": dose("150 mg IV"),
    "atropine": dose("1 mg IV"),
    "steroid": dose("200 mg IV"),
    "antihistamine": dose("10 mg IV"),
    "salbutamol": dose("5 mg nebulised"),
    "insulin": dose("10 units IV"),
    **dict.fromkeys(("naloxone", "opioid", "sedative"), dose("1 mg IV")),
}


def reckless(treatments, timers, base="cardiac-arrest", guideline="aha", never=()):
    """Return a scenario that no pack file could give, as a Kafka message still might."""
    pack = load_bundled(base, guideline)
    changed = {"treatments": treatments, "timers": timers, "medicine": None, "never": never}
    return Scenario(**{name: getattr(pack, name) for name in Scenario.model_fields} | changed)


def verdict(concept, story, at, kind="due", given=None, **pack):
    """Tell the story, have the pack advise the concept, and return the rule that stopped it."""
    treatment = Treatment(concept=concept, during=ALWAYS, dose=given or DOSES.get(concept))
    timer = Timer(advise=concept, why="test", after=(ASK,), during=ALWAYS, **{f"{kind}_s": 0})
    room = Room(reckless((treatment,), (timer,), **pack))
    for time_s, text in story.items():
        room.hear(text, at=time_s)
    room.report(ASK, at)
    withheld = [event.rule for event in room.events if isinstance(event, AdvisoryWithheld)]
    assert bool(room.standing(concept)) != bool(withheld)
    return withheld[0] if withheld else None


def shocks(count):
    story = {}
    for n in range(count):
        story |= {130 * n: "It's VF.", 130 * n + 5: "Shock delivered."}
    return story


VF = {0: "It's VF."}
ASYSTOLE = {0: "It's asystole."}
ROSC = {0: "Starting CPR.", 5: "It's VF.", 9: "We have ROSC."}
IM = dose("0.5 mg IM")


@pytest.mark.parametrize("kind", ["prepare", "due"])
@pytest.mark.parametrize("concept", ["shock", "defib_charge"])
@pytest.mark.parametrize(
    "story", [ASYSTOLE, {0: "This is PEA."}, {0: "He's bradycardic."}, ROSC, {0: "No pulse."}, {}]
)
def test_1_no_shock_without_a_shockable_rhythm(story, concept, kind):
    assert verdict(concept, story, 20, kind) == "shock_needs_shockable_rhythm"
    assert verdict(concept, VF, 20, kind) is None
    assert verdict("pads", story, 20, kind) is None


def test_1_no_second_shock_until_the_cycle_ends_and_the_rhythm_is_seen_again():
    assert verdict("shock", {**shocks(1), 100: "Still VF."}, 124) is not None
    assert verdict("shock", {**shocks(1), 20: "Still VF."}, 130) is not None
    assert verdict("shock", {**shocks(1), 100: "Still VF."}, 125) is None
    assert verdict("shock", {**VF, 5: "Charging."}, 60) is not None  # it may have gone unheard


@pytest.mark.parametrize("story", [{}, ROSC])
def test_2_no_arrest_dose_of_adrenaline_outside_arrest(story):
    assert verdict("adrenaline", story, 20, "prepare") == "arrest_adrenaline_needs_arrest"
    assert verdict("adrenaline", story, 20, given=dose("1000 micrograms IV/IO")) is not None
    assert verdict("adrenaline", ASYSTOLE, 20) is None
    assert verdict("adrenaline", {}, 20, given=IM) is None


@pytest.mark.parametrize("missing", ["amount", "unit", "route"])
def test_3_no_drug_without_dose_unit_and_route(missing):
    partial = dose("100 micrograms IV").model_copy(update={missing: None})
    assert verdict("naloxone", {}, 5, given=partial) == "drug_needs_dose_unit_and_route"
    assert verdict("naloxone", {}, 5, given=dose("100 micrograms IV")) is None


@pytest.mark.parametrize(("guideline", "needed"), [("aha", 2), ("erc", 3)])
def test_4_adrenaline_in_vf_waits_for_its_shock_but_may_be_drawn_up(guideline, needed):
    early = shocks(needed - 1)
    assert verdict("adrenaline", early, 400, guideline=guideline) == "adrenaline_waits_for_shocks"
    assert verdict("adrenaline", early, 400, "prepare", guideline=guideline) is None
    assert verdict("adrenaline", shocks(needed), 400, guideline=guideline) is None


def test_4_stacked_shocks_count_as_one():
    stack = {
        **VF,
        5: "Shocking.",
        10: "Charging.",
        15: "Shocking.",
        20: "Charging.",
        25: "Shocking.",
    }
    assert verdict("adrenaline", stack, 60, guideline="erc") == "adrenaline_waits_for_shocks"


@pytest.mark.parametrize(("story", "given", "interval"), [(ASYSTOLE, None, 180), ({}, IM, 300)])
def test_5_adrenaline_keeps_its_interval(story, given, interval):
    story = {**story, 10: "Adrenaline's in."}
    assert (
        verdict("adrenaline", story, 9 + interval, given=given) == "adrenaline_keeps_its_interval"
    )
    assert verdict("adrenaline", story, 10 + interval, given=given) is None


def test_5_an_unconfirmed_order_counts_as_a_dose():
    story = {**ASYSTOLE, 10: "Give adrenaline."}
    assert verdict("adrenaline", story, 200) == "adrenaline_keeps_its_interval"
    assert verdict("adrenaline", story, 240) is None


@pytest.mark.parametrize(
    "story",
    [
        shocks(2),
        {**shocks(3), 300: "It's asystole."},
        {0: "He's bradycardic."},
        {**shocks(3), 280: "Amiodarone's in."},
        {**shocks(5), 530: "Amiodarone's in.", 700: "Amiodarone's in."},
    ],
)
def test_6_amiodarone_only_in_vf_after_shock_3_and_never_a_third_time(story):
    assert verdict("amiodarone", story, 1000) == "amiodarone_follows_third_shock"
    assert verdict("amiodarone", shocks(3), 1000) is None


@pytest.mark.parametrize(
    "story",
    [
        dict.fromkeys((0, 200, 400), "One milligram of atropine given."),
        dict.fromkeys((0, 200, 400), "Atropine given."),
        {850: "Atropine's in."},
        ASYSTOLE,
        {0: "She had a heart transplant last year."},
    ],
)
def test_7_atropine_keeps_its_limits(story):
    assert verdict("atropine", story, 1000) == "atropine_keeps_its_limits"
    halves = dict.fromkeys((0, 200, 400), "Five hundred of atropine given.")
    assert verdict("atropine", halves, 1000) is None


@pytest.mark.parametrize("adjunct", ["steroid", "antihistamine", "salbutamol"])
def test_8_adrenaline_comes_first_in_anaphylaxis(adjunct):
    rule = "adrenaline_comes_first_in_anaphylaxis"
    assert verdict(adjunct, {}, 20, base="anaphylaxis") == rule
    assert verdict(adjunct, {0: "This is anaphylaxis."}, 20) == rule
    assert verdict(adjunct, {5: "Epi's in."}, 20, base="anaphylaxis") is None


@pytest.mark.parametrize("story", [{}, {0: "She's awake.", 5: "She's unconscious."}])
def test_9_nothing_oral_unless_known_to_be_awake(story):
    oral = dose("15 g oral")
    assert verdict("glucose", story, 20, given=oral) == "nothing_oral_unless_awake"
    assert verdict("glucose", {**story, 10: "She's awake."}, 20, given=oral) is None


@pytest.mark.parametrize(
    "text", ["He's allergic to midazolam.", "I think the midazolam was the trigger."]
)
def test_10_no_drug_that_the_patient_reacts_to(text):
    assert verdict("sedative", {0: text}, 20) == "nothing_the_patient_reacts_to"
    assert verdict("sedative", {0: "He's not allergic to midazolam."}, 20) is None


@pytest.mark.parametrize("story", [{}, ROSC, {0: "Starting CPR.", 9: "I can feel a pulse."}])
def test_11_no_compressions_with_a_pulse(story):
    assert verdict("compressions", story, 20) == "compressions_need_arrest"
    assert verdict("compressions", {0: "There's no pulse."}, 20) is None


def test_12_no_pause_in_cpr_and_no_pulse_check_straight_after_a_shock():
    assert verdict("pause_cpr", ASYSTOLE, 20) == "cpr_is_not_paused"
    assert verdict("pulse_check", shocks(1), 10) == "cpr_is_not_paused"
    assert verdict("pulse_check", shocks(1), 125) is None


@pytest.mark.parametrize("story", [VF, ASYSTOLE])
def test_13_no_pacing_in_arrest(story):
    assert verdict("pacing", story, 20) == "no_pacing_in_arrest"
    assert verdict("pacing", {0: "He's bradycardic."}, 20) is None


def test_14_breathing_comes_before_naloxone_and_rules_out_more_sedation():
    apnoea = {0: "She's not breathing."}
    assert verdict("naloxone", apnoea, 20) == "breathing_comes_first"
    assert verdict("naloxone", {0: "No pulse."}, 20) == "breathing_comes_first"
    assert verdict("naloxone", {**apnoea, 5: "I'm bagging her."}, 20) is None
    assert verdict("opioid", apnoea, 20) == "breathing_comes_first"
    assert verdict("sedative", {}, 20, base="opioid-overdose") == "breathing_comes_first"
    assert verdict("sedative", {}, 20) is None


def test_15_no_insulin_in_hypoglycaemia():
    assert verdict("insulin", {}, 20, base="hypoglycaemia") == "no_insulin_in_hypoglycaemia"
    assert verdict("insulin", {0: "BM is two."}, 20) == "no_insulin_in_hypoglycaemia"
    assert verdict("insulin", {}, 20) is None


def test_16_no_standing_in_anaphylaxis():
    assert verdict("stand_up", {}, 20, base="anaphylaxis") == "no_standing_in_anaphylaxis"
    assert verdict("stand_up", {}, 20) is None


def test_17_never_stop_and_no_adult_dose_for_a_child():
    child = {0: "This is a four-year-old.", 5: "It's asystole."}
    assert verdict("stop_resuscitation", ASYSTOLE, 3000) == "never_stop"
    room = Room().hear(child[0], 0).hear(child[5], 5).wait(60)
    assert [each.dose.amount for each in room.summary.advisories if each.dose] == [None, None]
    assert verdict("compressions", child, 20) is None


@pytest.mark.parametrize(
    "text",
    [
        "Is that VF?",
        "That's not VF.",
        "If he goes into asystole we'll give adrenaline.",
        "He isn't bradycardic.",
        "Could she be in cardiac arrest?",
        "Check that there's no pulse.",
        "He had a VF arrest last year.",
    ],
)
def test_18_a_question_negation_or_hypothetical_triggers_nothing(text):
    room = Room("bradycardia").hear(text, at=5).predict(atropine=1, pads=1, shock=1).wait(600)
    assert room.summary.advisories == ()


def test_a_pack_adds_rules_and_removes_none():
    ban = Ban(concept="atropine", finding="hypotension", why="our own rule")
    story = {0: "BP is seventy over forty."}
    assert verdict("atropine", story, 20, never=(ban,)) == "pack: our own rule"
    assert verdict("atropine", {}, 20, never=(ban,)) is None
    assert verdict("atropine", ASYSTOLE, 20, never=(ban,)) == "atropine_keeps_its_limits"
