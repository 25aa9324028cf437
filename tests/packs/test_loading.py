import pytest

from forecue.errors import ForecueError
from forecue.packs.loading import bundled, load_bundled, load_scenario
from forecue.packs.medicine import medicine
from forecue.procedure.scenario import Scenario
from forecue.replay.recognition.scores import line_reader
from tests.needs import ROOT
from tests.procedure.room import Room

PACK = """\
id: asthma
title: Acute asthma
source: Our own guideline
concepts:
  peak_flow: {label: peak flow, kind: measurement, phrases: [peak flow]}
phrases:
  salbutamol: [blue one]
checklist:
  - {concept: peak_flow, text: Measures the peak flow}
  - {concept: salbutamol, text: Gives salbutamol}
treatments:
  - concept: salbutamol
    dose: {amount: {aha: 2.5, erc: 5}, unit: mg, route: nebulised}
timers:
  - {advise: salbutamol, why: the peak flow is known, after: [peak_flow], due_s: 10}
"""


@pytest.fixture
def write(tmp_path):
    def write(text):
        path = tmp_path / "pack.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return str(path)

    return write


def test_the_thirteen_scenarios_are_bundled():
    assert set(bundled()) == {
        "anaphylaxis",
        "bradycardia",
        "cardiac-arrest",
        "hypoglycaemia",
        "opioid-overdose",
        "acute-coronary-syndrome",
        "asthma",
        "paediatric-arrest",
        "postpartum-haemorrhage",
        "seizure",
        "sepsis",
        "tachycardia",
        "trauma-haemorrhage",
    }


@pytest.mark.parametrize("name", bundled())
def test_a_bundled_pack_has_a_full_checklist_and_two_guidelines(name):
    aha, erc = load_bundled(name, "aha"), load_bundled(name, "erc")
    assert 20 <= len(aha.checklist) == len(erc.checklist) <= 37
    assert aha.source != erc.source
    assert aha.treatments != erc.treatments
    assert Scenario.model_validate_json(aha.model_dump_json()).digest == aha.digest


@pytest.mark.parametrize("name", bundled())
def test_every_checklist_item_can_be_heard(name):
    pack = load_bundled(name)
    concepts = (pack.concepts[item.concept] for item in pack.checklist)
    assert [c.label for c in concepts if not (c.phrases or c.stated)] == []


@pytest.mark.parametrize("name", ["Cardiac_Arrest", "cardiac arrest", "hypoglycemia"])
def test_a_scenario_is_found_as_people_spell_it(name):
    assert load_scenario(name).id in ("cardiac-arrest", "hypoglycaemia")


def test_an_unknown_scenario_gets_a_suggestion():
    with pytest.raises(ForecueError, match=r"no scenario 'anafylaxis'. Did you mean 'anaphylaxis'"):
        load_scenario("anafylaxis")


def test_a_users_pack_hears_its_own_words_and_advises_by_its_guideline(write):
    room = Room(load_scenario(write(PACK), "erc")).hear("Peak flow is two hundred.", at=5)
    room.hear("The blue one is running.", at=30)
    assert [tick.time_s for tick in room.summary.checklist] == [5, 30]
    assert [(a.text, a.lead_s) for a in room.summary.advisories] == [
        ("Give salbutamol 5 mg nebulised", 15)
    ]


def test_a_pack_saved_on_windows_is_the_same_pack(write):
    windows = load_scenario(write("\ufeff" + PACK.replace("\n", "\r\n")))
    assert windows.digest == load_scenario(write(PACK)).digest


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "{concept: salbutamol,",
            "{concept: salbutamoll,",
            r"line 10: .*Did you mean 'salbutamol'",
        ),
        ("due_s: 10", "due_s: soon", r"line 15: due_s: .*number"),
        ("due_s: 10", "due: 10", r"line 15: due: there is no such setting"),
        (", due_s: 10", "", r"line 15: .*needs prepare_s or due_s"),
        (", route: nebulised", "", r"line 12: .*needs an amount, unit and route"),
        ("erc: 5", "erc: -5", r"line 13: amount: .*greater than 0"),
        (", erc: 5", "", r"line 13: .*both aha and erc"),
        ("advise: salbutamol", "advise: oxygen", r"line 15: .*entry under 'treatments'"),
        ("title: Acute asthma\n", "", r"title: this is missing"),
        ("source:", "title: Again\nsource:", r"line 3: each name may stand once"),
        ("[blue one]", "[blue one", r"line \d+: is not valid YAML"),
        ("[blue one]", "[b*]", r"line 7: .*at least 3 letters"),
        ("peak_flow: {", "shock: {", r"line 5: 'shock' is a shared concept"),
        ("concepts:", "include: [../scenarios/anaphylaxis]\nconcepts:", r"line 4: .*no protocol"),
        ("[blue one]", "&a [blue one]\n  oxygen: *a", r"line 8: .*no aliases"),
        ("[blue one]", "[" * 50 + "]" * 50, r"line 7: .*at most 32 deep"),
        ("Acute asthma", "x" * 1_000_001, r"at most 1,000,000 bytes"),
        (PACK, "", r"is not a pack"),
        (PACK, "\0", r"is not a YAML text file"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_pack_gets_its_file_line_and_cause(write, old, new, message):
    with pytest.raises(ForecueError, match=rf"pack\.yaml.*{message}"):
        load_scenario(write(PACK.replace(old, new)))


def test_a_pack_that_is_missing_or_not_text_is_refused(write, tmp_path):
    with pytest.raises(ForecueError, match="not UTF-8"):
        load_scenario(write(b"\xff\xfei\0d\0"))
    with pytest.raises(ForecueError, match="No such file"):
        load_scenario(str(tmp_path / "absent.yml"))


@pytest.mark.parametrize(
    ("said", "status"),
    [
        ("He's stopped fitting.", "negated"),
        ("She has finished convulsing.", "negated"),
        ("He hasn't stopped fitting.", "done"),
        ("She's having a fit.", "done"),
        ("The mask isn't fitting.", None),
    ],
)
def test_a_seizure_that_has_stopped_is_not_heard_as_a_seizure(said, status):
    heard = line_reader(load_bundled("hypoglycaemia"))(said)
    assert {each.concept: each.status for each in heard}.get("seizure") == status


def test_the_manual_lists_every_safety_rule():
    manual = (ROOT / "docs/advice.md").read_text(encoding="utf-8")
    assert {rule.name for rule in medicine().rules if f"`{rule.name}`" not in manual} == set()
