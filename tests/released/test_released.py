"""Every release's stored files open whole. Never edit or rewrite a released folder: migrate."""

import json
from importlib.metadata import version
from pathlib import Path

import pytest

from forecue.engine.engine import Engine, Submission
from forecue.engine.stored import verify
from forecue.procedure.events import SessionEnded, SpeechHeard
from tests.engine.recordings import models
from tests.released import reading
from tests.sessions import stored_summary

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def expected(release):
    return json.loads((release / "expected.json").read_text("utf-8"))


@pytest.fixture
def log(release, tmp_path):
    with reading.open_copy(release, tmp_path) as opened:
        yield opened


def assert_holds(found, stored, tolerance=0, place=""):
    """All that was stored must be found. A later release may add fields."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert key in found, f"{place}/{key}"
            assert_holds(found[key], value, tolerance, f"{place}/{key}")
    elif isinstance(stored, list):
        assert len(found) == len(stored), place
        for at, value in enumerate(stored):
            assert_holds(found[at], value, tolerance, f"{place}/{at}")
    elif isinstance(stored, float):
        assert abs(found - stored) <= tolerance, place
    else:
        assert found == stored, place


def test_this_release_has_left_its_files():
    missing = version("forecue") not in [folder.name for folder in RELEASES]
    assert not missing, "run python -m scripts.release_samples"


def test_the_database_reads_as_it_did_and_verifies(log, expected):
    assert_holds(reading.read_database(log), expected["database"])


def test_a_session_that_was_left_open_can_be_finished(log):
    heard = SpeechHeard(time_s=30, text="Shock delivered."), SessionEnded(time_s=40)
    Engine(log, models()).submit(Submission("open", each) for each in heard)
    summary = stored_summary(log, "open")
    assert (summary.ended, summary.done[-1].concept) == (True, "shock")
    assert verify(log, "open").events == len(log.read("open").events)


def test_a_user_s_pack_means_what_it_did(release, expected):
    assert_holds(reading.read_pack(release), expected["pack"])


def test_the_anticipator_predicts_as_it_did(release, expected):
    assert_holds(reading.read_anticipator(release), expected["anticipator"], 1e-4)


def test_the_risk_model_scores_as_it_did(release, log, expected):
    assert_holds(reading.read_risk_model(release, log), expected["risk"], 1e-3)
