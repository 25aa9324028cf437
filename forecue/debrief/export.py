"""The debrief as one HTML file that needs nothing else."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files
from io import BytesIO
from pathlib import Path

from forecue.debrief.analysis import Debrief, analyse
from forecue.debrief.page import body, facts, templates
from forecue.private_files import writing
from forecue.procedure.events import AnyEvent

STATIC = files("forecue.debrief") / "static"
_MP3_BITS_PER_S = 32_000  # 20 MB an hour in the file, where WAV takes 150


def write_report(
    path: Path,
    events: Sequence[AnyEvent],
    audio: Path | None = None,
    *,
    session: str = "",
    as_heard: bool = False,
) -> None:
    """Write a session's debrief. It holds the room's voices only if ``audio`` is given."""
    html = report(analyse(session, events, as_heard=as_heard), audio)
    with writing(path) as file:
        file.write(html)


def report(debrief: Debrief, audio: Path | None = None) -> str:
    sheets = files("forecue.reports") / "theme.css", STATIC / "debrief.css"
    script = (STATIC / "player.js").read_text(encoding="utf-8")
    return templates.get_template("report.html").render(
        debrief=debrief,
        facts=facts(debrief),
        body=body(debrief, audible=audio is not None, editable=False),
        style="".join(sheet.read_text(encoding="utf-8") for sheet in sheets),
        sound=b64encode(_as_mp3(audio)).decode() if audio else None,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        version=version("forecue"),
    )


def _as_mp3(path: Path) -> bytes:
    import av  # slow to import, and needed only for sound

    from forecue.speech.audio import read_audio
    from forecue.speech.samples import RATE

    encoded = BytesIO()
    with av.open(encoded, "w", format="mp3") as container:
        stream = container.add_stream("libmp3lame", rate=RATE, layout="mono")
        stream.bit_rate = _MP3_BITS_PER_S
        for samples in filter(len, read_audio(path)):  # the encoder fails on an empty block
            frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
            frame.sample_rate = RATE
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return encoded.getvalue()
