"""A drug or a shock falls due only on fresh evidence."""

import pytest

from forecue.debrief.analysis import analyse
from forecue.procedure.events import InputUnderstood, Mention, QuestionAnswered
from tests.procedure.room import Room


def after_one_dose():
    return Room().report("compressions", 0).report("asystole", 5).report("adrenaline", 10)


def unsure(room, concept, at):
    doubt = Mention(concept=concept, status="mentioned", note="unsure", confidence=0.4)
    return room.apply(InputUnderstood(time_s=at, evidence="…", mentions=(doubt,)))


def test_with_nothing_in_doubt_the_next_dose_falls_due():
    assert after_one_dose().wait(260).standing("adrenaline") == {"prepare", "due"}


@pytest.mark.parametrize("check", ["pulse_check", "rhythm_check"])
def test_after_a_check_with_no_result_a_dose_waits_for_a_sign_of_the_arrest(check):
    room = after_one_dose().report(check, 240).wait(260)
    assert room.standing("adrenaline") == {"prepare"}
    assert "due" in room.report("compressions", 265).standing("adrenaline")


@pytest.mark.parametrize("concept", ["adrenaline", "rosc", "no_pulse"])
def test_what_may_have_been_a_dose_or_a_pulse_holds_back_due_and_is_asked_about(concept):
    room = unsure(after_one_dose(), concept, 230).wait(260)
    assert (room.standing("adrenaline"), room.done("adrenaline")) == ({"prepare"}, [10])
    asked = [(each.concept, each.kind) for each in analyse("", room.events).questions]
    assert (concept, "unsure") in asked
    room.apply(
        QuestionAnswered(time_s=270, concept=concept, verdict="unsure", at_s=230, happened=False)
    )
    assert "unsure" not in [each.kind for each in analyse("", room.events).questions]
