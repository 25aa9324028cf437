"""Corrections that name a line by its id, confirm one, restore one, or tick an item."""

from forecue.procedure.events import ActionCorrected, InputUnderstood, Mention, SessionEnded
from forecue.procedure.summary import summarise
from forecue.procedure.values import Dose
from tests.procedure.room import Room

ONE_MG = Dose(amount=1, unit="mg", route="IV")


def arrest():
    return Room().report("compressions", 0).report("asystole", 0).wait(30)


def lines(room, concept):
    return [action for action in room.summary.actions if action.concept == concept]


def change(room, line, at=300, /, **fields):
    named = {"concept": line.concept, "line": line.line, "from_s": line.time_s}
    return room.apply(ActionCorrected(time_s=at, **named | fields))


def tick(room, text, at):
    [place] = [n for n, item in enumerate(room.scenario.checklist) if item.text == text]
    concept = room.scenario.checklist[place].concept
    return room.apply(ActionCorrected(time_s=at, concept=concept, to_s=at, item=place))


def ticked(room, concept):
    return [each.time_s for each in room.summary.checklist if each.concept == concept]


def test_an_old_order_is_confirmed_with_its_dose_once_however_often_it_is_tapped():
    room = arrest().report("adrenaline", 30, "ordered", ONE_MG)
    [order] = lines(room, "adrenaline")
    for at in (210, 215):
        change(room, order, at, to_s=at, intent="confirm")
    [dose] = lines(room, "adrenaline")
    assert (dose.status, dose.time_s, dose.dose, dose.ordered_s) == ("done", 210, ONE_MG, 30)
    assert not room.state.orders
    assert not room.standing("adrenaline")


def test_an_order_that_speech_confirmed_meanwhile_is_not_a_second_dose():
    room = arrest().report("adrenaline", 30, "ordered", ONE_MG)
    [order] = lines(room, "adrenaline")
    change(room.report("adrenaline", 40), order, 45, to_s=45, intent="confirm")
    assert room.done("adrenaline") == [40]


def test_confirming_an_unsure_pulse_check_records_a_pulse():
    doubt = Mention(concept="no_pulse", status="mentioned", note="unsure", confidence=0.5)
    room = arrest().apply(InputUnderstood(time_s=120, evidence="I think so", mentions=(doubt,)))
    change(room, *lines(room, "no_pulse"), to_s=120, intent="confirm")
    assert (room.done("rosc"), lines(room, "no_pulse"), room.state.doubts) == ([120], [], ())


def test_a_line_is_found_by_a_device_that_has_not_seen_it_move():
    room = arrest().report("adrenaline", 60)
    [seen] = lines(room, "adrenaline")
    assert change(room, seen, to_s=50).done("adrenaline") == [50]
    assert change(room, seen).done("adrenaline") == []
    assert "adrenaline" not in room.state.patient.done


def test_an_id_that_a_rerun_gave_to_another_line_does_not_change_that_line():
    room = arrest().report("adrenaline", 60).report("adrenaline", 260)
    first, second = lines(room, "adrenaline")
    assert change(room, second, line=first.line).done("adrenaline") == [60]


def test_an_item_ticked_twice_is_one_step_and_the_third_shock_ticks_the_third():
    room = Room().report("vf", 0)
    tick(tick(room, "Gives the third shock", 300), "Gives the third shock", 304)
    assert (room.done("shock"), ticked(room, "shock")) == ([300], [None, None, 300])
    assert room.state.patient.counts["shock"] == 3
    assert ticked(tick(room, "Gives the first shock", 310), "shock") == [310, None, 300]


def test_a_dose_is_corrected_and_any_correction_is_taken_back_with_its_lead_time():
    room = arrest().report("adrenaline", 60.4, dose=ONE_MG).apply(SessionEnded(time_s=300))
    before = room.summary
    [heard] = lines(room, "adrenaline")
    change(room, heard, to_s=60.4, dose=Dose(amount=10, unit="mg"))
    assert [str(each.dose) for each in lines(room, "adrenaline")] == ["10 mg"]
    change(change(room, heard), heard, intent="restore")
    assert (room.summary.actions, room.summary.advisories) == (before.actions, before.advisories)


def test_as_heard_is_the_session_before_its_corrections():
    room = arrest().hear("He is allergic to amiodarone.", 31).report("adrenaline", 60)
    before = room.apply(SessionEnded(time_s=300)).summary
    assert any(each.lead_s for each in before.advisories)
    change(room, *lines(room, "adrenaline"))
    change(room, *lines(room, "amiodarone"), to_s=5)
    assert summarise("test", room.events, as_heard=True) == before
