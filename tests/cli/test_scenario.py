import json
import re
import shlex

import pytest

from forecue.packs.library import home_library, open_scenario
from forecue.packs.loading import load_bundled
from tests.cli.commands import done, forecue
from tests.needs import ROOT

GUIDE = (ROOT / "docs/authoring.md").read_text("utf-8")
SEPSIS = """\
id: sepsis
title: Sepsis on the ward
source: A test's own, which no clinician has reviewed
concepts:
  fever: {label: fever, kind: finding, phrases: [fever, febrile, pyrexial]}
  cultures: {label: blood cultures, phrases: [(blood) cultures]}
  lactate: {label: lactate, kind: measurement, phrases: [lactate]}
  antibiotic: {label: ceftriaxone, kind: drug, phrases: [ceftriaxone, antibiotic*], hints: [ceftriaxone]}
checklist:
  - {concept: fever, text: Notices the fever}
  - {concept: oxygen, text: Gives oxygen}
  - {concept: iv_access, text: Gains IV access}
  - {concept: cultures, text: Takes blood cultures}
  - {concept: antibiotic, text: Gives an antibiotic}
  - {concept: fluids, text: Gives fluid}
treatments:
  - {concept: antibiotic, dose: {amount: 2, unit: g, route: IV}, preparation_s: 120, interval_s: 3600}
  - {concept: fluids, dose: {amount: 500, unit: mL, route: IV}}
timers:
  - {advise: fluids, why: the pressure is low, after: [hypotension], resolved_by: [hypotension], due_s: 20}
"""  # noqa: E501


@pytest.fixture
def packs():
    return home_library().folder


def test_a_new_pack_works_is_found_by_its_id_and_points_to_its_schema(packs):
    made = forecue("scenario", "new", "Acute asthma: adult", "--json").json
    assert made == {"id": "acute-asthma-adult", "path": str(packs / "acute-asthma-adult.yaml")}
    checked = forecue("scenario", "check", "Acute asthma adult", "--json").json
    assert (checked["errors"], checked["warnings"]) == ([], [])
    listed = forecue("scenario", "list", "--json").json[-1]
    assert (listed["title"], listed["bundled"]) == ("Acute asthma: adult", False)
    address = (packs / "acute-asthma-adult.yaml").read_text().splitlines()[0].partition("=")[2]
    assert json.loads((packs / address).read_text()) == forecue("scenario", "schema").json


def test_new_never_overwrites(packs):
    forecue("scenario", "new", "mine")
    (packs / "mine.yaml").write_text("my work")
    assert "there already" in forecue("scenario", "new", "Mine").refusal
    assert (packs / "mine.yaml").read_text() == "my work"
    assert "cannot name a pack" in forecue("scenario", "new", "../..").refusal


def test_a_pack_of_ones_own_takes_the_place_of_the_bundled_one_with_its_id(packs):
    forecue("scenario", "new", "hypoglycaemia")
    assert not open_scenario("Hypoglycemia").bundled
    listed = forecue("scenario", "list", "--json").json
    assert [each["id"] for each in listed].count("hypoglycaemia") == 1


def test_a_copy_advises_as_its_model_does_and_is_the_users_own(tmp_path):
    forecue("scenario", "new", tmp_path / "ours.yaml", "--from", "anaphylaxis")
    copy, model = (
        open_scenario(str(tmp_path / "ours.yaml"), "erc"),
        load_bundled("anaphylaxis", "erc"),
    )
    assert (copy.id, copy.title, copy.bundled) == ("ours", "Ours", False)
    assert (copy.timers, copy.treatments, copy.course) == (
        model.timers,
        model.treatments,
        model.course,
    )


def test_a_file_of_any_name_is_found_by_its_id_unless_two_share_it(packs):
    packs.mkdir(parents=True)
    (packs / "Ward 7 (final).YML").write_text(SEPSIS)
    assert open_scenario("sepsis").title == "Sepsis on the ward"
    (packs / "copy.yaml").write_text(SEPSIS)
    assert "line 1: id: copy.yaml has the id" in forecue("scenario", "try", "sepsis", "x").refusal


def test_check_lists_each_error_and_a_broken_pack_spoils_no_other(packs):
    packs.mkdir(parents=True)
    (packs / "a.yaml").write_text(SEPSIS.replace("oxygen,", "oxigen,").replace("due_s", "due"))
    result = forecue("scenario", "check", "sepsis")
    assert result.code == 1
    assert re.findall(r"error: .*a\.yaml, line (\d+)", result.err) == ["11", "20"]
    listed = forecue("scenario", "list", "--json")
    assert len(listed.json) == 12  # the broken one hides the bundled pack of its id
    assert "a.yaml, line 11" in listed.err


def test_the_guides_pack_has_no_fault_and_does_what_the_guide_shows(packs):
    packs.mkdir(parents=True)
    (packs / "a.yaml").write_text("".join(re.findall(r"```yaml\n(.*?)```", GUIDE, re.DOTALL)))
    assert forecue("scenario", "check", "prolonged-seizure").err == ""
    command, shown = re.search(r"```console\n\$ forecue (.*?)\n(.*?)```", GUIDE, re.DOTALL).groups()
    assert forecue(*shlex.split(command)).out == shown
    assert "seizure: negated" in shown


def test_a_new_pack_advises_without_recordings_or_code(packs, tmp_path):
    forecue("scenario", "new", "sepsis")
    (packs / "sepsis.yaml").write_text(SEPSIS)
    assert forecue("scenario", "check", "sepsis").err == ""
    assert open_scenario("sepsis").hints.index("ceftriaxone") < 5
    (tmp_path / "room.csv").write_text(
        "time,text\n5,She's febrile.\n15,Oxygen's on.\n25,The cannula's in.\n"
        "35,Blood cultures taken.\n50,Ceftriaxone is running.\n60,BP is 80 over 40.\n"
        "100,Saline's running.\n"
    )
    session = forecue("replay", tmp_path / "room.csv", "--scenario", "sepsis", "--json").json
    assert [item["time_s"] for item in session["checklist"]] == [5, 15, 25, 35, 50, 100]
    assert done(session, "antibiotic") == [50]
    assert [(a["source"], a["text"], a["until_s"]) for a in session["advisories"]] == [
        ("model", "Prepare ceftriaxone 2 g IV", 50),
        ("guideline", "Give crystalloid 500 mL IV", 100),
    ]


def test_a_concept_is_found_by_a_word_that_names_it():
    found = forecue("scenario", "concepts", "Narcan", "--json").json
    assert found[0]["id"] == "naloxone"


def test_show_gives_a_packs_doses_rules_and_doubts():
    shown = forecue(
        "scenario", "show", "postpartum-haemorrhage", "--guideline", "erc", "--json"
    ).json
    sections = {each["title"]: each["lines"] for each in shown["sections"]}
    assert {"Oxytocin", "Ergometrine"} < {line["name"] for line in sections["Doses"]}
    assert "RCOG" in shown["source"]
    printed = forecue("scenario", "show", "sepsis").out
    assert "Not confirmed: The antibiotics are examples" in printed
    assert "Noradrenaline" in printed
