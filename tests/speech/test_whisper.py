import numpy as np
import pytest
import torch

from forecue.errors import ForecueError
from forecue.speech.model_files import SOURCES
from forecue.speech.recognizers import SpeechSettings, open_recognizer
from forecue.speech.whisper_network import WhisperNetwork
from tests.speech.sounds import HINTS, RATE, beeps, noise, scene, silence, spoken

ORDER = "Give one milligram of adrenaline now."
WARNING = "Do not touch the patient."


def test_the_network_computes_what_transformers_computes():
    from transformers import WhisperFeatureExtractor, WhisperForConditionalGeneration

    folder = SOURCES["whisper"].fetch("openai/whisper-tiny")
    samples, tokens = spoken(ORDER), [50258, 50259, 50359, 50363, 5303]
    features = WhisperFeatureExtractor()(samples, sampling_rate=RATE, return_tensors="pt")
    with torch.inference_mode():
        reference = WhisperForConditionalGeneration.from_pretrained(folder)
        expected = reference(**features, decoder_input_ids=torch.tensor([tokens])).logits[0]
        network = WhisperNetwork(folder, torch.device("cpu"), torch.float32)
        sound = network.listen(samples, 30)
        opening, past = network.read(tokens[:-1], sound, [])
        last, _ = network.read(tokens[-1:], sound, past)
        logits = network.logits(torch.cat([opening, last]))
    torch.testing.assert_close(logits, expected, atol=0.01, rtol=0)


@pytest.mark.parametrize("gain", [1, 0.01])
def test_an_order_is_heard_however_quiet(whisper, gain):
    assert "milligram of adrenaline" in whisper.transcribe(gain * scene(3.5, {0.3: ORDER}))


@pytest.mark.parametrize("model", ["openai/whisper-base.en", "openai/whisper-tiny"])
def test_english_and_multilingual_models_work_on_a_cpu_without_bfloat16(monkeypatch, model):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    recognizer = open_recognizer(SpeechSettings(speech_model=model), device="cpu", hints=HINTS)
    assert "touch the patient" in recognizer.transcribe(scene(2.5, {0.3: WARNING}))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("sound", [noise, beeps])
def test_sound_that_gets_past_voice_detection_names_no_hint(whisper, sound, seed):
    text = whisper.transcribe(0.1 * sound(1 + seed, seed)).lower()
    assert [hint for hint in (*HINTS, "shock", "pulse") if hint.lower() in text] == []


def test_silence_has_no_words(whisper):
    assert whisper.transcribe(silence(1)) == whisper.transcribe(silence(0)) == ""


def test_a_model_that_loops_on_a_short_window_is_given_the_full_one():
    tiny = open_recognizer(
        SpeechSettings(speech_model="openai/whisper-tiny"), device="cpu", hints=[]
    )
    assert tiny.transcribe(scene(2.5, {0.3: WARNING})).count("patient") == 1


def test_a_long_utterance_is_not_repeated(whisper):
    text = "He has a weak pulse. Check the blood pressure again. We have return of circulation."
    heard = whisper.transcribe(np.concatenate([silence(0.3), spoken(text)]))
    assert heard.lower().count("circulation") == 1


def test_far_too_many_hints_still_leave_room_for_the_words():
    recognizer = open_recognizer(SpeechSettings(), device="cpu", hints=HINTS * 20)
    assert "adrenaline" in recognizer.transcribe(scene(3.5, {0.3: ORDER}))


def test_the_rest_of_the_process_keeps_its_threads(whisper):
    before = torch.get_num_threads()
    whisper.transcribe(noise(1))
    assert torch.get_num_threads() == before


def test_asking_for_a_gpu_that_is_not_there_says_so(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(ForecueError, match="No CUDA device"):
        open_recognizer(SpeechSettings(), device="cuda", hints=[])


def test_a_draft_changes_the_work_and_not_the_words(whisper):
    network, decoder = whisper._network, whisper._decoder
    with torch.inference_mode():
        sound = network.listen(scene(2.5, {0.3: WARNING}), 10)
        alone = decoder.decode(sound, [], 30)
        right = list(alone.tokens)
        drafts = right, right[:2], [*right[:2], 1000, *right[3:]], [*right, 1000], [1000] * 5
        assert [decoder.decode(sound, [], 30, each).text for each in drafts] == [alone.text] * 5
