"""Time from the end of a spoken line to its text, through a virtual microphone in real time.

python -m benchmarks.speech_latency
"""

import time

import numpy as np
from scipy.signal import correlate

from benchmarks.speech_lines import CACHE, recognizer, session, voiced_lines
from forecue.procedure.events import SpeechHeard
from forecue.speech.audio import read_audio
from forecue.speech.listener import Listener
from forecue.speech.microphone import Microphone
from tests.speech.sounds import RATE, write_wav
from tests.speech.virtual_microphone import plugged_in


def main():
    sound, ends_s = session(voiced_lines()[:45], gap_s=1.5)
    played, saved = write_wav(CACHE / "played.wav", sound), CACHE / "saved.wav"
    saved.unlink(missing_ok=True)
    loaded, arrivals, zeros = recognizer(), [], []
    with plugged_in() as room, Listener(Microphone(), lambda: loaded, save_to=saved) as listener:
        listener.poll(5)
        player = room.play(played)
        while player.poll() is None:
            heard = [item for item in listener.poll(0.013) if isinstance(item, SpeechHeard)]
            arrivals += [(item.time_s, time.monotonic()) for item in heard]
            zeros.append(time.monotonic() - listener.now_s)

    # Find the played sound in the recording, and the session's zero on the wall clock.
    start = np.concatenate(list(read_audio(saved)))[: 30 * RATE]
    offset_s = correlate(start, sound[: 20 * RATE], "valid").argmax() / RATE
    ends_s = offset_s + np.array(ends_s)
    delays = []
    for before_s, end_s in zip([0, *ends_s], ends_s, strict=False):
        # A line with a pause in it is only complete when its last part has arrived.
        parts = [at for start_s, at in arrivals if before_s < start_s < end_s]
        delays.append(max(parts) - min(zeros) - end_s if parts else np.inf)
    median, p95 = np.percentile(delays, [50, 95], method="higher")
    print(f"{len(delays)} lines, {np.isinf(delays).sum()} not heard")
    print(
        f"end of speech to text: median {median:.2f} s, p95 {p95:.2f} s, most {max(delays):.2f} s"
    )
    print("target: p95 of at most 1 s, to the advisory")


if __name__ == "__main__":
    main()
