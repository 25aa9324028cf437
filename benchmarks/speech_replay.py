"""How fast a recording replays, and what is heard in a room where nobody speaks.

python -m benchmarks.speech_replay [RECORDING]...
"""

import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.speech_lines import CACHE, recognizer, session, voiced_lines
from forecue.speech.audio import check_audio
from forecue.speech.transcription import transcribe_file
from tests.speech.sounds import beeps, noise, silence, write_wav


def ten_minutes(sound):
    return np.concatenate([0.05 * sound(30, seed) for seed in range(20)])


def main():
    loaded = recognizer()
    empty_rooms = {
        "silence": silence(600),
        "noise": ten_minutes(noise),
        "alarms": ten_minutes(beeps),
        "noise and alarms": ten_minutes(noise) + ten_minutes(beeps),
    }
    for name, sound in empty_rooms.items():
        heard = transcribe_file(write_wav(CACHE / "empty.wav", sound), loaded, lambda *_: None)
        print(f"ten minutes of {name}: heard {[each.text for each in heard] or 'nothing'}")

    talk = write_wav(CACHE / "constant-talk.wav", session(voiced_lines(), gap_s=0.7)[0])
    for path in [talk, *map(Path, sys.argv[1:])]:
        wall, cpu = time.perf_counter(), time.process_time()
        count = len(list(transcribe_file(path, loaded, lambda *_: None)))
        wall, cpu, seconds = (
            time.perf_counter() - wall,
            time.process_time() - cpu,
            check_audio(path),
        )
        print(
            f"{path.name}: {count} utterances, {seconds / wall:.0f}x real time "
            f"({seconds / cpu:.0f}x by CPU time; target 5x)"
        )


if __name__ == "__main__":
    main()
