"""An hour's session, heard and saved as fast as it will go: does memory or delay grow?

python -m benchmarks.speech_hour
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.speech_lines import recognizer, session, voiced_lines
from forecue.procedure.events import SpeechHeard
from forecue.speech.listener import Listener
from forecue.speech.notices import HeardUpTo
from tests.speech.scripted_source import ScriptedSource
from tests.speech.sounds import RATE

TURN_S = 6


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def take_turn(listener, source, sound):
    """Give one line and the quiet after it. Return the seconds taken, and the utterances."""
    began, items = time.perf_counter(), []
    source.give(sound)
    while not any(isinstance(i, HeardUpTo) and i.time_s > listener.now_s - 1.5 for i in items):
        if not (new := listener.poll(5)):
            break  # A beep was taken for speech, and the next turn will end it.
        items += new
    return time.perf_counter() - began, sum(isinstance(item, SpeechHeard) for item in items)


def main():
    turns = [
        session([each], TURN_S, seed)[0][(TURN_S - 1) * RATE :][: (TURN_S + 1) * RATE]
        for seed, each in enumerate(voiced_lines())
    ]
    source = ScriptedSource()
    with (
        tempfile.TemporaryDirectory() as folder,
        Listener(source, recognizer, save_to=Path(folder, "hour.wav")) as listener,
    ):
        print("minute  memory  utterances  work for a line, p95")
        while listener.now_s < 3600:
            taken_s, heard = zip(
                *(take_turn(listener, source, turn) for turn in turns), strict=True
            )
            print(
                f"{listener.now_s / 60:6.0f} {resident_mb():4.0f} MB {sum(heard):11}"
                f"  {np.percentile(taken_s, 95):.2f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
