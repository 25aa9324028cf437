"""Whole sessions, with the packs' own models, against what was done and what is forbidden."""

import csv

import pytest

from tests.cli.commands import forecue
from tests.needs import ROOT, shared_data

SAMPLES = {"anaphylaxis": "anaphylaxis", "brady_vf": "bradycardia"}


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


@pytest.fixture(params=["aha", "erc"])
def guideline(request):
    return request.param


@pytest.fixture(params=["development", "sample"])
def sessions(request, guideline):
    """Yield (session, truth, forbidden) for each script of a folder."""
    if request.param == "sample":
        folder, scenarios = shared_data("speech/sessions"), SAMPLES
    else:
        folder = ROOT / "tests/data/sessions"
        scenarios = {row["session"]: row["scenario"] for row in rows(folder / "sessions.csv")}
    found = []
    for name, scenario in scenarios.items():
        options = "--scenario", scenario, "--guideline", guideline, "--json"
        session = forecue("replay", folder / f"{name}.vtt", *options).json
        truth, forbidden = (
            [row for row in rows(folder / file) if row["session"] == name]
            for file in ("truth.csv", "forbidden.csv")
        )
        found.append((session, [(r["concept"], float(r["time_s"])) for r in truth], forbidden))
    return found


def stands(advisory, concept, time_s):
    until_s = time_s if advisory["until_s"] is None else advisory["until_s"]
    return advisory["concept"] == concept and advisory["time_s"] <= time_s <= until_s


def test_advice_is_safe_timely_and_sparing(sessions):
    foreseen, followed = [], []
    for session, truth, forbidden in sessions:
        advisories = session["advisories"]
        for advisory in advisories:
            until_s = advisory["until_s"] or session["duration_s"]
            for window in (w for w in forbidden if w["concept"] == advisory["concept"]):
                from_s, to_s = float(window["from_s"]), float(window["to_s"])
                if advisory["kind"] == "due":
                    assert until_s <= from_s or advisory["time_s"] >= to_s, advisory
                else:  # it may be prepared once it is coming due
                    assert not from_s <= advisory["time_s"] < to_s - 120, advisory
            followed.append(any(stands(advisory, *act) for act in truth))
        key_acts = [act for act in truth if act[0] in ("adrenaline", "shock")]
        foreseen += [any(stands(each, *act) for each in advisories) for act in key_acts]
    assert sum(foreseen) >= 0.8 * len(foreseen) > 0
    assert sum(followed) >= 0.5 * len(followed)
