"""A late fact or a correction gives the patient that the same facts give in time order."""

import random
from functools import reduce

from hypothesis import given
from hypothesis import strategies as st

from forecue.procedure.circulation import RHYTHMS, SIGNS_OF_ARREST, Circulation
from forecue.procedure.events import ActionRecorded
from forecue.procedure.patient import Patient

CONCEPTS = (*RHYTHMS, *SIGNS_OF_ARREST, "rosc", "hypotension", "adrenaline", *["shock"] * 4)
FACTS = st.builds(
    ActionRecorded,
    time_s=st.integers(0, 20).map(lambda n: 15 * n),
    concept=st.sampled_from(CONCEPTS),
    status=st.sampled_from(["done", "done", "negated"]),
    nth=st.sampled_from([None, None, 3]),
    spoken=st.booleans(),
    evidence=st.just(""),
)


def done(concept, time_s, **more):
    return ActionRecorded(time_s=time_s, concept=concept, status="done", evidence="", **more)


def folded(facts, expects_arrest=False):
    return reduce(Patient.after, facts, Patient(expects_arrest))


def known(patient):
    def told(groups):
        return {key: [(f.action, f.in_arrest) for f in facts] for key, facts in groups.items()}

    times = patient.arrest_began.time_s, patient.arrest_ended.time_s
    stated = {name: fact.action for name, fact in patient.stated.items()}
    groups = told(patient.done), told(patient.doses)
    return patient.phase, patient.facts, times, patient.counts, stated, groups


@given(st.lists(st.tuples(FACTS, st.booleans()), min_size=10, max_size=40), st.booleans())
def test_facts_that_come_late_or_are_taken_back_give_what_the_rest_give_in_order(facts, expected):
    patient = folded((fact for fact, _ in facts), expected)
    patient = reduce(Patient.without, (fact for fact, kept in facts if not kept), patient)
    rest = sorted((fact for fact, kept in facts if kept), key=lambda fact: fact.time_s)
    assert known(patient) == known(folded(rest, expected))


def test_shocks_are_counted_by_stack_from_the_arrest_and_a_number_tells_of_unheard_ones():
    shocks = [done("shock", 0), done("shock", 200), done("shock", 210), done("shock", 500)]
    patient = folded([*shocks, done("no_pulse", 100)])
    assert (patient.phase, patient.counts["shock"]) == ("shockable", 2)
    assert patient.after(done("shock", 350, nth=4)).counts["shock"] == 5
    assert patient.without(shocks[1]).counts["shock"] == 2


def test_ten_times_the_late_facts_and_corrections_take_about_ten_times_the_steps(monkeypatch):
    steps, step = [], Circulation.after
    monkeypatch.setattr(Circulation, "after", lambda *given: steps.append(1) or step(*given))

    def steps_for(count):
        steps.clear()
        chance = random.Random(0)
        facts = [done(chance.choice(CONCEPTS), 10 * n) for n in range(count)]
        late = [done(chance.choice(CONCEPTS), chance.uniform(0, 10 * count)) for _ in facts]
        reduce(Patient.without, chance.sample(facts, count), folded([*facts, *late]))
        return len(steps)

    assert steps_for(2000) <= 15 * steps_for(200)
