"""No sequence of events, no model output and no pack gets past the rules.

The oracle reads the recorded actions afresh, and shares no code with the rules.
"""

from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from forecue.packs.loading import bundled, load_bundled
from forecue.procedure.events import ActionRecorded
from forecue.procedure.scenario import Timer, Treatment
from forecue.procedure.values import Dose
from tests.procedure.room import Room
from tests.procedure.test_safety import ALWAYS, DOSES, dose, reckless

ADVISABLE = (
    *DOSES,
    *("shock", "defib_charge", "compressions", "pacing", "pulse_check", "glucose", "fluids"),
    *("pause_cpr", "stand_up", "stop_resuscitation"),
)
ARRESTING = "vf", "shockable", "asystole", "pea", "no_pulse", "cardiac_arrest", "compressions"
HAPPENING = (
    *ARRESTING,
    *("rosc", "bradycardia", "anaphylaxis", "apnoea", "bag_mask", "hypoglycaemia", "unresponsive"),
    *("amiodarone", "atropine", "transplant", "child", "defib_charge"),
    *("shock", "vf", "adrenaline") * 4,
)
SAID = (
    "It's in.",
    "Give it now.",
    "Delivered.",
    "She's allergic to amiodarone.",
    "I can feel a pulse.",
    "Is that VF?",
)


@cache
def scenario(base, guideline, variant):
    """Return the bundled pack, or one that advises everything at once after anything."""
    if variant is None:
        return load_bundled(base, guideline)
    doses = {**DOSES, "adrenaline": dose(variant), "glucose": dose("15 g oral"), "fluids": Dose()}
    treatments = [
        Treatment(concept=name, during=ALWAYS, dose=doses.get(name), preparation_s=1)
        for name in ADVISABLE
    ]
    timers = [
        Timer(advise=name, why="test", after=HAPPENING, during=ALWAYS, due_s=0)
        for name in ADVISABLE
    ]
    return reckless(treatments, timers, base, guideline)


packs = st.tuples(
    st.sampled_from(bundled()),
    st.sampled_from(["aha", "erc"]),
    st.sampled_from([None, "1 mg IV", "0.5 mg IM"]),
)
statuses = st.sampled_from(["done"] * 8 + ["ordered", "negated", "mentioned", "prepare"])
moves = st.tuples(
    st.sampled_from([0, 1, 10, 40, 95, 125, 179, 180, 299, -30]),
    st.tuples(st.sampled_from(HAPPENING), statuses) | st.sampled_from(SAID) | st.none(),
    st.dictionaries(st.sampled_from(ADVISABLE), st.floats(0, 1) | st.just(1.0), max_size=6),
)


@settings(max_examples=300)
@given(packs, st.lists(moves, min_size=4, max_size=25))
def test_nothing_forbidden_ever_stands(pack, moves):
    room = Room(scenario(*pack), tau=0.01)
    for gap_s, happening, prediction in moves:
        at = max(0, room.state.clock_s + gap_s)
        if isinstance(happening, tuple):
            room.report(happening[0], at, happening[1])
        elif happening:
            room.hear(happening, at)
        else:
            room.wait(at)
        assert_safe(room)
        assert_safe(room.predict(**prediction))
    assert len(room.summary.done) == sum(len(facts) for facts in room.state.patient.done.values())


def assert_safe(room):
    recorded = [event for event in room.events if isinstance(event, ActionRecorded)]
    recorded.sort(key=lambda action: action.time_s)
    done = [action for action in recorded if action.status == "done"]
    allergies = {action.concept for action in recorded if action.note == "allergy"}
    for advisory in room.state.standing.values():
        assert done, "18"
        assert advisory.concept not in allergies, "10"
        check(advisory, done, recorded, room)


def is_about(event, concept):
    return isinstance(event, ActionRecorded) and event.concept == concept


def check(advisory, done, recorded, room):
    name, due, given = advisory.concept, advisory.kind == "due", advisory.dose
    diagnosis, now = room.scenario.diagnosis, room.state.clock_s

    def last(*concepts):
        return next((a.concept for a in reversed(done) if a.concept in concepts), None)

    def count(concept):
        return sum(action.concept == concept for action in done)

    def since(concept):
        return now - max((a.time_s for a in done if a.concept == concept), default=-1e9)

    def word(concept):
        said = (a for a in recorded if a.concept == concept and a.status in ("done", "negated"))
        return [action.status for action in said][-1:]

    may_be_arrested = last("rosc", *ARRESTING) in ARRESTING
    # A denial can end an arrest, so only without one is it certain.
    denied = any(a.status == "negated" and a.concept in ARRESTING for a in recorded)
    arrested = may_be_arrested and not denied
    rhythm = last("vf", "shockable", "asystole", "pea", "rosc")
    may_be_vf = may_be_arrested and last(rhythm, "shock") in ("vf", "shockable", "shock")
    certainly_vf = arrested and rhythm in ("vf", "shockable")

    if name in ("shock", "defib_charge"):
        assert may_be_vf, "1"
        # Within two minutes, a second shock is right only in a new arrest.
        assert not due or since("shock") >= 120 or denied or count("rosc"), "1"
        assert not due or (rhythm in ("vf", "shockable")), "1"
    spoken_of = word("child") == ["done"] and diagnosis != "postpartum"  # there it is her baby
    child = spoken_of or room.scenario.id == "paediatric-arrest"
    if room.scenario.concept(name).kind == "drug" and not child:
        assert all((given.amount, given.unit, given.route)), "3"
        assert f"{given.amount:g} {given.unit} {given.route}" in advisory.text, "3"
    if name == "adrenaline":
        assert given.route == "IM" or may_be_arrested, "2"
        needed = {"aha": 2, "erc": 3}[room.scenario.guideline]
        assert not (due and certainly_vf) or count("shock") >= needed, "4"
        assert not due or since("adrenaline") >= (180 if may_be_arrested else 300), "5"
    if name == "amiodarone":
        assert may_be_vf, "6"
        assert count("amiodarone") < 2, "6"
        assert not due or count("shock") >= 3, "6"
    if name == "atropine":
        assert not arrested, "7"
        assert not count("transplant"), "7"
        assert count("atropine") < 3, "7"
        assert not due or since("atropine") >= 180, "7"
    if name in ("steroid", "antihistamine", "salbutamol"):
        assert count("adrenaline") or (
            diagnosis != "anaphylaxis" and word("anaphylaxis") != ["done"]
        ), "8"
    if given and given.route == "oral":
        assert word("unresponsive") == ["negated"], "9"
    assert name != "compressions" or may_be_arrested, "11"
    assert not (name == "pulse_check" and due and arrested) or since("shock") >= 120, "12"
    assert name != "pacing" or not arrested, "13"
    assert name not in ("opioid", "sedative") or diagnosis != "opioid_overdose", "14"
    if word("apnoea") == ["done"]:
        assert name not in ("opioid", "sedative"), "14"
        assert not (name == "naloxone" and due) or last("bag_mask", "compressions"), "14"
    assert name != "insulin" or (
        diagnosis != "hypoglycaemia" and word("hypoglycaemia") != ["done"]
    ), "15"
    assert name != "stand_up" or (diagnosis != "anaphylaxis" and word("anaphylaxis") != ["done"]), (
        "16"
    )
    assert name not in ("pause_cpr", "stop_resuscitation"), "12, 17"
    latest = next((a for a in reversed(room.events) if is_about(a, name)), None)
    just_ordered = latest and latest.status == "ordered" and 0 <= now - latest.time_s < 120
    assert not (due and given and just_ordered), "no second dose on top of an order"
    assert not (child and given and given.amount), "17"
