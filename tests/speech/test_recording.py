import stat
import subprocess
import sys
import wave
from contextlib import closing

import numpy as np
import pytest

from forecue.errors import FileError
from forecue.speech.audio import check_audio, read_audio
from forecue.speech.recording import Recording
from forecue.speech.samples import as_saved
from tests.speech.sounds import RATE, silence, tone

RECORD_THEN_WAIT = """
import pathlib, sys, numpy
from forecue.speech.recording import Recording
recording = Recording(pathlib.Path(sys.argv[1]))
for _ in range(150):
    recording.write(numpy.full(320, 0.25, "f4"))
print(flush=True)
input()
"""


def test_a_recording_survives_being_killed(tmp_path):
    path = tmp_path / "session.wav"
    command = [sys.executable, "-c", RECORD_THEN_WAIT, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as recorder:
        recorder.stdout.readline()
        recorder.kill()
    assert check_audio(path) == 3
    with wave.open(str(path)) as another_player:
        assert another_player.getnframes() == 3 * RATE


def test_a_resumed_recording_keeps_the_sessions_times_even_after_half_a_sample(tmp_path):
    path = tmp_path / "session.wav"
    with closing(Recording(path)) as recording:
        recording.write(tone(1))
    path.write_bytes(path.read_bytes() + b"\x7f")
    with closing(Recording(path)) as recording:
        assert recording.duration_s == 1
        recording.extend_to(5)
        recording.write(tone(1, 880))
    expected = as_saved(np.concatenate([tone(1), silence(4), tone(1, 880)]))
    assert np.array_equal(np.concatenate(list(read_audio(path))), expected)


def test_only_its_owner_can_read_a_recording(tmp_path):
    path = tmp_path / "audio" / "session.wav"
    Recording(path).close()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert stat.S_IMODE(path.parent.stat().st_mode) == 0o700


@pytest.mark.parametrize("content", ["note", "the notes from Tuesday's session " * 9])
def test_another_file_is_never_written_over(tmp_path, content):
    (path := tmp_path / "notes.wav").write_text(content)
    with pytest.raises(FileError, match="did not record"):
        Recording(path)
    assert path.read_text() == content


def test_a_place_that_cannot_be_written_gets_one_message(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(FileError, match="cannot save"):
        Recording(tmp_path / "file" / "session.wav")
