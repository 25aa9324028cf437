"""forecue beside faster-whisper: the same model and utterances, turn by turn in one run.

    python -m benchmarks.speech_faster_whisper

faster-whisper runs with its defaults, once as they are and once given the same hints.
"""

import time
from collections import Counter
from itertools import takewhile

import numpy as np
from ctranslate2.converters import TransformersConverter
from faster_whisper import WhisperModel

from benchmarks.speech_lines import CACHE, keywords, recalled, recognizer, session, voiced_lines
from forecue.speech.recognizers import SpeechSettings
from tests.speech.sounds import HINTS, RATE

TIME_LIMIT_S = 240


def converted(name):
    """Do what ``ct2-transformers-converter`` does, once."""
    folder = CACHE / name.replace("/", "--")
    if not (folder / "tokenizer.json").exists():
        converter = TransformersConverter(name, copy_files=["tokenizer.json"])
        converter.convert(str(folder), force=True)
    return WhisperModel(str(folder), device="cpu")


def main():
    theirs = converted(SpeechSettings().model)

    def faster_whisper(**options):
        return lambda clip: "".join(part.text for part in theirs.transcribe(clip, **options)[0])

    engines = {
        "forecue": recognizer().transcribe,
        "faster-whisper": faster_whisper(),
        "faster-whisper with hints": faster_whisper(initial_prompt=", ".join(HINTS) + "."),
    }
    clips = [(each[0], session([each], 0.3, seed)[0]) for seed, each in enumerate(voiced_lines())]
    wall_s, cpu_s, found = Counter(), Counter(), Counter()
    for transcribe in engines.values():
        transcribe(clips[0][1])
    until = time.monotonic() + TIME_LIMIT_S
    done = []
    for line, clip in takewhile(lambda _: time.monotonic() < until, clips):
        done.append((line, clip))
        for name, transcribe in engines.items():
            wall, cpu = time.perf_counter(), time.process_time()
            found[name] += recalled(line, transcribe(clip))
            wall_s[name] += time.perf_counter() - wall
            cpu_s[name] += time.process_time() - cpu

    total = sum(len(keywords(line)) for line, _ in done)
    mean_s = np.mean([len(clip) for _, clip in done]) / RATE
    print(f"{len(done)} utterances of {mean_s:.1f} s on average, {total} keywords")
    for name in engines:
        print(
            f"{name:26} {wall_s[name] / len(done):.2f} s ({wall_s[name] / wall_s['forecue']:.1f}x)"
            f"  CPU {cpu_s[name] / len(done):.2f} s ({cpu_s[name] / cpu_s['forecue']:.1f}x)"
            f"  recall {found[name] / total:.1%}"
        )
    print("target: at least 3x, with recall within 3 points")


if __name__ == "__main__":
    main()
