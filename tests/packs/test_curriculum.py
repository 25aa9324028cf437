"""Each bundled pack, under each guideline, against a team that does well or is slow."""

import pytest

from forecue.debrief.analysis import analyse
from forecue.models.anticipator.model import Anticipator
from forecue.models.anticipator.packs import BUNDLED, origin
from forecue.packs.loading import bundled, load_bundled
from forecue.procedure.values import GUIDELINES
from tests.debrief.cases import ended
from tests.packs.correct_runs import CONFIRMED_AFTER_S, RUNS, Run

pytestmark = pytest.mark.parametrize("guideline", GUIDELINES)
each_run = pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
each_pack = pytest.mark.parametrize("pack", bundled())

# The least time between two, by the guidelines and not by the packs. Any other is given once.
INTERVALS_S = {
    "shock": 120,
    "cardioversion": 30,
    "adenosine": 60,
    "adrenaline": 180,
    "amiodarone": 180,
    "atropine": 180,
    "naloxone": 120,
    "glucose": 300,
    "fluids": 300,
    "blood": 300,
    "sedative": 300,
    "nitrate": 300,
    "salbutamol": 900,
    "carboprost": 900,
    "tranexamic_acid": 1800,
}
LONGEST_WAIT_S = 1800


def faults(room):
    return [(each.label, each.why) for each in analyse("test", ended(room).events).faults]


def doses(room):
    done = (each for each in room.summary.done if is_dosed(room, each.concept))
    return [(each.concept, each.time_s) for each in done]


def is_dosed(room, concept):
    return room.scenario.concept(concept).kind == "drug" or concept in ("shock", "cardioversion")


def due(room):
    advisories = (each for each in room.summary.advisories if each.kind == "due")
    return [(each.concept, each.time_s) for each in advisories if is_dosed(room, each.concept)]


def test_every_pack_has_a_correct_run(guideline):
    assert {run.play(guideline).scenario.id for run in RUNS.values()} == set(bundled())


@each_pack
def test_a_pack_states_its_edition_and_doubts_and_ships_its_model(pack, guideline):
    scenario = load_bundled(pack, guideline)
    assert "20" in scenario.source
    assert scenario.unconfirmed
    assert scenario.key_times
    assert Anticipator.load(BUNDLED / f"{pack}.safetensors").manifest.origin == origin(scenario)


@each_pack
def test_advice_names_the_drug_and_never_its_class(pack, guideline):
    scenario = load_bundled(pack, guideline)
    for each in scenario.treatments:
        if len(scenario.drugs.members(each.concept)) > 1:
            drug = scenario.drug_of(each.concept, each.drug)
            assert scenario.label(each.concept, each.drug) == scenario.drugs.label(drug)


@each_run
def test_a_correct_run_has_no_fault_and_no_question(run, guideline):
    debrief = analyse("test", ended(run.play(guideline)).events)
    assert [(each.label, each.time_s, each.why) for each in debrief.findings] == []


@each_run
def test_a_prompt_team_is_never_told_to_give_anything(run, guideline):
    assert due(run.play(guideline).wait(run.lines(guideline)[-1].time_s + 120)) == []


@each_run
def test_each_drug_and_shock_falls_due_when_it_is_delayed(run, guideline):
    lines, never_due = run.lines(guideline), []
    for at, line in enumerate(lines):
        if line.called_for:
            ordered = run.play(guideline, lines[: at + 1]).state.orders.values()
            concept = max(ordered, key=lambda order: order.first.time_s).first.concept
            # Whatever was ordered before it still goes in.
            waiting = {each.label for each in lines[:at]} - {line.label}
            soon = (e for e in lines[at:] if e.time_s < line.time_s + CONFIRMED_AFTER_S)
            slow = run.play(guideline, [*lines[:at], *(e for e in soon if e.label in waiting)])
            calls = due(slow.wait(line.time_s + LONGEST_WAIT_S))
            if not any(name == concept and time_s >= line.time_s for name, time_s in calls):
                never_due.append(line)
    assert never_due == []


@each_run
def test_one_unheard_line_brings_no_stated_fault_and_no_dose_too_soon(run, guideline):
    lines, given, wrong = run.lines(guideline), doses(run.play(guideline)), {}
    for at, line in enumerate(lines):
        room = run.play(guideline, lines[:at] + lines[at + 1 :]).wait(lines[-1].time_s + 600)
        too_soon = [
            (name, due_s)
            for name, due_s in due(room)
            for concept, given_s in given
            if concept == name and 0 < due_s - given_s < INTERVALS_S.get(name, LONGEST_WAIT_S)
        ]
        if found := too_soon + faults(room):
            wrong[line] = found
    assert wrong == {}


@each_pack
def test_any_patient_can_arrest(pack, guideline):
    run = Run(pack, "10 no_pulse; 12 compressions; 30 vf", {"age": 6, "weight": 20})
    texts = [each.text for each in run.play(guideline).wait(60).summary.advisories]
    joules = {"aha": 40, "erc": 80}[guideline]
    assert f"Now: shock {joules} J, for 20 kg, then CPR at once" in texts
