"""However a pack names a drug or words its dose, the rules see both."""

from pathlib import Path

import pytest

from forecue.packs.documents import Document
from forecue.packs.loading import bundled, bundled_path, load_bundled, parse_pack
from forecue.packs.medicine import with_medicine
from forecue.packs.review import review
from forecue.procedure.values import GUIDELINES
from tests.procedure.room import Room

PATH = Path("pack.yaml")
ADRENALINE = "dose: {amount: 0.5, unit: mg, route: IM}"


def pack(treatment="", own=None, name="own", more=""):
    return (
        f"id: own\ntitle: Own\nsource: ours\nconcepts: {{{f'{name}: {{{own}}}' if own else ''}}}\n"
        f"checklist: [{{concept: {name}, text: Gives it}}]\n"
        f"treatments: [{{concept: {name}, {treatment}}}]\n"
        f"timers: [{{advise: {name}, why: it is time, after: [rash], due_s: 0}}]\n{more}"
    )


def advice(text, *story, **patient):
    room = Room(parse_pack(text, PATH)["aha"], **patient)
    for at, concept in enumerate((*story, "rash")):
        room.report(concept, at * 400)
    return [each.text for each in room.state.standing.values()]


@pytest.mark.parametrize(
    ("own", "treatment", "text"),
    [
        ("label: Aspirin", "how: 300 mg oral", "Now: Aspirin 300 mg oral"),
        ("label: Aspirin 300 mg", "how: chewed", "Now: Aspirin 300 mg, chewed"),
        ("label: Give aspirin", "", "Now: Give aspirin"),
    ],
)
def test_an_action_that_is_only_a_drug_is_under_its_rules(own, treatment, text):
    assert advice(pack(treatment, own)) == [text]
    assert advice(pack(treatment, own), "dissection") == []


def test_an_action_that_only_speaks_of_a_drug_is_no_dose_of_it():
    assert advice(pack(own="label: stop the insulin"), "hypoglycaemia") == ["Now: stop the insulin"]


def test_a_dose_in_a_label_does_not_reach_a_child():
    text = pack("dose: {amount: 200, unit: mg, route: IV}", "label: hydrocortisone 200 mg")
    [advised] = advice(text, age=3)
    assert advised.startswith("Now: hydrocortisone IV. No amount")


@pytest.mark.parametrize(
    "how",
    [
        "then 5 mg",
        "'then 1,000.5 mg'",
        "'1,000 mcg'",
        "9" * 400 + " mg",
        "then 0.1 mg/kg",
        "with morphine 0.5 mg",
        "and 2 mL of morphine",
    ],
)
def test_an_amount_that_the_rules_cannot_judge_is_not_shown(how):
    text = pack(f"{ADRENALINE}, how: {how}", name="adrenaline")
    assert advice(text) == ["Give adrenaline 0.5 mg IM"]
    [warning] = review(text, PATH).warnings
    assert (warning.line, "'how' is not shown" in warning.cause) == (6, True)


@pytest.mark.parametrize(
    "how",
    ["500 micrograms", "as 1 mg/mL", "from 1 mg in 1 mL", "up to 2 mg in all", "in 2 mL of saline"],
)
def test_a_strength_a_limit_or_the_dose_again_is_shown(how):
    text = pack(f"{ADRENALINE}, how: {how}", name="adrenaline")
    assert advice(text) == [f"Give adrenaline 0.5 mg IM, {how}"]


@pytest.mark.parametrize("guideline", GUIDELINES)
@pytest.mark.parametrize("name", bundled())
def test_a_bundled_pack_keeps_its_words_and_is_tied_once(name, guideline):
    scenario = load_bundled(name, guideline)
    written = Document(bundled_path(name), guideline).section("treatments").values()
    kept = [each.how for each in scenario.treatments[: len(written)]]
    assert kept == [each.get("how", "") for each in written]
    assert with_medicine(scenario) == scenario


def test_a_second_entry_for_a_formulary_drug_fails_the_check_and_escapes_nothing():
    given = "dose: {amount: 1, unit: mg, route: IV}"
    own, more = "label: our shot, kind: drug, drug: shot", "formulary: {shot: {label: epinephrine}}"
    text = pack(given, own, more=more)
    assert any("'shot' is a second name" in each.cause for each in review(text, PATH).errors)
    assert advice(text) == []


def test_a_drug_that_the_formulary_lacks_is_placed_by_its_stem():
    text = pack("dose: {amount: 6.25, unit: mg, route: oral}", "label: carvedilol, kind: drug")
    assert (advice(text), advice(text, "acute_asthma")) == (["Give carvedilol 6.25 mg oral"], [])


def test_a_dose_that_is_no_drug_by_its_kind_still_counts():
    text = pack("drug: lorazepam, dose: {amount: 4, unit: mg, route: IV}", name="sedative")
    text = text.replace("concepts: {}", "concepts: {own: {label: Ativan}}")
    text = text.replace("treatments: [", "treatments: [{concept: own, how: 4 mg IV}, ")
    assert advice(text, "seizure", "lorazepam") == ["Give lorazepam 4 mg IV"]
    assert advice(text, "seizure", "lorazepam", "own") == []


def test_a_state_cannot_stand_in_for_a_shared_finding():
    text = pack(ADRENALINE, name="adrenaline", more="states: {asthma: {all: [fever]}}")
    [error] = review(text, PATH).errors
    assert (error.line, "another name" in error.cause) == (8, True)


def test_a_finding_that_a_pack_rewords_keeps_the_words_that_the_rules_listen_for():
    text = pack(own="label: asthma, kind: finding, phrases: [tight lungs]", name="asthma")
    phrases = parse_pack(text, PATH)["aha"].concept("asthma").phrases
    assert {"tight lungs", *load_bundled("sepsis").concept("asthma").phrases} == set(phrases)


@pytest.mark.parametrize(
    ("amount", "patient", "text"),
    [
        (0.2, {"weight": 20}, "Give naloxone 0.2 mg IV"),
        (2, {"weight": 5}, "Give naloxone 0.5 mg IV, for 5 kg, and keep ventilating"),
        (0.2, {}, "Give naloxone IV. No amount, as the child's weight is not known"),
    ],
)
def test_a_packs_own_dose_for_children_never_exceeds_the_guidelines(amount, patient, text):
    dose = f"for_children: true, dose: {{amount: {amount}, unit: mg, route: IV}}"
    own = pack(dose, name="naloxone", more="patient: {group: child}")
    assert advice(own, **patient) == [text]


@pytest.mark.parametrize(
    ("story", "given"),
    [
        (["vt", "bradycardia"], False),
        (["bradycardia", "broad_complex"], False),
        (["bradycardia", "vt"], True),
    ],
)
def test_amiodarone_goes_by_the_latest_rate(story, given):
    text = pack("dose: {amount: 150, unit: mg, route: IV}", name="amiodarone")
    assert bool(advice(text, *story)) == given
