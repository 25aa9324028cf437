import csv
import re
import signal
from types import SimpleNamespace

import numpy as np
import pytest

from forecue.speech import recognizers
from forecue.speech.audio import read_audio
from forecue.speech.transcription import transcribe_file
from tests.cli.commands import forecue
from tests.needs import shared_data
from tests.speech.sounds import RATE, in_a_noisy_room, scene, spoken, write_wav

SHOCK_DELIVERED = re.compile(r"sho(ck|t)\w*\W+deliver", re.IGNORECASE)


def test_a_recording_becomes_timed_utterances_with_progress(tmp_path, whisper):
    lines = {2: "Check for a pulse.", 8: "Give one milligram of adrenaline."}
    path = write_wav(tmp_path / "room.wav", scene(10.5, lines))
    reports = []
    first, second = transcribe_file(path, whisper, lambda *report: reports.append(report))
    assert (first.time_s, second.time_s) == pytest.approx((2, 8), abs=0.3)
    assert "pulse" in first.text
    assert "adrenaline" in second.text
    assert len(reports) > 5
    assert reports == sorted(reports)
    assert reports[-1] == (10.5, 10.5)


@pytest.mark.parametrize("degraded", [False, True])
@pytest.mark.parametrize(
    "name", ["GX010318.opus", "GX010319.mp3", "GX010336.opus", "GX010364.opus"]
)
def test_the_shock_in_a_real_recording_is_heard_once(tmp_path, whisper, name, degraded):
    path = shared_data(f"speech/egoems/{name}")
    with path.with_name("keysteps.csv").open() as file:
        steps = {(row["session"], row["action"]): row for row in csv.DictReader(file)}
    shock_s = float(steps[path.stem, "administer_shock_aed"]["start_s"])
    lead_s = 15.01 if degraded else 15
    start = round((shock_s - lead_s) * RATE)
    clip = np.concatenate(list(read_audio(path)))[start : start + 26 * RATE]
    if degraded:
        clip = 0.05 * in_a_noisy_room(clip, clip.std(), snr_db=15)
    heard = transcribe_file(write_wav(tmp_path / "clip.wav", clip), whisper, lambda *_: None)
    times = [each.time_s for each in heard if SHOCK_DELIVERED.search(each.text)]
    assert times == pytest.approx([lead_s], abs=10)


def test_ctrl_c_says_where_it_stopped_and_stores_no_half_session(tmp_path, monkeypatch, caplog):
    def interrupted(_):
        signal.raise_signal(signal.SIGINT)

    recognizer = SimpleNamespace(transcribe=interrupted)
    monkeypatch.setattr(recognizers, "open_recognizer", lambda *_, **__: recognizer)
    path = write_wav(tmp_path / "room.wav", spoken("Adrenaline is in."))
    assert forecue("replay", path, "--scenario", "cardiac-arrest").code == 130
    assert "into the recording, which is unchanged" in caplog.text
    assert forecue("sessions", "list", "--json").json == []
