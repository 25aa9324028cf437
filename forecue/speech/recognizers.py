"""What turns an utterance into text, and the settings that choose one."""

from collections.abc import Sequence
from typing import Literal, Protocol

from pydantic import PositiveInt

from forecue.settings import Device, Environment
from forecue.speech import model_files
from forecue.speech.samples import Samples

RecognizerName = Literal["whisper", "vosk"]

DEFAULT_MODELS: dict[RecognizerName, str] = {
    "whisper": "openai/whisper-base.en",
    "vosk": "vosk-model-small-en-us-0.15",
}


class Recognizer(Protocol):
    def transcribe(self, samples: Samples) -> str:
        """Return the words of one utterance of up to 25 s, or ``""`` if it has none."""


class SpeechSettings(Environment):
    recognizer: RecognizerName = "whisper"
    speech_model: str | None = None
    speech_threads: PositiveInt | None = None

    @property
    def model(self) -> str:
        """The model's name or folder."""
        return self.speech_model or DEFAULT_MODELS[self.recognizer]


def model_is_on_disk(settings: SpeechSettings) -> bool:
    """Tell whether the recogniser can open without a download. Uses no network."""
    return model_files.SOURCES[settings.recognizer].find(settings.model) is not None


def open_recognizer(
    settings: SpeechSettings, *, device: Device, hints: Sequence[str]
) -> Recognizer:
    """Load the model, downloading it on first use.

    ``hints`` are terms that the team may say, most important first. Whisper takes about 45.
    """
    folder = model_files.SOURCES[settings.recognizer].fetch(settings.model)
    if settings.recognizer == "vosk":
        from forecue.speech.vosk import VoskRecognizer

        return VoskRecognizer(folder)
    from forecue.speech.whisper import WhisperRecognizer

    return WhisperRecognizer(folder, device=device, hints=hints, threads=settings.speech_threads)
