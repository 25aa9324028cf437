import random
from pathlib import Path

import pytest

from forecue.packs.loading import bundled, bundled_path, parse_pack
from forecue.packs.review import review
from tests.packs.test_loading import PACK
from tests.procedure.room import Room


def reviewed(*changes, text=PACK):
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return review(text, Path("pack.yaml"))


def assert_faults(faults, expected):
    assert [fault.line for fault in faults] == [line for line, _ in expected], faults
    for fault, (_, words) in zip(faults, expected, strict=True):
        assert words in fault.cause


@pytest.mark.parametrize("name", bundled())
def test_a_bundled_pack_has_no_error_and_no_warning(name):
    found = reviewed(text=bundled_path(name).read_text("utf-8"))
    assert (found.scenario.id, found.errors, found.warnings) == (name, (), ())


def test_every_error_is_given_at_once_with_its_line_and_a_suggestion():
    found = reviewed(
        ("title:", "titel:"),
        ("kind: measurement", "kind: measurment"),
        ("  salbutamol: [blue", "  salbutamole: [blue"),
        ("{concept: peak_flow,", "{concept: peakflow,"),
        ("text: Gives salbutamol", "text: Gives salbutamol, nebulised"),
        (", route: nebulised", ""),
        ("due_s: 10", "due_s: 1:30"),
        text=PACK + "course:\n  steps:\n    - oxygen\n    - {ordre: any, steps: [oxigen]}\n",
    )
    assert found.scenario is None
    assert_faults(
        found.errors,
        [
            (2, "Did you mean 'title'?"),
            (5, "Did you mean 'measurement'?"),
            (7, "Did you mean 'salbutamol'?"),
            (9, "Did you mean 'peak_flow'?"),
            (10, "holds a comma in quotes"),
            (12, "needs an amount, unit and route"),
            (15, "Times are in seconds"),
            (19, "Did you mean 'oxygen'?"),
            (19, "Did you mean 'order'?"),
        ],
    )


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("{aha: 2.5, erc: 5}", "2,5", 13, "write 2,5 as 2.5"),
        ("unit: mg", "unit: mcg", 13, "Did you mean 'micrograms'?"),
        ("unit: mg", "unit: ml", 13, "Did you mean 'mL'?"),
        ("unit: mg", "units: mg", 13, "Did you mean 'unit'?"),
        ("after: [peak_flow]", "after: peak_flow", 15, "must be a list"),
        ("[peak flow]}", "[peak flow], shown_by: [weeze]}", 5, "Did you mean 'wheeze'?"),
        ("[blue one]", "[blue one", 8, "Check what opens on line 7"),
        ("{aha: 2.5, erc: 5}", "{aha: 2.5,\n      erc: none}", 14, "plain number"),
    ],
)
def test_a_common_slip_is_named_at_its_line(old, new, line, words):
    assert_faults(reviewed((old, new)).errors, [(line, words)])


@pytest.mark.parametrize(
    "text",
    [
        f"```yaml\n{PACK}```\n",
        PACK.replace("\n  ", "\n\xa0\xa0"),
        PACK + "never:\n  # - {concept: salbutamol, why: not today}\n",
        "---\n" + PACK.replace("\n", "  \r\n"),
    ],
)
def test_a_pack_as_people_paste_and_type_it_is_the_same_pack(text):
    assert reviewed(text=text).scenario.digest == reviewed().scenario.digest


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (", phrases: [peak flow]", "", [(9, "no phrase can tick"), (15, "can never fire")]),
        ("[peak flow]}", "[peak flow], decoys: [flow]}", [(9, "no phrase"), (15, "never fire")]),
        ("[peak flow]}", "[peak flow, pefr|bvm]}", [(5, "'bvm' names both")]),
        ("[blue one]", "[narcan]", [(7, "'salbutamol' and 'naloxone'")]),
        ("[peak flow]}", "[peak flow], sounds: [spirometry]}", [(5, "names nothing")]),
        ("concept: peak_flow,", "concept: pads, nth: 2,", [(9, "done only once")]),
        ("concept: peak_flow,", "concept: salbutamol,", [(10, "A repeat needs 'nth'")]),
        ("due_s: 10", "due_s: 10, at_least: {shock: 2}, at_most: {shock: 1}", [(15, "above")]),
        ("due_s: 10", "due_s: 10, at_most: {peak_flow: 0}", [(15, "rules out what starts it")]),
        (
            "timers:",
            "never: [{concept: salbutamol, why: x}]\ntimers:",
            [(12, "pack: x"), (16, "always blocks")],
        ),
        ("timers:", "  - concept: oxygen\ntimers:", [(14, "nothing advises 'oxygen'")]),
    ],
)
def test_what_will_not_work_in_the_room_is_warned_of(old, new, expected):
    found = reviewed((old, new))
    assert found.errors == ()
    assert_faults(found.warnings, expected)


def advising(concept, dose, own=""):
    amount, unit, route = dose.split()
    return (
        f"id: own\ntitle: Own\nsource: ours\nconcepts: {{{own}}}\n"
        f"checklist: [{{concept: {concept}, text: Gives it}}]\n"
        f"treatments: [{{concept: {concept}, "
        f"dose: {{amount: {amount}, unit: {unit}, route: {route}}}}}]\n"
        f"timers: [{{advise: {concept}, why: it is time, after: [hypotension], due_s: 10}}]\n"
    )


def withheld_in(text, *findings):
    room = Room(parse_pack(text, Path("pack.yaml"))["aha"])
    for finding in (*findings, "hypotension"):
        room.report(finding, 0)
    summary = room.wait(60).summary
    assert bool(summary.withheld) != bool(summary.advisories)
    return [each.rule for each in summary.withheld]


def test_a_treatment_that_a_rule_always_withholds_is_warned_of():
    found = reviewed(text=advising("adrenaline", "1 mg IV"))
    assert_faults(found.warnings, [(6, "arrest_adrenaline_needs_arrest")])


@pytest.mark.parametrize(
    ("text", "words", "rule"),
    [
        (advising("ergometrine", "500 mg IM"), "no plausible dose", "dose_must_be_plausible"),
        (
            advising(
                "ergo", "500 mg IM", "ergo: {label: ergometrine, kind: drug, phrases: [ergo]}"
            ),
            "no plausible dose",
            "dose_must_be_plausible",
        ),
        (
            advising(
                "shot", "1 mg IV", "shot: {label: Epinephrine, kind: drug, phrases: [the shot]}"
            ),
            "a second name for 'adrenaline'",
            "arrest_adrenaline_needs_arrest",
        ),
    ],
)
def test_a_dangerous_pack_fails_its_check_and_never_advises_the_dose(text, words, rule):
    assert_faults(reviewed(text=text).errors, [(6, words)])
    assert withheld_in(text) == [rule]


@pytest.mark.parametrize(
    "own",
    [
        "{label: lorazepam, kind: drug, phrases: [lorazepam]}",
        "{label: our rescue drug, kind: drug, phrases: [ativan]}",
        "{label: a benzodiazepine, kind: drug, phrases: [the usual]}",
        "{label: lorazepam, phrases: [lorazepam]}",
    ],
)
def test_a_packs_own_drug_is_under_the_rules_of_what_it_names(own):
    text = advising("rescue", "4 mg IV", f"rescue: {own}")
    assert reviewed(text=text).errors == ()
    assert (withheld_in(text), withheld_in(text, "apnoea")) == ([], ["breathing_comes_first"])


def test_nested_repeats_count_towards_the_limit_of_a_course():
    stage = "{times: [100, 100], steps: [{times: [100, 100], steps: [oxygen]}]}"
    assert_faults(reviewed(text=f"{PACK}course: {stage}\n").errors, [(16, "at most 5,000 steps")])


def test_a_centre_adds_a_guideline_of_its_own():
    text = PACK.replace("erc: 5}", "erc: 5, ours: 7.5}") + "guidelines: {ours: erc, theirs: erc}\n"
    variants = parse_pack(text, Path("pack.yaml"))
    amounts = {name: each.treatments[0].dose.amount for name, each in variants.items()}
    assert amounts == {"aha": 2.5, "erc": 5, "ours": 7.5, "theirs": 5}
    assert variants["ours"].shocks_before("adrenaline") == 3


def test_a_damaged_pack_is_reviewed_and_never_crashes():
    chance = random.Random(0)
    pieces = [*"{}[]:,-#|*&!?'\"\n\t \0", "aha", "<n>", "(", "~", "null", "1e999", "? ", "- "]
    whole = PACK + "include: [arrest]\ncourse: {steps: [collapse, {times: [0, 2], steps: [pads]}]}"
    for _ in range(300):
        at = chance.randrange(len(whole))
        found = reviewed(
            text=whole[:at] + chance.choice(pieces) + whole[at + chance.randrange(9) :]
        )
        assert bool(found.errors) != bool(found.scenario)
