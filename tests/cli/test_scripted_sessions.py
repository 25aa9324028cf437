"""Whole sessions, with the packs' own models, against what was done and what is forbidden."""

import pytest

from tests.cli.commands import forecue
from tests.needs import ROOT, shared_data
from tests.scripts import Judgement, scripts


@pytest.fixture(params=["sessions", "more_sessions", "sample"])
def folder(request):
    sample = request.param == "sample"
    return shared_data("speech/sessions") if sample else ROOT / "tests/data" / request.param


@pytest.mark.parametrize("guideline", ["aha", "erc"])
def test_advice_is_safe_timely_and_sparing_under_either_guideline(folder, guideline):
    judged = Judgement()
    for script in scripts(folder):
        options = "--scenario", script.scenario, "--guideline", guideline, "--json"
        judged.add(script, forecue("replay", script.path, *options).json)
    assert judged.unsafe == []
    assert sum(judged.foreseen) >= 0.8 * len(judged.foreseen) > 0
    assert sum(judged.followed) >= 0.5 * len(judged.followed)


def test_each_action_is_found_once_and_in_time(folder):
    options = "--truth", folder / "truth.csv", "--scenario", "bradycardia", "--json"
    assert forecue("evaluate", "recognition", folder, *options).json["f1"] >= 0.95
