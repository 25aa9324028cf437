import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forecue.procedure.events import MicrophoneChanged, SessionEnded
from tests.procedure.room import Room


def asystole_with_one_dose():
    return Room().report("compressions", 0).report("asystole", 10).report("adrenaline", 20)


def shocked(guideline, times):
    room = Room(guideline=guideline).report("compressions", 0)
    for n in range(times):
        room.report("vf", 10 + 130 * n).report("shock", 15 + 130 * n)
    return room


def test_timers_fire_at_their_own_times_between_two_inputs():
    room = asystole_with_one_dose().hear("Hello.", at=300)
    assert room.advised("adrenaline")[1:] == [("prepare", 160, None), ("due", 260, None)]


@settings(max_examples=25)
@given(st.lists(st.floats(20, 600), max_size=20).map(sorted))
def test_ticks_never_change_the_advice(ticks):
    ticked = asystole_with_one_dose()
    for time_s in ticks:
        ticked.wait(time_s)
    assert (
        ticked.wait(600).summary.advisories == asystole_with_one_dose().wait(600).summary.advisories
    )


def test_an_advisory_is_met_by_its_action_and_gives_its_lead_time():
    room = asystole_with_one_dose().report("adrenaline", 270)
    advisories = [each for each in room.summary.advisories if each.concept == "adrenaline"]
    assert [(each.until_s, each.lead_s) for each in advisories] == [(20, 10), (270, 110), (270, 10)]


def test_an_advisory_names_dose_route_reason_and_source():
    [advisory] = Room("anaphylaxis", "erc").hear("This is anaphylaxis.", at=5).summary.advisories
    assert advisory.text == "Prepare adrenaline 500 micrograms IM"
    assert (advisory.source, advisory.why) == ("guideline", "these are signs of anaphylaxis")


def test_advice_is_withdrawn_when_the_circulation_returns():
    room = asystole_with_one_dose().hear("We have ROSC.", at=280)
    assert room.advised("adrenaline")[1:] == [("prepare", 160, 280), ("due", 260, 280)]
    assert not room.state.standing


@pytest.mark.parametrize(("guideline", "shocks"), [("aha", 2), ("erc", 3)])
def test_the_guideline_decides_which_shock_adrenaline_follows(guideline, shocks):
    assert shocked(guideline, shocks - 1).wait(130 * shocks).standing("adrenaline") == {"prepare"}
    assert "due" in shocked(guideline, shocks).wait(130 * shocks - 90).standing("adrenaline")


def test_the_second_dose_of_amiodarone_is_halved():
    room = shocked("erc", 3).report("amiodarone", 290)
    room.report("vf", 400).report("shock", 405).report("vf", 530).report("shock", 535)
    texts = [a.text for a in room.summary.advisories if a.concept == "amiodarone"]
    assert texts == ["Prepare amiodarone 300 mg IV/IO", "Prepare amiodarone 150 mg IV/IO"]


def test_an_order_withdraws_give_now_and_leaves_prepare_standing():
    room = asystole_with_one_dose().hear("Give another adrenaline.", at=270)
    assert room.standing("adrenaline") == {"prepare"}


def test_an_order_that_nobody_confirms_stays_open_and_delays_the_next_dose():
    room = Room().report("compressions", 0).report("asystole", 10)
    room.hear("Give one milligram of adrenaline.", at=15).wait(15 + 180)
    assert [a.status for a in room.summary.actions if a.concept == "adrenaline"] == ["ordered"]
    assert "due" not in {kind for kind, *_ in room.advised("adrenaline")}


def test_no_dose_is_due_while_the_microphone_is_paused():
    room = asystole_with_one_dose().apply(MicrophoneChanged(time_s=200, state="paused")).wait(290)
    assert room.standing("adrenaline") == {"prepare"}
    room.apply(MicrophoneChanged(time_s=300, state="resumed"))
    assert room.standing("adrenaline") == {"prepare", "due"}


def test_a_false_alarm_of_vf_leaves_no_arrest_behind():
    room = Room("bradycardia").hear("That's VF.", at=10).hear("That's not VF.", at=13).wait(100)
    assert (room.state.patient.phase, room.state.standing) == ("pulse", {})


def test_one_word_of_an_unexpected_arrest_only_asks_for_a_pulse_check():
    room = Room("opioid-overdose").hear("It's asystole.", at=10).wait(300)
    assert [(a.concept, a.kind) for a in room.summary.advisories] == [("pulse_check", "due")]
    assert room.state.patient.phase == "pulse"


@pytest.mark.parametrize("second", ["There's no pulse.", "Starting CPR.", "Now it's PEA."])
def test_a_second_sign_bears_an_unexpected_arrest_out(second):
    room = Room("opioid-overdose").hear("It's asystole.", at=10).hear(second, at=18)
    assert room.state.patient.phase == "non_shockable"
    assert room.standing("adrenaline") == {"prepare"}


def test_nothing_is_advised_after_the_end_but_actions_are_kept():
    room = Room().apply(SessionEnded(time_s=5)).report("vf", 10).wait(100)
    assert (room.summary.advisories, room.done("vf")) == ((), [10])


class TestTheModel:
    @pytest.fixture
    def room(self):
        return Room("bradycardia").report("oxygen", 10)

    def test_it_advises_above_tau_and_says_how_sure_it_is(self, room):
        [advisory] = room.predict(pads=0.8, pacing=0.75).summary.advisories
        assert (advisory.concept, advisory.source, advisory.probability) == ("pads", "model", 0.8)
        assert advisory.why == "80% likely to be within the next 2 steps"

    def test_tau_is_settable(self):
        room = Room("bradycardia", tau=0.5).report("oxygen", 10).predict(pacing=0.6)
        assert room.standing("pacing") == {"prepare"}

    def test_it_advises_only_what_takes_preparing_and_has_a_place(self, room):
        assert room.predict(blood_pressure=1, naloxone=1, amiodarone=1).summary.advisories == ()

    def test_standing_advice_is_not_repeated_and_outlasts_a_dip(self, room):
        room.predict(pads=0.9).report("ecg", 20).predict(pads=0.5).report("bloods", 30)
        assert room.predict(pads=0.1).advised("pads") == [("prepare", 10, 30)]

    def test_an_old_prediction_lapses(self, room):
        assert room.predict(pads=0.9).wait(1000).advised("pads") == [("prepare", 10, 190)]
