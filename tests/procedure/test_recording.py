import pytest

from tests.procedure.room import Room


@pytest.fixture
def room():
    return Room("bradycardia")


def test_order_readback_and_confirmation_count_as_one_dose(room):
    room.hear("one milligram of adrenaline IV please", at=60)
    room.hear("adrenaline one milligram", at=62)
    room.hear("adrenaline's in", at=75)
    [dose] = room.summary.actions
    assert (dose.status, dose.time_s, dose.ordered_s, str(dose.dose)) == ("done", 75, 60, "1 mg IV")
    assert dose.evidence.count("adrenaline") == 3


@pytest.mark.parametrize(
    "reply", ["It's in.", "Given.", "That's gone in.", "Done.", "One milligram, given."]
)
def test_a_bare_confirmation_closes_the_open_order(room, reply):
    assert room.hear("Give atropine.", at=10).hear(reply, at=25).done("atropine") == [25]


@pytest.mark.parametrize("reply", ["Is it in?", "Ondansetron's in.", "Okay."])
def test_what_is_no_confirmation_leaves_the_order_open(room, reply):
    room.hear("Give atropine.", at=10).hear(reply, at=25)
    assert [a.status for a in room.summary.actions if a.concept == "atropine"] == ["ordered"]


def test_a_confirmation_with_no_order_ticks_nothing(room):
    assert room.hear("It's in.", at=5).hear("Delivered.", at=9).summary.actions == ()


def test_done_after_drawing_up_is_not_a_dose(room):
    assert room.hear("Draw up atropine.", at=10).hear("Done.", at=30).done("atropine") == []


def test_give_it_orders_what_was_drawn_up(room):
    room.hear("Draw up atropine.", at=10).hear("Give it now.", at=40).hear("It's in.", at=50)
    assert room.done("atropine") == [50]


def test_two_open_orders_are_confirmed_in_turn_or_together(room):
    room.hear("Give adrenaline and amiodarone.", at=10).hear("It's in.", at=20)
    assert (room.done("adrenaline"), room.done("amiodarone")) == ([20], [])
    room.hear("Give atropine.", at=25).hear("Both are in.", at=40)
    assert (room.done("amiodarone"), room.done("atropine")) == ([40], [40])


def test_a_cancelled_order_cannot_be_confirmed_but_a_slow_one_can(room):
    room.hear("Give atropine.", at=10).hear("Hold the atropine.", at=15).hear("It's in.", at=20)
    room.hear("Give adrenaline.", at=100).hear("The adrenaline isn't in yet.", at=130)
    room.hear("It's in.", at=140)
    assert (room.done("atropine"), room.done("adrenaline")) == ([], [140])


def test_a_dose_that_is_not_in_yet_can_still_be_confirmed(room):
    room.hear("Give atropine.", at=10).hear("It's not in yet.", at=25)
    assert room.done("atropine") == []
    assert room.hear("It's in.", at=40).done("atropine") == [40]


def test_a_name_that_is_like_no_drug_is_no_dose_and_leaves_the_order_open(room):
    room.hear("Give amiodarone.", at=10).hear("And the amylthole has gone in.", at=30)
    assert room.done("amiodarone") == []
    assert "amiodarone" in room.state.orders


def test_a_value_read_out_answers_the_measurement_asked_for(room):
    room.hear("Check a blood sugar.", at=10).hear("It's two point one.", at=30)
    assert room.done("glucose_check") == room.done("hypoglycaemia") == [30]


def test_a_dose_spoken_of_again_is_the_same_dose(room):
    room.hear("Pushing the atropine now.", at=10).hear("Atropine's in.", at=25)
    room.hear("She's had atropine.", at=150).hear("Second atropine given.", at=200)
    assert room.done("atropine") == [10, 200]


@pytest.mark.parametrize(
    "recap",
    ["He's only had the one shock.", "That's the first shock given.", "We've given one shock."],
)
def test_counting_the_shocks_so_far_adds_none(room, recap):
    assert room.hear("Shock delivered.", at=10).hear(recap, at=80).done("shock") == [10]


def test_a_dose_numbered_as_the_next_is_new_however_soon(room):
    room.hear("Naloxone's in.", at=10).hear("Second naloxone is in.", at=45)
    assert room.done("naloxone") == [10, 45]


def test_a_pronoun_confirms_the_action_just_asked_for_but_no_drug(room):
    room.hear("Get the pads on.", at=10).hear("Both of them are on.", at=30)
    room.hear("Give atropine.", at=40).hear("I'm checking it.", at=45)
    assert (room.done("pads"), room.done("atropine")) == ([30], [])


def test_an_aed_gives_one_shock_for_all_its_prompts(room):
    room.hear("Shock advised.", at=10).hear("Press the flashing shock button.", at=16)
    assert room.done("shock") == []
    room.hear("Shocking.", at=18).hear("Shock delivered.", at=20)
    assert room.done("shock") == [18]


def test_compressions_are_new_only_after_something_stopped_them(room):
    room.hear("Starting CPR.", at=10).hear("CPR in progress.", at=70)
    room.hear("Shock delivered.", at=80).hear("Back on the chest.", at=83)
    assert room.done("compressions") == [10, 83]


def test_a_manikin_and_a_voice_report_one_shock_but_two_rows_are_two(room):
    room.report("shock", at=10).hear("Shock delivered.", at=12).report("shock", at=20)
    assert room.done("shock") == [10, 20]


def test_a_late_event_takes_its_place_in_time(room):
    room.report("compressions", at=10).report("rosc", at=300).report("vf", at=100)
    assert room.state.patient.phase == "rosc"
    assert room.advised("shock") == []


def test_the_checklist_ticks_each_item_with_its_own_time_and_evidence(room):
    room.hear("Atropine given.", at=10).hear("Second atropine is in.", at=200)
    ticks = [(t.time_s, t.evidence) for t in room.summary.checklist if t.concept == "atropine"]
    assert ticks == [(10, "Atropine given."), (200, "Second atropine is in.")]
