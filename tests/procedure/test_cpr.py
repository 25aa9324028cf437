import pytest

from forecue.procedure.cpr import as_evidence
from forecue.procedure.cpr_targets import cpr_figures, shock_figures
from forecue.procedure.events import CompressionsChanged, MicrophoneChanged
from tests.procedure.room import Room


def compress(room, *bouts, source="microphone", rate=110):
    for start_s, end_s in bouts:
        started = CompressionsChanged(time_s=start_s, state="started", source=source)
        room.apply(started).apply(as_evidence(room.state, started))
        room.apply(CompressionsChanged(time_s=end_s, state="stopped", source=source, rate=rate))
    return room


def test_the_fraction_and_the_pauses_around_a_shock():
    room = compress(Room(), (10, 70)).report("shock", 78)
    cpr = compress(room, (80, 140), (170, 210), rate=130).summary.cpr
    assert (cpr.fraction, cpr.rate) == (0.8, 122.5)
    assert (cpr.longest_pause.start_s, cpr.longest_pause.length_s) == (140, 30)
    assert [(each.before_s, each.after_s) for each in cpr.shocks] == [(8, 2)]
    assert [each.met for each in cpr_figures(cpr)] == [True, False, False]
    assert [each.met for g in ("aha", "erc") for each in shock_figures(cpr, g)] == [True, False]


def test_talk_of_compressions_measures_nothing():
    assert Room().report("compressions", 5).wait(200).summary.cpr is None


def test_a_microphone_that_missed_most_of_the_arrest_measures_nothing():
    room = compress(Room().report("no_pulse", 1), (10, 25)).report("rosc", 400)
    assert room.summary.cpr is None


def test_time_with_a_pulse_is_no_pause():
    room = compress(Room(), (10, 70)).report("rosc", 75).report("no_pulse", 195)
    assert compress(room, (200, 260)).summary.cpr.fraction == 1


def test_time_with_the_microphone_off_is_no_pause():
    room = compress(Room(), (10, 70))
    for time_s, state in ((70, "paused"), (150, "resumed")):
        room.apply(MicrophoneChanged(time_s=time_s, state=state))
    assert compress(room, (151, 200)).summary.cpr.longest_pause is None


def test_practice_before_the_scenario_does_not_count():
    cpr = compress(Room(start_s=100), (10, 30), (90, 160)).summary.cpr
    assert [(bout.start_s, bout.end_s) for bout in cpr.bouts] == [(100, 160)]


def test_a_device_outranks_the_microphone():
    cpr = compress(compress(Room(), (10, 30)), (8, 60), source="device").summary.cpr
    assert (cpr.source, len(cpr.bouts), cpr.bouts[0].end_s) == ("device", 1, 60)


@pytest.mark.parametrize(
    ("scenario", "source", "done"),
    [
        ("cardiac-arrest", "microphone", [10]),
        ("anaphylaxis", "microphone", []),
        ("anaphylaxis", "device", [10]),
    ],
)
def test_a_sound_begins_only_an_arrest_that_is_expected(scenario, source, done):
    room = compress(Room(scenario), (10, 30), (35, 50), source=source)
    assert room.done("compressions") == done
    assert room.state.patient.in_arrest == bool(done)


@pytest.mark.parametrize("goes_on", [False, True])
def test_a_bout_after_an_unanswered_pulse_check_shows_that_the_arrest_goes_on(goes_on):
    room = Room().report("no_pulse", 1).report("asystole", 2)
    compress(room, (3, 100)).report("adrenaline", 101).report("asystole", 102)
    compress(room, (103, 260)).report("pulse_check", 261, status="ordered")
    compress(room, *[(270, 280)] * goes_on).wait(375)
    assert (("adrenaline", "due") in room.state.standing) == goes_on
