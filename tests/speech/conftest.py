import pytest

from forecue.speech.recognizers import SpeechSettings, open_recognizer
from tests.speech.sounds import HINTS


@pytest.fixture(scope="session")
def whisper():
    settings = SpeechSettings(recognizer="whisper", speech_model="openai/whisper-base.en")
    return open_recognizer(settings, device="cpu", hints=HINTS)
