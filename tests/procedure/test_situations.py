"""Things that teams really say, and the advice that must or must not follow."""

import pytest

from forecue.procedure.events import PatientDescribed
from forecue.procedure.values import Demographics
from tests.procedure.room import Room

VF = "0 No pulse.|5 Starting compressions.|20 That's VF.|30 Shock delivered."
ROSC = f"{VF}|150 We have ROSC."
ASYSTOLE = "0 No pulse.|5 Starting compressions.|10 Asystole."
BRADY = "0 He's bradycardic.|10 BP 70 over 40."
ANAPHYLAXIS = "0 This is anaphylaxis.|10 Adrenaline IM given."


def play(script, scenario="cardiac-arrest", guideline="aha"):
    room = Room(scenario, guideline)
    for line in script.split("|"):
        at, text = line.split(" ", 1)
        room.hear(text, float(at))
    return room.wait(room.state.clock_s + 400)


def due(room, concept):
    return [at for kind, at, _ in room.advised(concept) if kind == "due"]


@pytest.mark.parametrize(
    "recap",
    [
        "So this was a VF arrest with one shock.",
        "ICU, we have a post VF arrest patient.",
        "Post cardiac arrest care now.",
        "He's had a cardiac arrest.",
        "We did CPR for six minutes.",
        "The rhythm was asystole.",
        "He went into VF and we shocked him.",
        "To summarise, the initial rhythm was VF and we gave one shock.",
        "VF has terminated.",
    ],
)
def test_a_recap_after_rosc_starts_no_arrest(recap):
    room = play(f"{ROSC}|200 {recap}")
    assert (room.state.patient.phase, room.done("shock")) == ("rosc", [30])


@pytest.mark.parametrize("text", ["He has an ICD for VF.", "He's for CPR.", "The VF is gone."])
def test_talk_of_arrest_is_no_arrest(text):
    assert play(f"0 {text}", "bradycardia").summary.advisories == ()


def test_the_end_of_cpr_in_a_log_is_not_cpr():
    assert play(ROSC).report("CPR end", 600).state.patient.phase == "rosc"


@pytest.mark.parametrize(
    ("script", "phase"),
    [
        ("0 No pulse.|1 No shock advised.|10 That's VF.|18 No shock advised.", "non_shockable"),
        (
            "0 Cardiac arrest.|5 Starting CPR.|100 We have a pulse.|200 He's arrested again.",
            "arrest",
        ),
        (f"{ASYSTOLE}|25 We have a pulse.|40 No pulse.|42 Asystole.", "non_shockable"),
        (f"{VF}|150 Asystole.|200 The initial rhythm was VF.", "non_shockable"),
        (f"{VF}|60 I can feel a femoral pulse with CPR.", "shockable"),
        (f"{ROSC}|200 We lost ROSC.", "arrest"),
        (f"{ROSC}|200 He's back in VF.|204 Charging.", "shockable"),
        ("0 VT, no pulse.", "shockable"),
        ("0 He's in VT.|10 Charging.", "pulse"),
        ("0 No pulse.|5 Starting CPR.|20 Organised rhythm.|25 No pulse.", "non_shockable"),
    ],
)
def test_the_patients_state_follows_the_last_word(script, phase):
    assert play(script).state.patient.phase == phase


@pytest.mark.parametrize(
    "pulse", ["Pulses are back.", "He's got output.", "Pulse is 80.", "BP 120 over 80."]
)
def test_a_sign_of_circulation_stops_arrest_adrenaline(pulse):
    assert due(play(f"{ASYSTOLE}|20 Adrenaline is in.|140 {pulse}"), "adrenaline") == []


@pytest.mark.parametrize(
    ("script", "due_s"),
    [
        ("0 That's VF.|10 Shock delivered.|25 We have a pulse.|60 He's back in VF, no pulse.", 70),
        (f"{VF}|135 Precharging the defib.|150 Still VF.", 160),
        ("0 VT, no pulse.", 10),
    ],
)
def test_a_shock_falls_due_when_it_should(script, due_s):
    assert due(play(script), "shock")[-1] == due_s


@pytest.mark.parametrize(
    "told", ["Paramedics gave adrenaline one minute ago.", "Draw up adrenaline.|28 It's in."]
)
def test_a_dose_that_was_never_ordered_still_delays_the_next(told):
    assert due(play(f"{ASYSTOLE}|15 {told}"), "adrenaline")[0] >= 135


def test_a_shock_heard_before_its_rhythm_still_starts_the_cycle():
    assert due(play("0 Shock delivered.|10 It's VF."), "shock") == []


def test_a_cancelled_order_delays_nothing():
    room = play(f"{ASYSTOLE}|15 Give adrenaline.|20 Actually, cancel that.")
    assert due(room, "adrenaline") == [30]


@pytest.mark.parametrize("shock", ["Third shock", "Shock three", "Shock number 3"])
def test_a_numbered_shock_counts_those_that_went_unheard(shock):
    room = play(f"0 That's VF.|10 {shock} delivered.")
    assert due(room, "amiodarone") == [30]


def test_a_dose_that_may_have_gone_unheard_is_not_due_again_one_shock_later():
    shocks = "|".join(f"{t} Still VF.|{t + 5} Shock delivered." for t in (155, 285, 415))
    assert due(play(f"{VF}|{shocks}"), "adrenaline") == [180, 440]


def test_the_first_dose_of_an_arrest_is_not_the_earlier_im_dose():
    script = f"{ANAPHYLAXIS}|60 No pulse.|63 Starting CPR.|70 PEA.|100 Adrenaline 1 mg IV is in."
    room = play(script, "anaphylaxis")
    assert (room.done("adrenaline"), due(room, "adrenaline")) == ([10, 100], [340])


@pytest.mark.parametrize(
    "caution",
    [
        "Paramedics gave 3 mg of atropine.",
        "Atropine won't work because of his heart transplant.",
        "Heart rate is 110.",
    ],
)
def test_a_caution_keeps_atropine_from_falling_due(caution):
    assert due(play(f"{BRADY}|12 {caution}", "bradycardia"), "atropine") == []
    assert due(play(BRADY, "bradycardia"), "atropine") == [30]


@pytest.mark.parametrize(
    "allergy",
    [
        "Allergic to penicillin and atropine.",
        "Allergies: penicillin, atropine and latex.",
        "He has an atropine allergy.",
        "He can't have atropine.",
    ],
)
def test_an_allergy_to_a_drug_with_no_substitute_is_shown_beside_it(allergy):
    advice = play(f"{BRADY}|12 {allergy}", "bradycardia").summary.advisories
    [text] = (each.text for each in advice if (each.concept, each.kind) == ("atropine", "due"))
    assert text == "Give atropine 1 mg IV. It has no substitute, despite the allergy"


@pytest.mark.parametrize(
    "age",
    [
        "The child is unresponsive.",
        "This is Tom, age 7.",
        "He weighs sixteen kilos.",
        "Term baby just delivered.",
    ],
)
def test_talk_of_another_age_group_stops_the_doses_until_it_is_settled(age):
    room = Room().hear(age, 0).report("vf", 5).report("shock", 10).report("asystole", 130).wait(200)
    dosed = [each for each in room.summary.advisories if each.concept in ("shock", "adrenaline")]
    assert {each.concept for each in dosed} == {"shock", "adrenaline"}
    assert all("set their age and weight" in each.text for each in dosed)
    assert not any(character.isdigit() for each in dosed for character in each.text)
    room.apply(PatientDescribed(time_s=200, patient=Demographics(age=4, weight=16)))
    assert "adrenaline 0.16 mg IV/IO" in room.summary.advisories[-1].text


@pytest.mark.parametrize(
    "talk", ["Where's my daughter? She's only six years old.", "Her six-year-old son is outside."]
)
def test_someone_elses_child_stops_no_dose(talk):
    room = play(f"0 {talk}|20 This is anaphylaxis.", "anaphylaxis")
    assert "Give adrenaline 0.5 mg IM" in [
        each.text.split(",")[0] for each in room.summary.advisories
    ]


def test_a_slow_rate_is_bradycardia_and_atropine_is_repeated_while_it_lasts():
    script = "0 Heart rate is 35.|10 BP 70 over 40.|40 Atropine's in.|220 BP 60 over 40."
    assert due(play(script, "bradycardia"), "atropine") == [30, 240]


@pytest.mark.parametrize(
    "text", ["She carries an EpiPen for her nut allergy.", "Poor reaction to adrenaline last year."]
)
def test_an_epipen_is_no_allergy_to_adrenaline(text):
    assert due(play(f"0 {text}|10 This is anaphylaxis.", "anaphylaxis"), "adrenaline") == [40]


@pytest.mark.parametrize(
    ("signs", "expected"),
    [
        ("BP 70 over 40, no wheeze.", [340]),
        ("BP is 120 over 80, MAP is 85.", []),
        ("BP is up from 70 to 120.", []),
        ("The swelling is going down.", []),
    ],
)
def test_im_adrenaline_is_repeated_only_while_a_sign_persists(signs, expected):
    assert due(play(f"{ANAPHYLAXIS}|320 {signs}", "anaphylaxis"), "adrenaline") == expected


@pytest.mark.parametrize(
    ("script", "guideline", "advised"),
    [
        ("0 Blood sugar is 25.", "aha", "25 g IV"),
        ("0 Blood sugar is 25.", "erc", None),
        ("0 Blood glucose is 28 millimoles.", "aha", None),
        ("0 Blood glucose is 15 mg/dL.", "aha", "25 g IV"),
        ("0 Blood sugar is up from 2 to 7.", "erc", None),
        ("0 Blood sugar is low.", "erc", "20 g IV"),
        ("0 Checking the blood sugar.|25 It's 1.9.", "erc", "20 g IV"),
        ("0 She's awake and can swallow.|10 Sugar is 3.6.", "erc", "15 g oral"),
    ],
)
def test_glucose_follows_the_value_its_unit_and_the_patient(script, guideline, advised):
    advisories = play(script, "hypoglycaemia", guideline).summary.advisories
    texts = [each.text for each in advisories if each.concept == "glucose"]
    assert texts[:1] == ([f"Prepare glucose {advised}"] if advised else [])


def test_late_words_about_an_order_leave_a_readable_session():
    room = Room().hear("Give adrenaline.", 100).hear("The adrenaline isn't in yet.", 90)
    room.hear("Hold the adrenaline.", 95).hear("Adrenaline is in.", 110)
    assert room.done("adrenaline") == [110]
