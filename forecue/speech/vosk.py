"""The Vosk recogniser: lighter than Whisper, and limited to the words in its model."""

import json
from pathlib import Path

import vosk

from forecue.speech.model_files import damaged
from forecue.speech.samples import RATE, Samples, pcm16


class VoskRecognizer:
    """Takes no hints: given a closed grammar, Vosk hears its words in any sound."""

    def __init__(self, folder: Path) -> None:
        vosk.SetLogLevel(-4)
        try:
            self._model = vosk.Model(str(folder))
        except Exception as error:  # Vosk raises nothing more exact.
            raise damaged(folder, "Vosk") from error

    def transcribe(self, samples: Samples) -> str:
        # A new decoder each time, so that the words do not depend on what was heard before.
        decoder = vosk.KaldiRecognizer(self._model, RATE)
        decoder.AcceptWaveform(pcm16(samples))
        return str(json.loads(decoder.FinalResult())["text"])
