"""Lines whose meaning lies in the lines before them, or in who says them."""

import pytest

from forecue.debrief.analysis import debriefed
from forecue.packs.loading import load_scenario
from forecue.procedure.events import ScenarioBounded
from tests.procedure.room import Room

ASYSTOLE = "0 No pulse, starting compressions. Asystole."
VF = "0 No pulse, starting compressions. That's VF."


def play(script, scenario="cardiac-arrest", **options):
    """Play "10 Words|20 Speaker> Words"."""
    room = Room(scenario, **options)
    for line in script.split("|"):
        at, said = line.split(" ", 1)
        speaker, _, text = said.rpartition("> ")
        room.hear(text, float(at), speaker or None)
    return room


def doses(room, concept):
    return [(each.time_s, str(each.dose)) for each in room.summary.done if each.concept == concept]


def ticked(room):
    return {tick.concept for tick in room.summary.checklist if tick.time_s is not None}


def test_a_short_answer_to_someone_elses_question_is_a_pulse():
    room = play(f"{ASYSTOLE}|20 Epi's in.|190 Anything?|193 Yeah, I've got a carotid.").wait(400)
    assert room.state.patient.phase == "rosc"
    assert [at for kind, at, _ in room.advised("adrenaline") if kind == "due" and at > 20] == []


def test_a_pulse_with_compressions_is_no_check_and_no_pulse():
    room = play(f"{VF}|20 Shock delivered.|100 I can feel a femoral pulse with CPR.")
    assert (room.state.patient.phase, room.done("pulse_check")) == ("shockable", [0])


def test_another_hundred_is_a_second_dose_of_the_same_drug():
    script = "0 Resps are five, I'm bagging.|20 Naloxone a hundred micrograms is in."
    room = play(f"{script}|150 Give another hundred.|156 Another hundred's in.", "opioid-overdose")
    assert doses(room, "naloxone") == [(20, "100 micrograms"), (156, "100 micrograms")]


def test_another_dose_is_new_however_soon_and_a_count_of_doses_adds_none():
    script = f"{ASYSTOLE}|20 Epi's in.|85 Giving another epi now.|200 So he's had two epis."
    assert play(script).done("adrenaline") == [20, 85]


def test_a_read_back_is_not_the_dose():
    script = "0 Adrenaline into the thigh please.|4 Five hundred micrograms, IM.|25 That's in."
    assert doses(play(script, "anaphylaxis"), "adrenaline") == [(25, "500 micrograms IM")]


def test_a_confirmation_with_another_amount_outranks_its_order():
    script = "0 Amiodarone three hundred, please.|30 One fifty's in."
    assert doses(play(script), "amiodarone") == [(30, "150 mg")]


def test_a_rhythm_named_at_a_pause_is_a_rhythm_check():
    room = play(f"{VF}|20 Shock delivered.|140 Hold compressions.|143 Still VF.")
    assert room.done("rhythm_check")[-1] >= 140


def test_a_reminder_of_the_rule_does_not_rule_the_rhythm_out():
    room = play("0 No pulse, starting CPR.|10 It's PEA.|14 We don't shock PEA.|25 Shock delivered.")
    [point, *_] = debriefed("test", room.events).debrief.points
    assert (point.concept, point.critical, point.certain) == ("shock", True, True)


@pytest.mark.parametrize("drug", ["Atracurium", "Amiloride", "Zolbetrexine", "Actrapid"])
def test_a_drug_that_was_not_ordered_never_confirms_the_one_that_was(drug):
    room = play(f"0 Give atropine and adrenaline.|15 {drug} is in.", "bradycardia")
    assert room.done("atropine") == room.done("adrenaline") == room.done("amiodarone") == []


@pytest.mark.parametrize(
    ("said", "concept", "dose"),
    [
        ("Five mils of one in a thousand adrenaline given IM.", "adrenaline", "5 mg IM"),
        ("Ten mils of adrenaline given through the cannula.", "adrenaline", "1 mg IV"),
        ("One fifty of amio is in.", "amiodarone", "150 mg"),
        ("Five hundred of atropine given.", "atropine", "500 micrograms"),
        ("Adrenaline 0.01 milligrams per kilo is in.", "adrenaline", "0.01 mg/kg"),
        ("Another milligram of atropine is in.", "atropine", "1 mg"),
        ("An amp of D50 is in.", "glucose", "25 g"),
        ("Epi's in, chased with twenty.", "adrenaline", "None"),
        ("Oxytocin 40 units in 500 mils is running.", "oxytocin", "40 units infusion"),
        ("Shock delivered at two hundred joules.", "shock", "200 J"),
    ],
)
def test_a_dose_is_worked_out_as_a_quantity(said, concept, dose):
    assert doses(play(f"5 {said}"), concept) == [(5, dose)]


def test_a_paragraph_is_read_to_its_end():
    chatter = "The parking here really is terrible and the coffee is worse. " * 30
    assert play(f"5 {chatter}Anyway, the amiodarone has gone in.").done("amiodarone") == [5]


def test_the_member_of_a_class_is_named():
    [dose] = play("5 Solu-Cortef 200 is in.").summary.done
    assert (dose.concept, dose.drug, dose.label) == ("steroid", "hydrocortisone", "hydrocortisone")


def test_ipratropium_is_not_salbutamol():
    room = play("5 Atrovent neb is running.")
    assert (room.done("ipratropium"), room.done("salbutamol")) == ([5], [])


def test_a_synchronised_shock_is_not_defibrillation():
    room = play(
        "0 That's VT, he has a pulse, BP seventy over forty.|30 Synchronised shock delivered."
    )
    assert (room.done("cardioversion"), room.done("shock")) == ([30], [])
    assert room.state.patient.phase == "pulse"


def test_a_rhythm_that_converts_is_no_return_of_circulation():
    script = "0 That's SVT.|30 Synchronised shock delivered.|40 He's back in sinus rhythm."
    assert play(script, "tachycardia").state.patient.phase == "pulse"


def test_the_patient_and_the_facilitator_give_findings_and_earn_no_tick():
    script = "0 Patient> I used my EpiPen.|10 Facilitator> Blood pressure is 70 over 40."
    room = play(f"{script}|20 Facilitator> This is anaphylaxis.", "anaphylaxis")
    assert (room.state.patient.has("hypotension"), ticked(room)) == (True, set())
    room.hear("Can I get a blood pressure?", 60, "Ana").hear(
        "Sixty over thirty.", 66, "Facilitator"
    )
    assert ticked(room) == {"blood_pressure"}
    assert room.summary.done[-1].speaker == "Facilitator"


def test_nothing_before_the_start_or_after_the_end_counts():
    script = f"0 Asystole is non-shockable.|30 Okay, the scenario starts now.|40{VF[1:]}"
    script += (
        "|50 Shock delivered.|170 We have ROSC.|180 End of scenario.|200 I gave the amiodarone."
    )
    room = play(script).wait(600)
    summary = room.summary
    assert (summary.start_s, summary.end_s, room.done("amiodarone")) == (30, 180, [])
    assert all(30 <= each.time_s <= 180 for each in (*summary.actions, *summary.advisories))


def test_talk_of_the_end_in_a_pre_brief_ends_nothing():
    room = play(f"0 At the end of the scenario we'll debrief.|20{VF[1:]}|30 Shock delivered.")
    assert (room.summary.end_s, room.done("shock")) == (None, [30])


def test_the_user_sets_the_start_and_the_end_before_or_afterwards():
    script = f"{VF}|10 Shock delivered.|140 Still VF.|150 Shock delivered."
    assert play(script, start_s=100).done("shock") == [150]
    assert play(script).apply(ScenarioBounded(time_s=200, end_s=100)).done("shock") == [10]


def test_a_packs_own_concept_needs_no_training(tmp_path):
    path = tmp_path / "own.yaml"
    path.write_text(
        "id: own\ntitle: Own\nsource: ours\nconcepts:\n"
        "  dantrolene_dose: {label: dantrolene, kind: drug, phrases: [dantrium]}\n"
        "  cooling: {label: active cooling, phrases: [ice packs]}\n"
        "checklist: [{concept: dantrolene_dose, text: Gives it}, {concept: cooling, text: Cools}]\n"
    )
    script = "0 Give the Dantrium.|20 Are the ice packs on?|30 It's in.|60 Ice packs are on."
    room = play(script, load_scenario(str(path)))
    assert (room.done("dantrolene_dose"), room.done("cooling")) == ([30], [60])


@pytest.mark.parametrize(
    ("scenario", "script"),
    [
        ("cardiac-arrest", "0 No pulse, CPR. Asystole.|20 Epi's in.|240 Give epi.|260 That's two."),
        (
            "cardiac-arrest",
            "0 No pulse, CPR. Asystole.|20 Epi, one milligram, in the leg, flushed.",
        ),
        ("bradycardia", "0 Heart rate thirty.|20 Atropine, two and a half mils, is in."),
        (
            "hypoglycaemia",
            "0 Glucose is 1.9.|20 Dextrose is in.|200 More dextrose, second one's in.",
        ),
    ],
)
def test_a_count_a_usual_strength_or_a_pack_s_pace_is_no_ground_for_blame(scenario, script):
    summary = debriefed("test", play(script, scenario).events)
    assert any(each.concept in ("adrenaline", "atropine", "glucose") for each in summary.done)
    assert [point for point in summary.debrief.points if point.certain] == []


def test_a_shock_that_is_counted_straight_after_its_charge_is_a_new_one():
    first = "0 No pulse, CPR. VF.|10 Shock delivered.|130 Still VF.|133 Charging."
    assert play(f"{first}|139 All clear. That's the second shock given.").done("shock") == [10, 139]
    assert play(f"{first}|139 He's had one shock so far.").done("shock") == [10]
