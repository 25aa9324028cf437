import re
import stat
from base64 import b64decode

import pytest

from forecue.debrief.export import write_report
from forecue.errors import FileError
from forecue.procedure.charts import Risk
from forecue.procedure.events import RiskScored
from forecue.speech.recording import Recording
from tests.debrief.cases import VF, played


def test_the_report_is_private_and_refers_to_no_other_file(tmp_path):
    write_report(path := tmp_path / "debrief.html", played(VF).events)
    html = path.read_text(encoding="utf-8")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert not re.findall(r'src=|href="[^#]|url\(|@import|<script|<audio', html)
    assert "Time to first shock" in html


def test_a_synthetic_risk_keeps_its_label_and_names_no_patient(tmp_path):
    risk = Risk(patient="p-77", outcome="heart failure", model="m", synthetic=True, rank=0.8)
    room = played(VF).apply(RiskScored(time_s=0, risk=risk))
    write_report(path := tmp_path / "debrief.html", room.events)
    html = path.read_text(encoding="utf-8")
    assert "synthetic model: for demonstration only" in html
    assert "p-77" not in html


def test_sound_that_cannot_be_read_leaves_no_report(tmp_path):
    (sound := tmp_path / "sound.wav").write_text("not sound")
    with pytest.raises(FileError, match=r"sound\.wav"):
        write_report(tmp_path / "debrief.html", played(VF).events, sound)
    assert not (tmp_path / "debrief.html").exists()


@pytest.mark.parametrize("length_s", [0, 0.01, 7])
def test_embedded_sound_is_as_long_as_the_recording(tmp_path, length_s):
    recording = Recording(sound := tmp_path / "sound.wav")
    recording.extend_to(length_s)
    recording.close()
    write_report(path := tmp_path / "debrief.html", played(VF).events, sound)
    embedded = "".join(re.findall(r"base64,([^\"]*)", path.read_text(encoding="utf-8")))
    assert len(b64decode(embedded)) / 4000 == pytest.approx(length_s, abs=0.3)  # 32 kbit/s
