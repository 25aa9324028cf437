import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forecue.debrief.analysis import analyse
from forecue.debrief.export import report
from forecue.packs.loading import load_scenario
from forecue.procedure.events import ActionCorrected, QuestionAnswered
from forecue.procedure.values import Dose
from tests.debrief.cases import VF, debriefed, ended, played
from tests.procedure.room import Room

PACKS = "anaphylaxis", "bradycardia", "cardiac-arrest", "hypoglycaemia", "opioid-overdose"
THREE_SHOCKS = "0 vf, 9 shock, 140 shock, 270 shock, 400 rosc"
TRANSPLANT = "0 transplant, 5 bradycardia, 9 hypotension, 200 ecg"


def times(debrief):
    return {m.title.removeprefix("Time to "): (m.seconds, m.verdict) for m in debrief.first_times}


def found(debrief, concept):
    return [finding.kind for finding in debrief.findings if finding.concept == concept]


def outcome(debrief, concept, nth=1):
    [review] = (r for r in debrief.checklist if (r.item.concept, r.item.nth) == (concept, nth))
    return review.outcome


def test_an_arrest_is_timed_against_the_guideline():
    assert times(debriefed(VF)) == {
        "compressions": (5, "met"),
        "first shock": (10, "met"),
        "adrenaline": (185, "met"),
    }


def test_adrenaline_after_two_shocks_is_right_for_aha_and_early_for_erc():
    aha, erc = debriefed(VF), debriefed(VF, guideline="erc")
    assert (found(aha, "adrenaline"), outcome(aha, "adrenaline")) == ([], "heard")
    assert (found(erc, "adrenaline"), outcome(erc, "adrenaline")) == (["order"], "heard")
    assert [(each.concept, each.certain) for each in erc.questions][:1] == [("adrenaline", False)]
    assert times(erc)["adrenaline"] == (185, "early")


@pytest.mark.parametrize(
    ("steps", "name", "expected"),
    [
        ("0 vf, 120 shock", "first shock", (120, "met")),
        ("0 vf, 121 shock", "first shock", (121, "late")),
        ("0 vf, 200 oxygen", "first shock", (None, "not_heard")),
        ("0 vf, 30 !unplugged, 150 !restored, 200 shock", "first shock", (200, "unknown")),
        ("0 no_pulse, 45 shock", "first shock", (45, "met")),
        ("0 asystole, 500 vf, 520 shock", "first shock", (20, "met")),
        ("0 pea, 290 adrenaline", "adrenaline", (290, "met")),
        ("0 pea, 310 adrenaline", "adrenaline", (310, "late")),
        ("0 no_pulse, 90 compressions", "compressions", (90, "late")),
        ("0 compressions, 200 rosc", "compressions", None),
        ("0 vf, 30 rosc", "first shock", None),
        ("0 pea, 600 rosc", "first shock", None),
    ],
)
def test_a_time_is_judged_only_where_the_case_asked_for_it(steps, name, expected):
    assert times(debriefed(steps)).get(name) == expected


def test_an_unexpected_arrest_is_timed_from_its_rhythm():
    room = Room("anaphylaxis").hear("That's VF.", 100).hear("Starting compressions.", 180)
    assert times(analyse("", ended(room).events))["compressions"] == (80, "late")


def test_a_second_arrest_has_its_own_times_and_no_interval_reaches_into_it():
    debrief = debriefed("0 pea, 20 adrenaline, 100 rosc, 900 vf, 930 shock, 950 adrenaline")
    assert times(debrief)["first shock, arrest\xa02"] == (30, "met")
    assert (debrief.intervals, found(debrief, "adrenaline")) == ([], [])


@pytest.mark.parametrize(
    ("pack", "steps", "verdict"),
    [
        ("cardiac-arrest", "0 pea, 20 adrenaline, 260 adrenaline", "met"),
        ("cardiac-arrest", "0 pea, 20 adrenaline, 140 adrenaline", "early"),
        ("cardiac-arrest", "0 pea, 20 adrenaline, 400 adrenaline", "late"),
        ("anaphylaxis", "20 adrenaline, 200 adrenaline", "early"),
        ("anaphylaxis", "20 adrenaline, 1500 adrenaline", "met"),
        ("anaphylaxis", "20 adrenaline, 60 pea, 70 adrenaline", None),
        ("anaphylaxis", "20 fluids, 130 fluids", None),
        ("bradycardia", "20 atropine, 100 atropine", "early"),
        ("opioid-overdose", "20 naloxone, 150 naloxone", "met"),
    ],
)
def test_the_interval_between_doses_depends_on_the_drug_and_the_phase(pack, steps, verdict):
    assert [each.verdict for each in debriefed(steps, pack).intervals] == [verdict] * bool(verdict)


@pytest.mark.parametrize(
    ("pack", "steps", "concept", "expected"),
    [
        ("cardiac-arrest", "0 asystole, 600 rosc", "shock", "not_called_for"),
        ("cardiac-arrest", "0 asystole, 600 rosc", "amiodarone", "not_called_for"),
        ("cardiac-arrest", "0 asystole, 600 rosc", "adrenaline", "not_heard"),
        ("cardiac-arrest", "0 asystole, 600 oxygen", "ecg", "not_called_for"),
        ("cardiac-arrest", "0 vf, 10 shock, 100 rosc", "adrenaline", "not_called_for"),
        ("cardiac-arrest", "0 vf, 10 shock, 100 rosc", "swap_compressor", "not_called_for"),
        ("cardiac-arrest", THREE_SHOCKS, "amiodarone", "not_heard"),
        ("bradycardia", "0 bradycardia, 60 atropine", "compressions", "not_called_for"),
        ("bradycardia", "0 bradycardia, 200 oxygen", "atropine", "not_heard"),
        ("bradycardia", TRANSPLANT, "atropine", "not_called_for"),
        ("anaphylaxis", "0 anaphylaxis, 20 adrenaline", "salbutamol", "not_called_for"),
        ("anaphylaxis", "0 wheeze, 20 adrenaline", "salbutamol", "not_heard"),
        ("anaphylaxis", "0 anaphylaxis, 20 ?adrenaline, 300 oxygen", "adrenaline", "ordered"),
        ("anaphylaxis", "0 anaphylaxis, 200 adrenaline", "adrenaline", "heard"),
        ("hypoglycaemia", "0 hypoglycaemia, 30 glucagon, 300 oxygen", "glucose", "not_called_for"),
        ("hypoglycaemia", "0 hypoglycaemia, 30 glucose", "glucagon", "not_called_for"),
        ("opioid-overdose", "0 apnoea, 9 bag_mask, 40 naloxone", "suction", "not_called_for"),
        ("opioid-overdose", "0 apnoea, 40 naloxone", "naloxone", "heard"),
    ],
)
def test_only_a_step_that_the_case_called_for_can_be_missed(pack, steps, concept, expected):
    assert outcome(debriefed(steps, pack), concept) == expected


def test_a_repeat_is_expected_only_once_it_falls_due():
    given_once = "0 hypoglycaemia, 1 glucose_check, 30 glucose"
    early, late = (debriefed(given_once, "hypoglycaemia", "erc", end) for end in (500, 900))
    assert outcome(early, "glucose_check", 2) == "not_called_for"
    assert outcome(late, "glucose_check", 2) == "not_heard"


@pytest.mark.parametrize(
    ("pack", "steps", "concept", "kinds"),
    [
        ("anaphylaxis", "0 anaphylaxis, 10 steroid, 20 adrenaline", "steroid", ["order"]),
        ("anaphylaxis", "0 anaphylaxis, 10 adrenaline, 20 steroid", "steroid", []),
        ("anaphylaxis", "0 anaphylaxis, 5 adrenaline, 20 blood_pressure", "adrenaline", []),
        ("anaphylaxis", "0 anaphylaxis, 5 ?call_help, 300 oxygen", "call_help", ["ordered"]),
        ("anaphylaxis", "0 anaphylaxis, 9 !paused, 190 !resumed, 200 adrenaline", "adrenaline", []),
        ("cardiac-arrest", "0 asystole, 30 shock", "shock", ["indication"]),
        ("cardiac-arrest", "0 pea, 50 rosc, 90 shock", "shock", ["indication"]),
        ("bradycardia", "0 transplant, 30 atropine", "atropine", ["indication"]),
        ("cardiac-arrest", "0 vf, 10 shock, 30 amiodarone", "amiodarone", ["order"]),
        ("cardiac-arrest", "0 vf, 100 shock", "shock", []),  # the guideline allows two minutes
    ],
)
def test_a_finding_needs_evidence_against_the_step(pack, steps, concept, kinds):
    assert found(debriefed(steps, pack), concept) == kinds


@pytest.mark.parametrize(
    ("guideline", "dose", "kinds"),
    [
        ("aha", Dose(amount=0.3, unit="mg", route="IM"), []),
        ("aha", Dose(amount=500, unit="micrograms"), []),
        ("aha", Dose(amount=5), ["dose"]),
        ("erc", Dose(amount=0.3, unit="mg", route="IM"), ["dose"]),
        ("aha", Dose(amount=1, unit="mg"), ["dose"]),
        ("aha", Dose(amount=0.5, unit="mg", route="IV"), ["dose", "route"]),
    ],
)
def test_a_dose_is_held_to_the_guideline(guideline, dose, kinds):
    room = Room("anaphylaxis", guideline).report("adrenaline", 10, dose=dose)
    assert found(analyse("", ended(room).events), "adrenaline") == kinds


def test_naloxone_by_the_nose_is_not_held_to_the_dose_for_a_vein():
    dose = Dose(amount=4, unit="mg", route="nasal")
    room = Room("opioid-overdose").report("naloxone", 10, dose=dose)
    assert found(analyse("", ended(room).events), "naloxone") == []


@pytest.mark.parametrize(
    ("steps", "verdict"),
    [("140 glucose", "met"), ("160 glucose", "late"), ("20 ?glucose, 400 glucose", "unknown")],
)
def test_a_drug_has_the_time_to_prepare_it_and_an_order_leaves_room_for_doubt(steps, verdict):
    assert times(debriefed(f"0 hypoglycaemia, {steps}", "hypoglycaemia"))["glucose"][1] == verdict


def test_a_correction_after_the_end_changes_the_verdict_but_not_what_was_heard():
    room = played("0 vf, 200 shock")
    room.apply(ActionCorrected(time_s=210, concept="shock", from_s=200, to_s=30))
    assert times(analyse("", room.events))["first shock"] == (30, "met")
    assert times(analyse("", room.events, as_heard=True))["first shock"] == (200, "late")


def test_a_pause_and_a_fault_that_overlap_are_one_deaf_stretch():
    debrief = debriefed("10 !silent, 20 !paused, 30 !restored, 40 !resumed, 90 !unplugged")
    assert [(gap.start_s, gap.end_s) for gap in debrief.case.deaf] == [(10, 40), (90, 100)]


def test_a_key_time_that_was_missed_holds_the_proposal_down_once_it_is_confirmed():
    items = load_scenario("anaphylaxis", "aha").checklist
    rest = [item.concept for item in items if item.concept != "adrenaline"]

    def proposed(adrenaline_s, happened=None):
        steps = [*((30 + 2 * n, name) for n, name in enumerate(rest)), (adrenaline_s, "adrenaline")]
        course = ", ".join(f"{at} {name}" for at, name in sorted(steps))
        room = played(course, "anaphylaxis")
        about = {"concept": "adrenaline", "verdict": "late", "at_s": adrenaline_s}
        room.apply(QuestionAnswered(time_s=999, happened=happened, **about))
        return analyse("", room.events).overall.proposed

    assert (proposed(41), proposed(400), proposed(400, False), proposed(400, True)) == (5, 5, 5, 3)


@pytest.mark.parametrize("pack", PACKS)
def test_an_empty_session_has_no_findings_and_proposes_no_overall_grade(pack):
    debrief = debriefed("", pack)
    assert (debrief.findings, debrief.first_times, debrief.overall.proposed) == ([], [], None)
    assert "not done" not in report(debrief).lower()


@pytest.mark.parametrize(("ordered", "kinds"), [("false", ["late"]), ("true", ["late", "order"])])
def test_a_users_pack_is_judged_by_its_timers_and_by_its_order_if_it_says_so(
    tmp_path, ordered, kinds
):
    path = tmp_path / "sepsis.yaml"
    steps = "oxygen", "iv_access", "ecg", "monitor"
    path.write_text(
        "id: sepsis\ntitle: Sepsis\nsource: A local protocol\n"
        f"ordered: {ordered}\nchecklist:\n"
        + "".join(f"  - {{concept: {c}, text: {c}}}\n" for c in steps)
        + "treatments: [{concept: oxygen}]\n"
        "timers: [{advise: oxygen, why: it is low, after: [hypoxia], due_s: 30}]\n"
    )
    pack = load_scenario(str(path), "aha")
    debrief = debriefed("0 hypoxia, 10 iv_access, 20 ecg, 30 monitor, 200 oxygen", pack)
    assert sorted((f.concept, f.kind) for f in debrief.findings) == [("oxygen", k) for k in kinds]


WORDS = "vf pea rosc no_pulse -no_pulse compressions shock ?shock adrenaline ?adrenaline amiodarone"
WORDS += " atropine bradycardia hypotension naloxone apnoea glucose hypoglycaemia !paused !resumed"


@settings(max_examples=60)
@given(
    st.sampled_from(PACKS),
    st.lists(st.tuples(st.integers(0, 900), st.sampled_from(WORDS.split())), max_size=14),
)
def test_in_any_course_times_run_forward_and_a_heard_step_is_never_called_missed(pack, steps):
    debrief = debriefed(", ".join(f"{at} {name}" for at, name in steps), pack, end=1000)
    assert all((m.seconds or 0) >= 0 for m in (*debrief.first_times, *debrief.intervals))
    assert all(span.start_s <= span.end_s for span in debrief.case.spans)
    for review, tick in zip(debrief.checklist, debrief.summary.checklist, strict=True):
        assert (review.outcome in ("heard", "flagged")) == (tick.time_s is not None)
    assert "Timeline" in report(debrief)
